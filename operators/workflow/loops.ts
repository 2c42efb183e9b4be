import { shown } from '../core/caption';
import { field } from '../core/fields';
import { AFTER, defineStep, DONE_OR_FAILED, EACH, orderPort } from '../core/steps';
import { logExample, logging, scriptAt } from './examples';

const OUTPUTS = [orderPort(EACH), ...DONE_OR_FAILED];
const HELP =
  'The steps wired behind `each` run for one item after another. When all are through, the workflow goes on from `done`. A failure ends the loop.';

export const loopValues = defineStep({
  type: 'loop-values',
  version: 1,
  title: 'Loop Values',
  aliases: ['for each', 'Table Row to Variable Loop', 'repeat'],
  summary: 'Repeats steps for each value of a list.',
  help: [HELP, 'They get the value as a parameter, `%{value}` unless you name it otherwise.'],
  inputs: AFTER,
  outputs: OUTPUTS,
  settings: {
    values: field.text({ label: 'Values', help: 'One on each line.', multiline: 'rows' }),
    name: field.text({ label: 'Parameter', initial: 'value' }),
    type: field.choice({ label: 'Type', options: { text: 'Text', number: 'Number' } }),
  },
  example: logExample(
    { values: 'Oslo\nLima' },
    [scriptAt('add', 1, 0, logging('%{value}'))],
    ['example.each > add.after'],
    ['Lima', 'Oslo'],
  ),
  caption: ({ values }) =>
    shown(values)
      .trim()
      .replace(/\s*\n\s*/g, ', '),
  perform: ({ values, name, type }) => ({
    loop: {
      name,
      type,
      values: values
        .split(/[\r\n]/)
        .map((value) => value.trim())
        .filter(Boolean),
    },
  }),
});

export const loopFiles = defineStep({
  type: 'loop-files',
  version: 1,
  title: 'Loop Files',
  aliases: ['for each file', 'List Files', 'folder'],
  summary: 'Repeats steps for each file that matches a pattern.',
  help: [
    HELP,
    'They get the file’s full path as a parameter, `%{file}` unless you name it otherwise. If no file matches, the loop says so and the workflow goes on.',
  ],
  inputs: AFTER,
  outputs: OUTPUTS,
  settings: {
    pattern: field.text({
      label: 'Files',
      placeholder: 'incoming/*.csv',
      help: 'Relative to the process.',
    }),
    name: field.text({ label: 'Parameter', initial: 'file' }),
  },
  example: {
    ...logExample(
      { pattern: 'example-day-*.csv' },
      [scriptAt('add', 1, 0, logging('parse_filename(%{file})'))],
      ['example.each > add.after'],
      ['example-day-1.csv', 'example-day-2.csv'],
    ),
    files: { 'example-day-1.csv': 'n\n1\n', 'example-day-2.csv': 'n\n2\n' },
  },
  caption: ({ pattern }) => shown(pattern),
  perform: async ({ pattern, name }, tools) => ({
    loop: { name, type: 'file', values: await tools.files(pattern) },
  }),
});
