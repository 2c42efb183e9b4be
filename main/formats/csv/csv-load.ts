import { TextDecoder } from '@exodus/bytes/encoding.js';
import Papa from 'papaparse';
import { SluiceError } from '../../../operators/core/problem';
import type { Load, ReadOptions } from '../../../operators/core/services';
import { loadOf, named, naming, type Reader } from '../reader';
import { wrongEncoding } from '../rejects';
import { withTemporaryFile, type Source } from '../source';
import { CsvTable } from './csv-table';
import { NO_SEPARATOR } from './dialect';
import { detectLayout, type Layout } from './layout';

const HEAD_BYTES = 1 << 16;
const LONGEST_HEAD_BYTES = 1 << 24;
const FEWEST_HEAD_LINES = 40;
const QUOTE_NAMES: Record<string, string> = { '"': 'double', "'": 'single', '': 'none' };
const SEPARATOR_NAMES: Record<string, string> = { '\t': 'tab', [NO_SEPARATOR]: 'none' };

type Opener = <T>(signal: AbortSignal, read: (utf8File: string) => Promise<T>) => Promise<T>;

/** The rows that the layout was told from, as a file of their own. */
function sampleText({
  skip,
  sample,
  separator,
  quote,
  escape,
  newline,
  quotesAll,
}: Layout): string {
  const rows = quote
    ? Papa.unparse(sample, {
        delimiter: separator,
        quoteChar: quote,
        escapeChar: escape,
        newline,
        quotes: quotesAll,
      })
    : sample.map((row) => row.join(separator)).join(newline);
  return `-${newline}`.repeat(skip) + rows;
}

function readerOf(
  layout: Layout,
  options: ReadOptions,
  temporary: string,
  open: Opener,
): Reader & { studied: CsvTable } {
  const table = (): CsvTable => new CsvTable(layout, options, temporary);
  const studied = table();
  const openSample: Opener = (signal, read) =>
    withTemporaryFile(temporary, [sampleText(layout)], signal, read);
  return {
    studied,
    ...studied.describe(),
    detected: {
      format: 'csv',
      separator: SEPARATOR_NAMES[layout.separator] ?? layout.separator,
      quote: QUOTE_NAMES[layout.quote],
      header: layout.hasHeader ? 'yes' : 'no',
      skipRows: layout.skip - Number(layout.hasHeader),
      ...studied.conventions(),
    },
    read: (session, targets, firstRowsOnly) =>
      (firstRowsOnly ? openSample : open)(session.signal, (file) =>
        table().read(session, file, targets),
      ),
  };
}

/** Enough of the file to show its layout: more of it when the rows are long. */
async function readHead(
  source: Source,
  encoding: string,
): Promise<{ text: string; isWhole: boolean }> {
  for (let length = HEAD_BYTES; ; length *= 4) {
    const { bytes, isWhole } = await source.head(length);
    const text = new TextDecoder(encoding).decode(bytes);
    const hasEnough = text.split(/\r\n?|\n/, FEWEST_HEAD_LINES).length === FEWEST_HEAD_LINES;
    if (isWhole || hasEnough || length >= LONGEST_HEAD_BYTES) return { text, isWhole };
  }
}

function refuseOtherFormats(text: string, { format }: ReadOptions): void {
  // What a failed download leaves behind, and what some programs save as a “spreadsheet”.
  if (!format && /^\s*<(!doctype html|html[\s>]|\?xml\s)/i.test(text)) {
    throw new SluiceError('wrong-format', 'it begins as a web page or an XML document does.', {
      fixes: [{ kind: 'set', label: 'Read as plain lines', setting: ['format'], value: 'lines' }],
    });
  }
  if (text.slice(0, 1024).includes('\0')) {
    throw new SluiceError('not-text', 'it is not delimited text.', {
      hint: 'If it is UTF-16 without a byte-order mark, name that encoding.',
    });
  }
}

export async function openCsv(source: Source, options: ReadOptions): Promise<Reader> {
  const { file, temporary } = source;
  const encoding = await source.encoding(options.encoding);
  const { text, isWhole } = await readHead(source, encoding);
  refuseOtherFormats(text, options);
  const layout = detectLayout(text, isWhole, options);
  if (encoding === 'utf-8' && layout.names.some((name) => name.includes('\uFFFD')))
    throw wrongEncoding('its header is not UTF-8 text.');
  const { studied, ...reader } = readerOf(layout, options, temporary, (signal, read) =>
    source.withPlainFile(signal, read, encoding),
  );
  return {
    ...reader,
    detected: { ...reader.detected, encoding },
    shortcut: source.allowsShortcut(encoding) ? studied.shortcut(file) : undefined,
    batch: () => (source.isPlain(encoding) ? studied.batch(file) : undefined),
  };
}

/** Rows that the user typed or pasted. */
export function openTypedRows(text: string, options: ReadOptions, temporary: string): Reader {
  const subject = 'The typed table';
  const open: Opener = (signal, read) => withTemporaryFile(temporary, [text], signal, read);
  try {
    const isWhole = text.length <= LONGEST_HEAD_BYTES;
    const layout = detectLayout(text.slice(0, LONGEST_HEAD_BYTES), isWhole, options);
    return named(subject, readerOf(layout, options, temporary, open));
  } catch (error) {
    throw naming(subject, error);
  }
}

export function csvText(text: string, options: ReadOptions, temporary: string): Load {
  return loadOf(openTypedRows(text, options, temporary), JSON.stringify([text, options]), []);
}
