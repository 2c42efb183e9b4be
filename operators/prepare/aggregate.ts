import { prefixed, shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { SluiceError } from '../core/problem';
import { itemOf, selectList } from '../core/projection';
import { select } from '../core/sql';
import { ORDERS } from '../example-data';
import { sortedGroups, SUMMARY, summaryItems, summarySource } from './summaries';

export const aggregate = defineOperator({
  type: 'aggregate',
  version: 1,
  title: 'Aggregate',
  family: 'prepare',
  aliases: ['GroupBy', 'GROUP BY', 'summarize', 'sum', 'count', 'average'],
  summary: 'Makes one row for each group, with counts, sums and other summaries.',
  help: [
    'Rows with equal values in the “Group by” columns form a group; with none chosen, the whole table is one. Groups come out sorted by those columns.',
    'Missing values are left out of every summary except “Count rows” and “List”. The standard deviation is that of a sample. A median of whole numbers that is too large to be exact, from about 4.5e15, stops the run: convert the column to an exact decimal first.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    groupBy: field.columns({ label: 'Group by', optional: true }),
    summaries: field.list({
      label: 'Summaries',
      noun: 'summary',
      optional: true,
      item: SUMMARY,
    }),
  },
  example: {
    inputs: { in: ORDERS },
    settings: { groupBy: ['city'], summaries: [{ function: 'sum', column: 'amount' }] },
    result: [
      ['city', 'sum_amount'],
      ['Lima', 120],
      ['Oslo', 39],
      ['Pune', 6],
    ],
  },
  caption: ({ groupBy }) => prefixed('by', shown(groupBy)),
  compile({ settings: { groupBy, summaries }, input }) {
    if (groupBy.length + summaries.length === 0) {
      throw new SluiceError('missing-setting', 'Choose columns to group by, or add a summary.', {
        setting: ['summaries'],
      });
    }
    const out = select(
      selectList([...groupBy.map(itemOf), ...summaryItems(summaries)], ['summaries']),
      summarySource(summaries, input().from),
      sortedGroups(groupBy),
    );
    return { queries: { out }, worthKeeping: true };
  },
});
