import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_OUTPUT } from '../core/ports';
import { READ_SETTINGS, readOptions } from './read-settings';

export const TYPED_SETTINGS = {
  rows: field.text({ label: 'Rows', multiline: 'rows', placeholder: 'city,visits\nOslo,3' }),
  ...READ_SETTINGS,
};

export const createTable = defineOperator({
  type: 'create-table',
  version: 1,
  title: 'Create Table',
  family: 'access',
  aliases: ['Create ExampleSet', 'Table Creator', 'VALUES', 'paste'],
  summary: 'Makes a table from rows that you type or paste.',
  help: [
    'Write the column names on the first line and one row on each line after it, or paste cells from a spreadsheet. The rows are read exactly as Import reads a file, and are saved with the process.',
  ],
  inputs: [],
  outputs: ONE_OUTPUT,
  settings: TYPED_SETTINGS,
  example: {
    settings: { rows: 'city,visits\nOslo,3\nLima,5' },
    result: [
      ['city', 'visits'],
      ['Oslo', 3],
      ['Lima', 5],
    ],
  },
  caption: ({ rows }) => shown(rows).split('\n', 1).join(''),
  async compile({ settings, services }) {
    return { load: await services.typedRows(settings.rows, readOptions(settings)) };
  },
});
