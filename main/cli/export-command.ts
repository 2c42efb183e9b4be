import path from 'node:path';
import type { Command } from 'commander';
import { EXPORT_SETTINGS } from '../../operators/access/export';
import { collectionName, namespaceOf } from '../../operators/core/bson/namespace';
import type { RawSettings } from '../../operators/core/fields';
import { notice, problemOf, type Problem } from '../../operators/core/problem';
import { counted } from '../../operators/core/wording';
import { JSON_FILE } from '../contract/documents';
import { allowTyped, withEngine, type Context } from './context';
import { SettingFlags } from './setting-flags';

type Settings = { file: string; ifExists: 'replace' | 'stop'; format?: string };

const FLAGS = new SettingFlags(
  EXPORT_SETTINGS,
  {
    format: 'instead of what the extension says',
    separator: 'for CSV: the character between cells, or "tab"',
    formulas: 'for CSV: whether text such as =1+1 gets an apostrophe first',
  },
  { ifExists: () => '--replace' },
);

/** Gives its notices, or nothing if there is no such collection. */
async function exportCollection(
  { engine, job }: Context,
  given: string,
  settings: Settings,
): Promise<Problem[] | undefined> {
  const name = collectionName(namespaceOf(given));
  if (!(await engine.call('documents.list', {})).some((each) => each.name === name))
    return undefined;
  const { file, ifExists, format = path.extname(file).slice(1) } = settings;
  if (JSON_FILE.test(file) && format.toLowerCase().includes('json')) {
    const count = await engine.call(
      'documents.export',
      { name, filter: '', file, replace: ifExists === 'replace' },
      job,
    );
    return [notice('exported', `Wrote ${counted(count, 'document')} to ${file}.`)];
  }
  const flat = !/^(parquet|avro|jsonl?)$/i.test(format);
  const { id } = await engine.call('documents.table', { name, filter: '', flat }, job);
  return engine.call('result.export', { id, settings }, job);
}

function exportFile(
  name: string,
  given: string,
  options: RawSettings,
  command: Command,
): Promise<void> {
  const file = path.resolve(given);
  const settings: Settings = {
    file,
    ifExists: options.replace ? 'replace' : 'stop',
    ...FLAGS.settingsFrom(options),
  };
  return withEngine(command, async (context) => {
    await allowTyped(context, 'write', [file]);
    const notices = await context.engine
      .call('table.export', { name, settings }, context.job)
      .catch(async (error: unknown) => {
        const done =
          problemOf(error).code === 'missing-table' &&
          (await exportCollection(context, name, settings));
        if (!done) throw error;
        return done;
      })
      .catch(FLAGS.report);
    for (const each of notices) console.error(FLAGS.describe(each));
  });
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a table or a collection to a file')
    .argument('<name>')
    .argument('<file>', 'ending in .csv, .tsv, .xlsx, .json, .jsonl, .parquet, .avro or .sqlite')
    .option('--replace', 'replace a file of that name; in a SQLite file, only the table')
    .action(exportFile);
  for (const option of FLAGS.options) command.addOption(option);
}
