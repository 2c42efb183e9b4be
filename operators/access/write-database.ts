import { shown } from '../core/caption';
import { namesOf } from '../core/columns';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { EXAMPLE_DATABASE } from './database-example';

export const writeDatabase = defineOperator({
  type: 'write-database',
  version: 1,
  title: 'Write Database',
  family: 'access',
  aliases: ['DB Writer', 'DB Update', 'DB Merge', 'Update Database', 'sqoop export', 'JDBC'],
  summary: 'Writes its input to a table on a connection.',
  help: [
    'Columns are matched by name, and a table that is not there is made. All of a run’s writes to one database commit together, once everything else has succeeded.',
    'A value that the server would round or cut stops the run, and nothing is written. Replacing swaps the rows, and keeps the table with its keys and grants.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    connection: field.connection({ label: 'Connection', kinds: ['postgresql', 'mysql', 'sqlite'] }),
    table: field.text({ label: 'Table', suggests: 'remote-tables' }),
    mode: field.choice({
      label: 'How',
      options: {
        create: 'Create',
        append: 'Append',
        replace: 'Replace the rows',
        update: 'Update',
        upsert: 'Update or add',
      },
    }),
    keys: field.columns({ label: 'Match rows on', when: { mode: ['update', 'upsert'] } }),
  },
  writes: true,
  example: {
    calls: EXAMPLE_DATABASE.calls,
    inputs: { in: 'lake,depth\nErie,64\nConstance,251' },
    settings: { connection: EXAMPLE_DATABASE.name, table: 'lakes', mode: 'upsert', keys: ['lake'] },
    result: [
      ['lake', 'depth'],
      ['Erie', 64],
      ['Constance', 251],
    ],
  },
  caption: ({ table }) => shown(table),
  compile: async ({ settings: { connection, table, mode, keys }, services }) => ({
    effect: await services.transfer.write(connection, { table, mode, keys: namesOf(keys) }),
  }),
});
