import type { Column, TypeFamily } from './columns';
import type { ConnectionKind } from './connection';
import type { SettingPath } from './problem';

export type RawSettings = Record<string, unknown>;

interface Common {
  label: string;
  help?: string;
  placeholder?: string;
  /** A required field that is left empty is a problem. */
  optional?: boolean;
  /** Shown, checked and used only while a sibling setting has one of these values. */
  when?: Record<string, readonly (string | boolean)[]>;
  /** Folded away in the form until the user asks for it. */
  advanced?: boolean;
}

interface FromInput {
  /** The input port whose columns are offered. The first, when absent. */
  input?: string;
  families?: readonly TypeFamily[];
}

/** Names that the form offers. A server's are those of the sibling `connection` and `table`. */
export type Suggestions = 'collections' | 'remote-tables' | 'remote-columns';

export type FieldSpec = Common &
  /** Long lines wrap, unless they are `rows`, where a break would look like one more. */
  (
    | { kind: 'text'; initial?: string; multiline?: boolean | 'rows'; suggests?: Suggestions }
    | { kind: 'file' }
    /** `inFile` names the setting that holds the SQLite file which the table is in. */
    | { kind: 'table'; existing: boolean; inFile?: string }
    | { kind: 'connection'; kinds?: readonly ConnectionKind[] }
    | { kind: 'integer'; initial?: number; min?: number }
    | { kind: 'boolean'; initial?: boolean }
    | { kind: 'choice'; options: Record<string, string>; initial?: string }
    | ({ kind: 'column' } & FromInput)
    | ({ kind: 'columns' } & FromInput)
    | { kind: 'expression' }
    | { kind: 'script'; languageFrom: string }
    | {
        kind: 'query';
        initial?: string;
        /** The sibling setting that names its dialect, `sql` or `hive`. */
        dialectFrom?: string;
      }
    | { kind: 'list'; item: Fields; noun: string }
  );

/** A setting's declaration. `Value` is what the operator receives once it has been checked. */
export type Field<Value> = FieldSpec & { readonly resolvesTo?: Value };
export type Fields = Record<string, Field<unknown>>;
export type SettingsOf<F extends Fields> = {
  [Name in keyof F]: F[Name] extends Field<infer Value> ? Value : never;
};

type Options<Kind> = Omit<Extract<FieldSpec, { kind: Kind }>, 'kind'>;
type MayBeAbsent<O, Value> = O extends { optional: true } | { when: object }
  ? Value | undefined
  : Value;

/** The kinds of setting. The form, the checks and the reference page all derive from these. */
export const field = {
  text: (options: Options<'text'>): Field<string> => ({ kind: 'text', ...options }),
  /** A path, relative to the process file. */
  file: (options: Options<'file'>): Field<string> => ({ kind: 'file', ...options }),
  table: (options: Options<'table'>): Field<string> => ({ kind: 'table', ...options }),
  /** A saved connection's name. If optional, the empty text means none. */
  connection: (options: Options<'connection'>): Field<string> => ({
    kind: 'connection',
    ...options,
  }),
  integer: <const O extends Options<'integer'>>(options: O): Field<MayBeAbsent<O, number>> => ({
    kind: 'integer',
    ...options,
  }),
  boolean: (options: Options<'boolean'>): Field<boolean> => ({ kind: 'boolean', ...options }),
  /** One of `options`, saved by its key. The first is the default. */
  choice: <Key extends string>(
    options: Common & { options: Record<Key, string>; initial?: NoInfer<Key> },
  ): Field<Key> => ({ kind: 'choice', ...options }),
  column: <const O extends Options<'column'>>(options: O): Field<MayBeAbsent<O, Column>> => ({
    kind: 'column',
    ...options,
  }),
  columns: (options: Options<'columns'>): Field<Column[]> => ({ kind: 'columns', ...options }),
  /** Raw SQL by the user's choice: one expression, with its parameters bound. */
  expression: (options: Options<'expression'>): Field<string> => ({
    kind: 'expression',
    ...options,
  }),
  /** Raw SQL by the user's choice: one query, with its parameters bound. */
  query: (options: Options<'query'>): Field<string> => ({ kind: 'query', ...options }),
  /** Code in the language that a sibling setting names. Its parameters are bound when it runs. */
  script: (options: Options<'script'>): Field<string> => ({ kind: 'script', ...options }),
  list: <Item extends Fields>(
    options: Common & { item: Item; noun: string },
  ): Field<SettingsOf<Item>[]> => ({ kind: 'list', ...options }),
};

export function initialValue(spec: FieldSpec): unknown {
  switch (spec.kind) {
    case 'choice':
      return spec.initial ?? Object.keys(spec.options)[0];
    case 'boolean':
      return spec.initial ?? false;
    case 'integer':
      return spec.initial ?? '';
    case 'text':
    case 'query':
      return spec.initial ?? '';
    case 'columns':
    case 'list':
      return [];
    default:
      return '';
  }
}

/** The saved settings, with defaults in place of those that were never set. */
export function withDefaults(fields: Fields, raw: RawSettings): RawSettings {
  return Object.fromEntries(
    Object.entries(fields).map(([name, spec]) => [name, raw[name] ?? initialValue(spec)]),
  );
}

export function applies(spec: FieldSpec, siblings: RawSettings): boolean {
  return Object.entries(spec.when ?? {}).every(([name, values]) =>
    values.some((value) => value === siblings[name]),
  );
}

export function dialectOf(spec: FieldSpec, siblings: RawSettings): 'sql' | 'hive' {
  return spec.kind === 'query' && siblings[spec.dialectFrom ?? ''] === 'hive' ? 'hive' : 'sql';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function settingAt(settings: RawSettings, path: SettingPath): unknown {
  return path.reduce<unknown>(
    (value, part) => (value as Record<string | number, unknown> | undefined)?.[part],
    settings,
  );
}
