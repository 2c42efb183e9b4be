import { existsSync } from 'node:fs';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { byName } from '../../operators/core/name-order';
import { SluiceError } from '../../operators/core/problem';
import type { Load, ReadFormat, ReadOptions } from '../../operators/core/services';
import { formatCount } from '../../operators/core/wording';
import { openCsv } from './csv/csv-load';
import { extensionOf } from './extension';
import { openLines } from './lines/lines-reader';
import { openParquet } from './parquet/parquet-reader';
import { copiedInto, type Reach } from './reach';
import { loadOf, named, naming, type Inspect, type OpenReader, type Reader } from './reader';
import { FIRST_FILES, openSeveral } from './several-files';
import { Source } from './source';

const MOST_FILES = 10_000;
const MOST_RECENT = 64;

const OPENERS: Record<ReadFormat, OpenReader> = {
  csv: openCsv,
  lines: openLines,
  parquet: openParquet,
  json: async (source, options) => (await import('./json/json-reader')).openJson(source, options),
  xlsx: async (source, options) => (await import('./xlsx/xlsx-reader')).openXlsx(source, options),
  avro: async (source, options) => (await import('./avro/avro-reader')).openAvro(source, options),
};

const BINARY_FORMATS = [
  { format: 'parquet', start: 'PAR1\x15', noun: 'a Parquet file' },
  { format: 'avro', start: 'Obj\x01', noun: 'an Avro file' },
  { format: 'xlsx', start: 'PK\x03\x04', noun: 'an Excel workbook' },
] as const;
const OLD_OFFICE_START = '\xD0\xCF\x11\xE0';

const EXTENSIONS: Record<string, ReadFormat> = {
  csv: 'csv',
  tsv: 'csv',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  xlsx: 'xlsx',
  xlsm: 'xlsx',
  parquet: 'parquet',
  avro: 'avro',
  sql: 'lines',
  log: 'lines',
};

/** The user's word counts first, then the file's first bytes, then its name. */
async function formatOf(source: Source, given?: ReadFormat): Promise<ReadFormat> {
  const { bytes } = await source.head(1024);
  if (bytes.length === 0) throw new SluiceError('empty-file', 'it holds no rows.');
  const start = bytes.toString('latin1', 0, 8);
  if (start.startsWith(OLD_OFFICE_START)) {
    throw new SluiceError('unsupported', 'it is an old .xls workbook, or has a password.', {
      hint: 'Save it from Excel as .xlsx, without a password.',
    });
  }
  const signed = BINARY_FORMATS.find((each) => start.startsWith(each.start))?.format;
  const byName = Object.hasOwn(EXTENSIONS, extensionOf(source.file))
    ? EXTENSIONS[extensionOf(source.file)]
    : undefined;
  const isJson = /^\s*(\[\s*)?\{\s*"/.test(legacyHookDecode(bytes, 'utf-8'));
  const format = given ?? signed ?? (isJson && byName !== 'lines' ? 'json' : (byName ?? 'csv'));
  const binary = BINARY_FORMATS.find((each) => each.format === format);
  if (binary && !start.startsWith(binary.start.slice(0, 4))) {
    throw new SluiceError('wrong-format', `it does not begin as ${binary.noun} does.`, {
      fixes: [{ kind: 'set', label: 'Read as delimited text', setting: ['format'], value: 'csv' }],
    });
  }
  return format;
}

/** The files that paths and patterns name, each once. A file that exists is never a pattern. */
export async function matchFiles(
  folder: string,
  patterns: string[],
  reach: Pick<Reach, 'resolve'> = path,
): Promise<string[]> {
  const files = new Set<string>();
  for (const pattern of patterns) {
    const whole = reach.resolve(folder, pattern);
    if (!/[*?]/.test(pattern) || existsSync(whole)) {
      files.add(whole);
      continue;
    }
    const { glob, escapePath } = await import('tinyglobby');
    const parts = whole.split(path.sep);
    const fixed =
      parts.length -
      pattern.split(/[\\/]/).length +
      pattern.split(/[\\/]/).findIndex((part) => /[*?]/.test(part));
    const wild = parts
      .slice(fixed)
      .join('/')
      .replace(/[^*?/]+/g, (plain) => escapePath(plain));
    const cwd = reach.resolve(parts.slice(0, fixed).join(path.sep) + path.sep);
    // Excel keeps a ~$ file beside each open workbook.
    const found = await glob(wild, {
      cwd,
      absolute: true,
      expandDirectories: false,
      caseSensitiveMatch: process.platform === 'linux',
      ignore: ['**/~$*'],
    });
    if (found.length === 0) throw new SluiceError('missing-file', `No file matches ${whole}.`);
    for (const file of found.toSorted(byName)) files.add(reach.resolve(file));
  }
  if (files.size > MOST_FILES)
    throw new SluiceError('too-many-files', `More than ${formatCount(MOST_FILES)} files match.`);
  return [...files];
}

interface OpenedFiles {
  reader: Reader;
  load: Load;
  /** Too much to read in full on each change of a setting. */
  isLarge: boolean;
}

/** Opens the files of one workspace, in any format. */
export class FileOpener {
  /** So that checking a process on each key stroke does not study its files anew. */
  private readonly recent = new Map<string, OpenedFiles>();
  private readonly copies = new Map<string, Promise<Source[]>>();

  constructor(
    private readonly reach: Reach,
    private readonly inspect: Inspect,
  ) {}

  /** `file` and `options.moreFiles` may be patterns, and are relative to `folder`. */
  async open(folder: string, file: string, options: ReadOptions): Promise<OpenedFiles> {
    const files = await matchFiles(folder, [file, ...(options.moreFiles ?? [])], this.reach);
    const originals = await this.sourcesOf(files);
    const fingerprint = JSON.stringify([originals.map(({ stamp }) => stamp), options]);
    const known = this.recent.get(fingerprint);
    if (known) return known;

    const sources = await this.withinReach(originals);
    const [only] = sources;
    const reader =
      only && sources.length === 1 && !options.fileColumn
        ? await this.openOne(only, options)
        : await openSeveral(sources, options, (source, own) => this.openOne(source, own));
    const isLarge = sources.length > FIRST_FILES || sources.some((source) => source.isLarge);
    const opened = { reader, load: loadOf(reader, fingerprint, files), isLarge };
    if (this.recent.size >= MOST_RECENT) this.recent.clear();
    this.recent.set(fingerprint, opened);
    return opened;
  }

  close(): void {
    this.recent.clear();
  }

  private async sourcesOf(files: string[]): Promise<Source[]> {
    const sources: Source[] = [];
    for (const file of files)
      sources.push(await this.about(file, () => Source.open(file, this.reach.temporary)));
    return sources;
  }

  private async withinReach(sources: Source[]): Promise<Source[]> {
    const files = sources.map(({ file }) => file);
    if (!files.some((file) => this.reach.needsCopy(file))) return sources;
    const key = sources.map(({ stamp }) => stamp).join();
    const copies =
      this.copies.get(key) ??
      copiedInto(this.reach.temporary, files).then((copied) => this.sourcesOf(copied));
    this.copies.set(key, copies);
    copies.catch(() => this.copies.delete(key));
    return copies;
  }

  private openOne(source: Source, options: ReadOptions): Promise<Reader> {
    return this.about(source.file, async () => {
      const open = OPENERS[await formatOf(source, options.format)];
      return named(path.basename(source.file), await open(source, options, this.inspect));
    });
  }

  private about<T>(file: string, work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => {
      throw naming(path.basename(file), error);
    });
  }
}
