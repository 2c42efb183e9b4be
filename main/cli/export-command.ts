import path from 'node:path';
import type { Command } from 'commander';
import { EXPORT_SETTINGS } from '../../operators/access/export';
import type { RawSettings } from '../../operators/core/fields';
import { problemOf } from '../../operators/core/problem';
import { allowTyped, withEngine } from './context';
import { OTHER_STORES } from './other-stores';
import { SettingFlags } from './setting-flags';

const FLAGS = new SettingFlags(
  EXPORT_SETTINGS,
  {
    format: 'instead of what the extension says',
    separator: 'for CSV: the character between cells, or "tab"',
    formulas: 'for CSV: whether text such as =1+1 gets an apostrophe first',
  },
  { ifExists: () => '--replace' },
);

function exportFile(
  name: string,
  given: string,
  options: RawSettings,
  command: Command,
): Promise<void> {
  const [file, replace] = [path.resolve(given), options.replace === true];
  const settings = { file, ifExists: replace ? 'replace' : 'stop', ...FLAGS.settingsFrom(options) };
  return withEngine(command, async (context) => {
    await allowTyped(context, 'write', [file]);
    try {
      const notices = await context.engine.call('table.export', { name, settings }, context.job);
      for (const notice of notices) console.error(FLAGS.describe(notice));
    } catch (error) {
      for (const store of problemOf(error).code === 'missing-table' ? OTHER_STORES : [])
        if (await store.exportFile?.(context, { name, file, replace }).catch(FLAGS.report)) return;
      FLAGS.report(error);
    }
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
