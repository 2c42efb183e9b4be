import { catalogue } from '../../../operators/catalogue';
import {
  applies,
  isRecord,
  withDefaults,
  type Fields,
  type FieldSpec,
  type RawSettings,
} from '../../../operators/core/fields';
import { allOperators, type Parameter, type Process } from '../../../operators/core/process';

/** One text among an operator's settings, at `settings[name]`. */
export interface Setting {
  operator: string;
  spec: FieldSpec;
  settings: RawSettings;
  name: string;
  text: string;
}

/** Paths that are declared as text, since no dialog could pick them. */
const OTHER_PATHS = new Set(['watch-folder folder', 'loop-files pattern']);

function* settingsOf(operator: string, fields: Fields, settings: RawSettings): Generator<Setting> {
  const siblings = withDefaults(fields, settings);
  for (const [name, spec] of Object.entries(fields)) {
    const value = settings[name];
    if (!applies(spec, siblings)) continue;
    if (typeof value === 'string' && value) yield { operator, spec, settings, name, text: value };
    if (spec.kind === 'list' && Array.isArray(value))
      for (const item of value.filter(isRecord)) yield* settingsOf(operator, spec.item, item);
  }
}

export function settingsIn(process: Process): Setting[] {
  return allOperators(process).flatMap(({ type, settings }) => [
    ...settingsOf(type, catalogue.get(type)?.settings ?? {}, settings),
  ]);
}

/** Whether it names files that the operator reads. */
export function namesFile({ operator, spec, name }: Setting): boolean {
  return spec.kind === 'file' || OTHER_PATHS.has(`${operator} ${name}`);
}

/** Whether it names a file that the operator writes. */
export function namesTarget({ operator, name }: Setting): boolean {
  return name === 'file' && (operator === 'export' || operator === 'store-sqlite');
}

/** Unlike a run, this lets a loop's parameter be, which has no value yet. */
export function filledIn(text: string, parameters: readonly Parameter[]): string {
  return parameters.reduce((sofar, { name, value }) => sofar.split(`%{${name}}`).join(value), text);
}
