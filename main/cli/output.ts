import { once } from 'node:events';
import { familyOf } from '../../operators/core/columns';
import { counted, formatCount } from '../../operators/core/wording';
import { cellText } from '../contract/cell-text';
import { LONGEST_PAGE, type Cell, type ResultHandle } from '../contract/results';
import type { Engine } from '../engine/engine';

/** What a terminal shows of a result. A pipe or a file gets every row. */
const TERMINAL_ROWS = 200;
const WIDEST_PADDING = 60;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Keeps data from moving the cursor or recolouring the terminal. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (found) => ESCAPES[found] ?? `\\x${found.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

async function* pagesOf(
  engine: Engine,
  { id }: ResultHandle,
  rows: number,
): AsyncIterable<Cell[][]> {
  for (let offset = 0; offset < rows; offset += LONGEST_PAGE) {
    yield await engine.call('result.page', {
      id,
      offset,
      limit: Math.min(LONGEST_PAGE, rows - offset),
    });
  }
}

/** Prints rows of the command's own in the form of `--json`. `types` has each column's, by name. */
export function printJsonRows(
  types: Record<string, string>,
  rows: readonly unknown[],
): Promise<void> {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return write(`${JSON.stringify({ columns, rows })}\n`);
}

/** The types of columns that all hold text. */
export const textColumns = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, 'VARCHAR']));

export async function printJson(
  engine: Engine,
  handle: ResultHandle | undefined,
  valuesOf: (row: Cell[]) => unknown[] = (row) => row,
): Promise<void> {
  await write(`{"columns":${JSON.stringify(handle?.columns ?? [])},"rows":[`);
  let comma = '';
  for await (const page of handle ? pagesOf(engine, handle, handle.rows) : []) {
    await write(comma + JSON.stringify(page.map(valuesOf)).slice(1, -1));
    comma = ',';
  }
  await write(']}\n');
}

async function printTable(engine: Engine, handle: ResultHandle): Promise<void> {
  const shown = process.stdout.isTTY ? Math.min(handle.rows, TERMINAL_ROWS) : handle.rows;
  const asTexts = (row: Cell[]): string[] =>
    row.map((cell) => (cell === null ? 'NULL' : printable(cellText(cell))));
  const names = handle.columns.map(({ name }) => printable(name));
  const first = (await engine.call('result.page', { id: handle.id, offset: 0, limit: 1000 })).map(
    asTexts,
  );
  const widths = names.map((name, at) =>
    Math.min(WIDEST_PADDING, Math.max(name.length, ...first.map((row) => row[at]?.length ?? 0))),
  );
  const isNumber = handle.columns.map(({ type }) => familyOf(type) === 'number');
  const line = (texts: string[]): string =>
    `${texts
      .map((text, at) =>
        isNumber[at] ? text.padStart(widths[at] ?? 0) : text.padEnd(widths[at] ?? 0),
      )
      .join('  ')
      .trimEnd()}\n`;

  await write(line(names) + line(widths.map((width) => '─'.repeat(width))));
  for await (const page of pagesOf(engine, handle, shown))
    await write(page.map(asTexts).map(line).join(''));
  const all = counted(handle.rows, 'row');
  console.error(
    shown < handle.rows
      ? `${formatCount(shown)} of ${all}. Pipe the output, or use --json, for all.`
      : all,
  );
}

/** `--json` prints one value; otherwise each table is printed, with a blank line between. */
export async function printResults(
  engine: Engine,
  handles: ResultHandle[],
  json: boolean,
  chosen: ResultHandle | undefined,
): Promise<void> {
  if (json) return printJson(engine, chosen);
  for (const [index, handle] of handles.entries()) {
    if (index > 0) await write('\n');
    await printTable(engine, handle);
  }
}
