import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { SluiceError } from '../core/problem';
import { itemOf, selectList } from '../core/projection';
import { identifier, ROW_NUMBER } from '../core/sql';
import { inIncomingOrder, overClause, orderKeys, SORT_KEY } from './row-order';
import { exactMedianOf } from './summaries';

/** Each key is also the name of a DuckDB function. */
const FUNCTIONS = {
  row_number: 'Row number',
  rank: 'Rank',
  dense_rank: 'Rank without gaps',
  percent_rank: 'Rank from 0 to 1',
  lag: 'Earlier value',
  lead: 'Later value',
  sum: 'Sum',
  mean: 'Mean',
  median: 'Median',
  count: 'Count values',
  min: 'Minimum',
  max: 'Maximum',
};
const FRAMED = ['sum', 'mean', 'median', 'count', 'min', 'max'];
const SHIFTS = ['lag', 'lead'];

export const windowColumns = defineOperator({
  type: 'window',
  version: 1,
  title: 'Window',
  family: 'prepare',
  aliases: ['Rank', 'Lag', 'Moving Aggregation', 'running total', 'OVER', 'PARTITION BY'],
  summary: 'Adds ranks, running totals, moving means and values from other rows.',
  help: [
    'Each group is taken in the given order, and ties in their incoming order; only ranks treat ties as equal. The rows come out in the order in which they came in.',
    'The frame says which rows a sum, mean, count, minimum or maximum covers.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    groupBy: field.columns({ label: 'Within each', optional: true }),
    order: field.list({ label: 'In order of', noun: 'key', optional: true, item: SORT_KEY }),
    columns: field.list({
      label: 'New columns',
      noun: 'column',
      item: {
        function: field.choice({ label: 'Function', options: FUNCTIONS }),
        column: field.column({ label: 'Column', when: { function: [...FRAMED, ...SHIFTS] } }),
        distance: field.integer({
          label: 'Rows away',
          initial: 1,
          min: 1,
          when: { function: SHIFTS },
        }),
        name: field.text({ label: 'Name', placeholder: 'Name (optional)', optional: true }),
      },
    }),
    frame: field.choice({
      label: 'Frame',
      options: { running: 'Up to this row', group: 'The whole group', moving: 'Nearby rows' },
    }),
    before: field.integer({ label: 'Rows before', initial: 2, when: { frame: ['moving'] } }),
    after: field.integer({ label: 'Rows after', initial: 0, when: { frame: ['moving'] } }),
  },
  example: {
    inputs: { in: 'day,sold\n1,4\n2,1\n3,7' },
    settings: { columns: [{ function: 'sum', column: 'sold', name: 'so_far' }] },
    result: [
      ['day', 'sold', 'so_far'],
      [1, 4, 4],
      [2, 1, 5],
      [3, 7, 12],
    ],
  },
  caption: ({ columns }) => shown(columns, 'function'),
  compile({ settings: { groupBy, order, columns, frame, before, after }, input }) {
    const keys = orderKeys(order);
    const ordering = `ORDER BY ${[...keys, ROW_NUMBER].join(', ')}`;
    const framing = {
      running: `${ordering} ROWS UNBOUNDED PRECEDING`,
      group: '',
      moving: `${ordering} ROWS BETWEEN ${before} PRECEDING AND ${after} FOLLOWING`,
    }[frame];
    const windowOf = (kind: string): string => {
      if (FRAMED.includes(kind)) return framing;
      if (!kind.endsWith('rank')) return ordering;
      if (keys.length) return `ORDER BY ${keys.join(', ')}`;
      throw new SluiceError('missing-setting', 'Add a key to rank by.', { setting: ['order'] });
    };
    const added = columns.map(({ function: kind, column, distance, name }) => {
      const parts = column
        ? [identifier(column.name), ...(SHIFTS.includes(kind) ? [distance] : [])]
        : [];
      const over = overClause(groupBy, windowOf(kind));
      return {
        name: name || (column ? `${kind}_${column.name}` : kind),
        sql:
          column && kind === 'median'
            ? exactMedianOf(column, over)
            : `${kind}(${parts.join(', ')}) ${over}`,
      };
    });
    const list = selectList([...input().columns.map(itemOf), ...added], ['columns']);
    return { queries: { out: inIncomingOrder(list, input().from) }, worthKeeping: true };
  },
});
