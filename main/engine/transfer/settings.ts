import type { Fields, RawSettings, SettingsOf } from '../../../operators/core/fields';
import type { Operator, Parameter } from '../../../operators/core/process';
import { resolveWithoutInputs } from '../../../operators/core/settings';

/**
 * Settings from a dialog or a command line, with each `%{` bound as a parameter, since in a file's
 * name or in pasted rows it means nothing.
 */
function takenLiterally(settings: RawSettings): RawSettings {
  return JSON.parse(JSON.stringify(settings).replaceAll('%{', '%{percent}{')) as RawSettings;
}

export const LITERAL_PARAMETERS: Parameter[] = [{ name: 'percent', type: 'text', value: '%' }];

/** For a process that the engine puts together, with `LITERAL_PARAMETERS`. */
export function literalOperator(id: string, type: string, settings: RawSettings): Operator {
  return { id, type, version: 1, position: { x: 0, y: 0 }, settings: takenLiterally(settings) };
}

/** Checks settings that belong to no operator. Without `parameters`, they are taken literally. */
export function checkedSettings<F extends Fields>(
  fields: F,
  raw: RawSettings,
  parameters?: Parameter[],
): SettingsOf<F> {
  const settings = parameters ? raw : takenLiterally(raw);
  return resolveWithoutInputs(fields, settings, parameters ?? LITERAL_PARAMETERS) as SettingsOf<F>;
}
