import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_OUTPUT } from '../core/ports';
import { EXAMPLE_DATABASE } from './database-example';

export const readDatabase = defineOperator({
  type: 'read-database',
  version: 1,
  title: 'Read Database',
  family: 'access',
  aliases: ['DB Reader', 'DB Query Reader', 'sqoop import', 'PostgreSQL', 'MySQL', 'JDBC'],
  summary: 'Reads a table or a query from a connection.',
  help: [
    'Dragging a connection’s table from the repository to the canvas makes this operator. The rows are read anew on every run, in a transaction that cannot write, and each column keeps its type.',
    'The condition and the query run on the server, in its dialect. Strings are standard SQL on MySQL too: a backslash is a plain character.',
  ],
  inputs: [],
  outputs: ONE_OUTPUT,
  settings: {
    connection: field.connection({ label: 'Connection' }),
    source: field.choice({ label: 'Read', options: { table: 'A table', query: 'A query' } }),
    table: field.text({ label: 'Table', suggests: 'remote-tables', when: { source: ['table'] } }),
    columns: field.text({
      label: 'Columns',
      suggests: 'remote-columns',
      placeholder: 'All',
      help: 'Names with commas between them.',
      optional: true,
      when: { source: ['table'] },
    }),
    where: field.expression({
      label: 'Only rows where',
      optional: true,
      when: { source: ['table'] },
    }),
    query: field.query({ label: 'Query', when: { source: ['query'] } }),
    parts: field.integer({
      label: 'Parallel parts',
      initial: 4,
      min: 1,
      help: 'A large table is read in this many ranges of its integer primary key at once.',
      advanced: true,
    }),
  },
  example: {
    calls: EXAMPLE_DATABASE.calls,
    settings: { connection: EXAMPLE_DATABASE.name, table: 'lakes', where: 'depth > 1000' },
    result: [
      ['lake', 'depth'],
      ['Baikal', 1642],
      ['Tanganyika', 1470],
    ],
  },
  caption: ({ source, table, connection }) => shown(source === 'query' ? connection : table),
  async compile({
    settings: { connection, source, table, columns, where, query, parts },
    services,
  }) {
    const chosen = columns ? columns.split(',').map((name) => name.trim()) : undefined;
    const selection = source === 'query' ? { query } : { table, columns: chosen, where };
    return {
      load: await services.transfer.read(
        connection,
        { ...selection, hasStandardStrings: true },
        parts,
      ),
    };
  },
});
