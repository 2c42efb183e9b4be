import { FAMILY_WORDS, familyOf, findColumn, namesOf, type Column } from './columns';
import { bindEscaped } from './escaped-parameters';
import {
  applies,
  dialectOf,
  initialValue,
  isRecord,
  withDefaults,
  type Fields,
  type FieldSpec,
  type RawSettings,
} from './fields';
import { fillText } from './parameters';
import { located, SluiceError, type Fix, type SettingPath } from './problem';
import type { Parameter } from './process';
import { similarNames } from './similar-names';
import { bindExpression, bindQuery } from './user-sql';
import { listed, quoted } from './wording';

interface SettingsScope {
  parameters: readonly Parameter[];
  /** The columns on an input port, or on the first when none is named. */
  columnsOf(input: string | undefined): readonly Column[];
  /** Told of each piece of SQL that the user wrote, after binding. */
  onUserSql(sql: string, setting: SettingPath): void;
}

type Spec<Kind> = Extract<FieldSpec, { kind: Kind }>;

function wrongValue(spec: FieldSpec, wanted: string, value: unknown): SluiceError {
  const shown = typeof value === 'string' ? value : JSON.stringify(value);
  return new SluiceError('bad-setting', `${spec.label} must be ${wanted}, not ${quoted(shown)}.`);
}

function resolveColumn(
  spec: Spec<'column' | 'columns'>,
  name: string,
  setting: SettingPath,
  scope: SettingsScope,
): Column {
  const columns = scope.columnsOf(spec.input);
  const column = findColumn(columns, name);
  if (!column) {
    const fixes = similarNames(name, namesOf(columns)).map((value): Fix => ({
      kind: 'set',
      label: `Use ${quoted(value)}`,
      setting,
      value,
    }));
    throw new SluiceError('missing-column', `The input has no column ${quoted(name)}.`, {
      hint: `It has ${listed(namesOf(columns))}.`,
      setting,
      fixes,
    });
  }
  if (spec.families && !spec.families.includes(familyOf(column.type))) {
    const wanted = spec.families.map((family) => FAMILY_WORDS[family]).join(' or ');
    const found = FAMILY_WORDS[familyOf(column.type)];
    throw new SluiceError('wrong-type', `${quoted(name)} holds ${found}, but must hold ${wanted}.`);
  }
  return column;
}

function textOf(spec: FieldSpec, value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw wrongValue(spec, 'a single value', value);
}

function resolveScalar(
  spec: FieldSpec,
  text: string,
  path: SettingPath,
  scope: SettingsScope,
): unknown {
  switch (spec.kind) {
    case 'integer': {
      if (text === '') return undefined;
      const least = spec.min ?? 0;
      if (/^\s*-?\d{1,15}\s*$/.test(text) && Number(text) >= least) return Number(text);
      throw wrongValue(spec, `a whole number from ${least} up`, text);
    }
    case 'boolean':
      if (text === 'true' || text === 'false') return text === 'true';
      throw wrongValue(spec, 'true or false', text);
    case 'choice':
      if (Object.hasOwn(spec.options, text)) return text;
      throw wrongValue(spec, `one of ${Object.keys(spec.options).join(', ')}`, text);
    case 'file':
      if (text.includes('\0')) throw wrongValue(spec, 'the name of a file', text);
      return text;
    case 'column':
      return text === '' ? undefined : resolveColumn(spec, text, path, scope);
    default:
      return text;
  }
}

function resolveItems(
  spec: Spec<'columns' | 'list'>,
  value: unknown,
  path: SettingPath,
  scope: SettingsScope,
): unknown[] {
  if (!Array.isArray(value)) throw wrongValue(spec, 'a list', value);
  return value.map((item: unknown, index) => {
    const itemPath = [...path, index];
    if (spec.kind === 'columns') {
      return resolveColumn(spec, fillText(textOf(spec, item), scope.parameters), itemPath, scope);
    }
    if (!isRecord(item)) throw wrongValue(spec, `a list of ${spec.noun} settings`, value);
    return resolveSettings(spec.item, item, scope, itemPath);
  });
}

function resolveValue(
  spec: FieldSpec,
  value: unknown,
  path: SettingPath,
  scope: SettingsScope,
  siblings: RawSettings,
): unknown {
  if (spec.kind === 'columns' || spec.kind === 'list') {
    return resolveItems(spec, value, path, scope);
  }
  const text = textOf(spec, value);
  if (spec.kind === 'script') return text.trim() && text;
  if (spec.kind !== 'expression' && spec.kind !== 'query') {
    return resolveScalar(spec, fillText(text, scope.parameters), path, scope);
  }
  const bindDialect = dialectOf(spec, siblings) === 'hive' ? bindEscaped : bindQuery;
  const sql = (spec.kind === 'query' ? bindDialect : bindExpression)(text, scope.parameters);
  if (sql) scope.onUserSql(sql, path);
  return sql;
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
}

/** Checks saved settings against their fields, and gives the values an operator computes with. */
export function resolveSettings(
  fields: Fields,
  raw: RawSettings,
  scope: SettingsScope,
  parent: SettingPath = [],
): RawSettings {
  const stray = Object.keys(raw).find((name) => !Object.hasOwn(fields, name));
  if (stray !== undefined) {
    throw new SluiceError('unknown-setting', `There is no setting ${quoted(stray)}.`, {
      hint: `The settings are ${listed(Object.keys(fields), 20)}.`,
      fixes: [{ kind: 'set', label: 'Remove it', setting: [...parent, stray], value: undefined }],
    });
  }
  const given = withDefaults(fields, raw);
  const resolved: RawSettings = {};
  for (const [name, spec] of Object.entries(fields)) {
    const setting = [...parent, name];
    const used = applies(spec, resolved);
    try {
      resolved[name] = resolveValue(
        spec,
        used ? given[name] : initialValue(spec),
        setting,
        scope,
        resolved,
      );
    } catch (error) {
      throw located(error, { setting });
    }
    if (used && !spec.optional && isEmpty(resolved[name])) {
      const message =
        spec.kind === 'list' ? `Add at least one ${spec.noun}.` : `${spec.label} is not set.`;
      throw new SluiceError('missing-setting', message, { setting });
    }
  }
  return resolved;
}

/** For settings that name no column, and whose SQL is not bound by the planner. */
export function resolveWithoutInputs(
  fields: Fields,
  raw: RawSettings,
  parameters: readonly Parameter[],
): RawSettings {
  return resolveSettings(fields, raw, {
    parameters,
    columnsOf: () => [],
    onUserSql: () => undefined,
  });
}
