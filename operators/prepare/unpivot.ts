import { shown } from '../core/caption';
import { foldName, namesOf, without, type Column } from '../core/columns';
import { converted, sharedType } from '../core/conversion';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { checkDistinctNames } from '../core/naming';
import { wildcard } from '../core/patterns';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { SluiceError, type SettingPath } from '../core/problem';
import { aliased, identifier, literal, select } from '../core/sql';
import { listed, quoted } from '../core/wording';

/** One value column of the output, and the input column that fills it under each label. */
interface Stack {
  name: string;
  type: string;
  byLabel: Map<string, { label: string; column: Column }>;
}

function stackOf(name: string, parts: { label: string; column: Column }[], at: SettingPath): Stack {
  const [first] = parts;
  const type = sharedType(parts.map(({ column }) => column.type));
  const odd = parts.find(({ column }) => !sharedType([first?.column.type ?? '', column.type]));
  if (first && odd) {
    const describe = (column: Column): string => `${quoted(column.name)} (${column.type})`;
    throw new SluiceError(
      'mixed-types',
      `${describe(first.column)} and ${describe(odd.column)} cannot share one column.`,
      { hint: 'Convert them to one type first.', setting: at },
    );
  }
  return {
    name,
    type: type ?? '',
    byLabel: new Map(parts.map((part) => [foldName(part.label), part])),
  };
}

function matching(pattern: string, name: string, columns: Column[], at: SettingPath): Stack {
  const expression = wildcard(pattern);
  const parts = columns.flatMap((column) => {
    const match = expression.exec(column.name);
    return match ? [{ label: match.slice(1).join('_') || column.name, column }] : [];
  });
  if (parts.length === 0) {
    throw new SluiceError('missing-column', `No column matches ${quoted(pattern)}.`, {
      hint: `The input has ${listed(namesOf(columns))}.`,
      setting: at,
    });
  }
  return stackOf(name || pattern.replace(/[\s_.-]*\*[\s_.-]*/g, '') || 'value', parts, at);
}

const unnested = (items: string[]): string => `unnest([${items.join(', ')}])`;

export const unpivot = defineOperator({
  type: 'unpivot',
  version: 1,
  title: 'Unpivot',
  family: 'prepare',
  aliases: ['De-Pivot', 'stack', 'melt', 'wide to long'],
  summary: 'Turns columns into rows.',
  help: [
    'Each input row becomes one row for each chosen column, with a label that says which column it came from. The other columns are repeated.',
    'With patterns, several value columns are filled side by side: `*_miles` and `*_gas` turn `jun13_miles` and `jun13_gas` into one row labelled `jun13`.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    by: field.choice({ label: 'Choose by', options: { pattern: 'Pattern', list: 'List' } }),
    values: field.list({
      label: 'Value columns',
      noun: 'pattern',
      help: '`*` stands for the label.',
      when: { by: ['pattern'] },
      item: {
        pattern: field.text({ label: 'Pattern', placeholder: '*_miles' }),
        name: field.text({ label: 'Name', placeholder: 'Name (optional)', optional: true }),
      },
    }),
    columns: field.columns({ label: 'Columns', when: { by: ['list'] } }),
    valueName: field.text({ label: 'Value column', initial: 'value', when: { by: ['list'] } }),
    labelName: field.text({ label: 'Label column', initial: 'label' }),
    dropMissing: field.boolean({ label: 'Drop rows with no value' }),
  },
  example: {
    inputs: { in: 'truck,may_miles,may_gas,jun_miles,jun_gas\nA1,900,150,700,120' },
    settings: { values: [{ pattern: '*_miles' }, { pattern: '*_gas' }], labelName: 'month' },
    result: [
      ['truck', 'month', 'miles', 'gas'],
      ['A1', 'may', 900, 150],
      ['A1', 'jun', 700, 120],
    ],
  },
  caption: ({ by, values, columns }) => (by === 'list' ? shown(columns) : shown(values, 'pattern')),
  compile({ settings, input }) {
    const { from, columns } = input();
    const listedParts = settings.columns.map((column) => ({ label: column.name, column }));
    const stacks =
      settings.by === 'list'
        ? [stackOf(settings.valueName, listedParts, ['columns'])]
        : settings.values.map(({ pattern, name }, index) =>
            matching(pattern, name, columns, ['values', index, 'pattern']),
          );
    const parts = stacks.flatMap((stack) => [...stack.byLabel]);
    const labels = new Map(parts.map(([key, { label }]) => [key, label]));
    const kept = namesOf(
      without(
        columns,
        parts.map(([, { column }]) => column),
      ),
    );
    checkDistinctNames(
      [...kept, settings.labelName, ...stacks.map(({ name }) => name)],
      ['labelName'],
    );

    const valuesOf = ({ type, byLabel }: Stack): string[] =>
      [...labels.keys()].map((key) => {
        const part = byLabel.get(key);
        if (!part) return 'NULL';
        const { column } = part;
        return converted({ sql: identifier(column.name), type: column.type }, type, column.name);
      });
    const all = select(
      [
        ...kept.map(identifier),
        aliased(unnested([...labels.values()].map(literal)), settings.labelName),
        ...stacks.map((stack) => aliased(unnested(valuesOf(stack)), stack.name)),
      ],
      from,
    );
    const hasValue = stacks.map(({ name }) => `${identifier(name)} IS NOT NULL`).join(' OR ');
    return {
      queries: { out: settings.dropMissing ? select(['*'], `(${all})`, `WHERE ${hasValue}`) : all },
    };
  },
});
