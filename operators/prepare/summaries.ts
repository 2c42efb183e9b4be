import { familyOf, namesOf, FAMILY_WORDS, type Column } from '../core/columns';
import { field, type SettingsOf } from '../core/fields';
import { SluiceError } from '../core/problem';
import type { Item } from '../core/projection';
import { identifier, identifiers, literal, numbered, ROW_NUMBER } from '../core/sql';
import { quoted } from '../core/wording';

const FUNCTIONS = {
  rows: 'Count rows',
  count: 'Count values',
  distinct: 'Count distinct',
  sum: 'Sum',
  mean: 'Mean',
  median: 'Median',
  min: 'Minimum',
  max: 'Maximum',
  deviation: 'Standard deviation',
  list: 'List',
};
type Summary = keyof typeof FUNCTIONS;

/** The median of decimals lies halfway between two, so it needs one more place than they have. */
export function medianOf(column: string, type: string): string {
  const scale = /^DECIMAL\(\d+,(\d+)\)$/.exec(type)?.[1];
  return `median(${scale ? `CAST(${column} AS DECIMAL(38,${Math.min(38, Number(scale) + 1)}))` : column})`;
}

/** From here up, a double holds neither every half nor, soon, every whole number. */
const LARGEST_EXACT_MEDIAN = 2 ** 52;

/** The median of whole numbers is a double, so one that may have been rounded stops the run. */
export function exactMedianOf({ name, type }: Column, over = ''): string {
  const median = `${medianOf(identifier(name), type)} ${over}`.trim();
  if (!/^(U?(BIG|HUGE)INT|BIGNUM)$/.test(type)) return median;
  const words = `The median of ${quoted(name)} has too many digits to be exact as a number. Convert the column to an exact decimal first.`;
  return `CASE WHEN abs(${median}) >= ${LARGEST_EXACT_MEDIAN} THEN error(${literal(words)}) ELSE ${median} END`;
}

const SQL: Record<Summary, (sql: string, column: Column) => string> = {
  rows: () => 'count(*)',
  count: (column) => `count(${column})`,
  distinct: (column) => `count(DISTINCT ${column})`,
  sum: (column) => `sum(${column})`,
  mean: (column) => `avg(${column})`,
  median: (_, column) => exactMedianOf(column),
  min: (column) => `min(${column})`,
  max: (column) => `max(${column})`,
  deviation: (column) => `stddev_samp(${column})`,
  list: (column) => `list(${column} ORDER BY ${ROW_NUMBER})`,
};
const ARITHMETIC: Summary[] = ['sum', 'mean', 'median', 'deviation'];

function checkArithmetic(summary: Summary, column: Column | undefined, index: number): void {
  if (!column || !ARITHMETIC.includes(summary) || familyOf(column.type) !== 'text') return;
  throw new SluiceError(
    'wrong-type',
    `${FUNCTIONS[summary]} needs numbers, but ${quoted(column.name)} holds ${FAMILY_WORDS.text}.`,
    {
      hint: 'If it comes from a file, the Import operator says which value kept it from being a number.',
      setting: ['summaries', index, 'column'],
    },
  );
}

export const SUMMARY = {
  function: field.choice({ label: 'Function', options: FUNCTIONS }),
  column: field.column({
    label: 'Column',
    when: { function: Object.keys(FUNCTIONS).filter((name) => name !== 'rows') },
  }),
  name: field.text({ label: 'Name', placeholder: 'Name (optional)', optional: true }),
};
type Summaries = readonly SettingsOf<typeof SUMMARY>[];

/** The aggregates of the setting `summaries`. They read from `summarySource`. */
export function summaryItems(summaries: Summaries): Item[] {
  return summaries.map(({ function: summary, column, name }, index) => {
    checkArithmetic(summary, column, index);
    return {
      sql: SQL[summary](identifier(column?.name ?? ''), column ?? { name: '', type: '' }),
      name: name || (column ? `${summary}_${column.name}` : 'count'),
    };
  });
}

export function summarySource(summaries: Summaries, from: string): string {
  return summaries.some((summary) => summary.function === 'list') ? numbered(from) : from;
}

export function sortedGroups(keys: readonly Column[]): string {
  const list = identifiers(namesOf(keys));
  return list && `GROUP BY ${list}\nORDER BY ${list}`;
}
