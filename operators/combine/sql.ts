import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { MANY_INPUTS, ONE_OUTPUT } from '../core/ports';
import { locating } from '../core/problem';
import { ORDERS } from '../example-data';

export const sqlQuery = defineOperator({
  type: 'sql',
  version: 1,
  title: 'SQL',
  family: 'combine',
  aliases: ['Execute SQL', 'Hive Script', 'DB Query', 'SELECT', 'query'],
  summary: 'Runs a query over its inputs.',
  help: [
    'Write one query, in DuckDB’s SQL or in HiveQL. The inputs are the tables `in1`, `in2` and so on, and the workspace’s tables are there under their own names. The query only reads: use Store to write.',
  ],
  inputs: MANY_INPUTS,
  outputs: ONE_OUTPUT,
  settings: {
    dialect: field.choice({ label: 'Dialect', options: { sql: 'DuckDB SQL', hive: 'HiveQL' } }),
    query: field.query({
      label: 'Query',
      placeholder: 'SELECT * FROM in1',
      dialectFrom: 'dialect',
    }),
  },
  example: {
    inputs: { in1: ORDERS },
    settings: {
      query: 'SELECT item, amount\nFROM in1\nWHERE amount = (SELECT max(amount) FROM in1)',
    },
    result: [
      ['item', 'amount'],
      ['desk', 120],
    ],
  },
  caption: ({ query }) => shown(query).replace(/\s+/g, ' '),
  async compile({ settings, inputs, translateHive }) {
    if (settings.dialect === 'hive') {
      const out = await translateHive(settings.query).catch(locating({ setting: ['query'] }));
      return { queries: { out } };
    }
    const names = [...inputs].map(([port, { from }]) => `${port} AS (SELECT * FROM ${from})`);
    const heading = names.length ? `WITH ${names.join(', ')}\n` : '';
    return { queries: { out: `${heading}SELECT * FROM (\n${settings.query}\n)` } };
  },
});
