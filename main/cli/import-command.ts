import { existsSync } from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { IMPORT_SETTINGS } from '../../operators/access/import';
import { spelledWord } from '../../operators/core/command-words';
import type { RawSettings } from '../../operators/core/fields';
import { problemOf, withHint } from '../../operators/core/problem';
import { counted, formatCount, quoted } from '../../operators/core/wording';
import type { ResultHandle } from '../contract/results';
import { matchFiles } from '../formats/file-load';
import { allowTyped, withEngine, type Context } from './context';
import { printable, printJsonRows } from './output';
import { describeProblem, Reported, usageError } from './problems';
import { collect, SettingFlags } from './setting-flags';

interface ImportOptions extends RawSettings {
  as: string;
  into: keyof typeof STORES;
  replace?: boolean;
  append?: boolean;
  skipRejects?: boolean;
  rejects?: string;
  type?: string[];
}

interface Request {
  /** In full. */
  files: string[];
  name: string;
  mode: 'create' | 'replace' | 'append';
  /** The Import operator's. */
  settings: RawSettings;
  rejects?: string;
}

const REJECTS_SHOWN = 10;

/** The flags that answer a refused import into a collection. */
const REMEDIES: Record<string, string> = {
  'collection-exists': 'Try --replace or --append.',
  'rejected-documents': 'Try --skip-rejects to import the rest.',
  'collection-too-large': 'Try --into table.',
};

const FLAGS = new SettingFlags(
  IMPORT_SETTINGS,
  {
    format: 'instead of what the content and the name say',
    encoding: 'such as windows-1252',
    separator: 'the character between cells, "tab" or "none"',
    quote: 'the quote around cells',
    header: 'whether the first row names the columns',
    skipRows: 'rows to skip above the table',
    blankRows: 'what to do with rows without any value',
    decimalMark: 'the mark before decimals',
    dateOrder: 'how to read 03/04/2022',
    dateFormat: 'such as %d/%m/%y',
    apostrophes: "what to do with the apostrophe of '=1+1",
    sheet: 'a workbook’s sheet, by name or number',
    range: 'cells of the sheet, such as A5:F15',
    records: 'the field of a JSON document that holds the rows',
    fileColumn: 'add a column of this name with each row’s file',
  },
  {
    mode: (mode) => `--${String(mode)}`,
    onReject: () => '--skip-rejects',
    types: (types) =>
      (types as { column: string; type: string }[])
        .map(({ column, type }) => `--type ${spelledWord(`${column}=${type}`)}`)
        .join(' '),
  },
);

function settingsFrom([file, ...more]: string[], options: ImportOptions): RawSettings {
  const types = (options.type ?? []).map((assignment) => {
    const [, column, type] = /^(.+)=(\w+)$/s.exec(assignment) ?? [];
    if (!column) throw usageError(`--type takes COLUMN=TYPE, not ${assignment}`);
    return { column, type };
  });
  const onReject = options.skipRejects || options.rejects ? 'skip' : 'stop';
  const moreFiles = more.map((each) => ({ file: each }));
  return { file, moreFiles, onReject, types, ...FLAGS.settingsFrom(options) };
}

async function showRejects(
  context: Context,
  { id, rows }: ResultHandle,
  file?: string,
): Promise<void> {
  const { engine, job } = context;
  if (file) {
    await allowTyped(context, 'write', [file]);
    const notices = await engine.call(
      'result.export',
      { id, settings: { file: path.resolve(file) } },
      job,
    );
    for (const notice of notices) console.error(FLAGS.describe(notice));
    return;
  }
  const first = (await engine.call('result.page', {
    id,
    offset: 0,
    limit: REJECTS_SHOWN,
  })) as string[][];
  for (const [place, reason, text = ''] of first)
    console.error(printable(`  ${place}: ${reason}: ${quoted(text)}`));
  if (rows > REJECTS_SHOWN)
    console.error(
      `  and ${counted(rows - REJECTS_SHOWN, 'more row')}. --rejects FILE saves them all.`,
    );
}

function printCounts(kind: string, name: string, kept: number, rejected: number): Promise<void> {
  const types = { [kind]: 'VARCHAR', read: 'BIGINT', kept: 'BIGINT', rejected: 'BIGINT' };
  return printJsonRows(types, [[name, kept + rejected, kept, rejected]]);
}

async function intoTable(
  context: Context,
  { name, mode, settings, rejects: file }: Request,
): Promise<void> {
  const { handle, rejects, notices } = await context.engine
    .call('table.import', { name, mode, settings }, context.job)
    .catch(FLAGS.report);
  for (const notice of notices) {
    console.error(FLAGS.describe(notice));
    if (rejects && notice.code === 'receipt') await showRejects(context, rejects, file);
  }
  if (context.json) await printCounts('table', name, handle.rows, rejects?.rows ?? 0);
}

async function intoCollection(
  { engine, job, json }: Context,
  { files, name, mode, settings }: Request,
): Promise<void> {
  const { read, kept, notices } = await engine
    .call('documents.import', { files, name, mode, settings }, job)
    .catch((error: unknown) => {
      const problem = problemOf(error);
      throw new Reported(describeProblem(withHint(problem, REMEDIES[problem.code])));
    });
  for (const notice of notices) console.error(describeProblem(notice));
  console.error(
    `Read ${counted(read, 'document')}: kept ${formatCount(kept)} in ${quoted(name)}, rejected ${formatCount(read - kept)}.`,
  );
  if (json) await printCounts('collection', name, kept, read - kept);
}

async function intoTriples(
  { engine, job }: Context,
  { files, name, mode }: Request,
): Promise<void> {
  console.error(printable(await engine.call('rdf.import', { files, name, mode }, job)));
}

const STORES = { table: intoTable, collection: intoCollection, rdf: intoTriples };

async function importFiles(
  patterns: string[],
  options: ImportOptions,
  command: Command,
): Promise<void> {
  const { as: name, into, rejects } = options;
  const files = await matchFiles(process.cwd(), patterns);
  const settings = settingsFrom(files, options);
  const mode = options.replace ? 'replace' : options.append ? 'append' : 'create';
  if (rejects && into !== 'table')
    throw usageError(
      '--rejects saves the rows of a table only. For a collection, --skip-rejects leaves them out.',
    );
  if (rejects && existsSync(rejects))
    throw new Reported(
      `error: ${printable(rejects)} already exists. Choose another name for the rejected rows.`,
    );
  return withEngine(command, async (context) => {
    await allowTyped(context, 'read', files);
    await STORES[into](context, { files, name, mode, settings, rejects });
  });
}

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('read CSV, Excel, JSON, Parquet, Avro or plain lines into the workspace')
    .argument('<file...>', 'files or patterns, whose columns are matched by name')
    .requiredOption('--as <name>', 'the name of the table')
    .addOption(
      new Option('--into <store>', 'the kind of store')
        .choices(Object.keys(STORES))
        .default('table'),
    )
    .addOption(new Option('--replace', 'replace a table of that name').conflicts('append'))
    .option('--append', 'add the rows to a table of that name')
    .option(
      '--type <column=type>',
      'text, integer, number, boolean, date or timestamp; may be repeated',
      collect,
    )
    .option('--skip-rejects', 'go on without rows that cannot be read')
    .option('--rejects <file>', 'the same, and save those rows with their reasons')
    .action(importFiles);
  for (const option of FLAGS.options) command.addOption(option);
}
