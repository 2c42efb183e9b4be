import { SluiceError } from '../../../../operators/core/problem';
import { similarNames } from '../../../../operators/core/similar-names';
import { sharing } from '../casts';
import type { Value } from '../types';
import { COLLECTION_FUNCTIONS } from './collections';
import { CONDITIONAL_FUNCTIONS } from './conditionals';
import { DATE_FUNCTIONS } from './dates';
import { JSON_FUNCTIONS } from './json';
import { MATH_FUNCTIONS } from './math';
import { REGEX_FUNCTIONS } from './regex';
import type { Functions } from './signature';
import { STRING_FUNCTIONS } from './strings';

export const SCALARS: Functions = {
  ...MATH_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...REGEX_FUNCTIONS,
  ...DATE_FUNCTIONS,
  ...COLLECTION_FUNCTIONS,
  ...CONDITIONAL_FUNCTIONS,
  ...JSON_FUNCTIONS,
};

export function callScalar(name: string, values: Value[]): Value {
  const implementation = Object.hasOwn(SCALARS, name) ? SCALARS[name] : undefined;
  if (implementation) return sharing(values, implementation);
  const similar = similarNames(name, Object.keys(SCALARS));
  throw new SluiceError(
    'unsupported',
    `Sluice’s HiveQL has no function ${name} that can be used here.`,
    {
      hint: `${similar.length ? `Did you mean ${similar.join(' or ')}? ` : ''}SHOW FUNCTIONS lists them all.`,
    },
  );
}
