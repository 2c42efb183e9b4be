// A statement may compute the names of its files. Lineage needs them spelled out.
import { foldName } from '../../../../operators/core/columns';
import { literal } from '../../../../operators/core/sql';
import { codeTokens, nameOf, type Token } from '../../../../operators/core/tokens';
import type { Session } from '../../../stores/tables/session';
import { outerTokens, wordOf } from '../statement-write';
import { columnNamesOf } from './places';

const READER = /^(read_\w+|parquet_scan)$/i;
const MAY_NAME_FILES = /read_|parquet_scan|copy/i;

/** The comma-separated parts within the bracket at `open`. */
function partsAfter(tokens: Token[], open: number): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(open + 1)) {
    if (/^[([{]$/.test(token.text)) depth++;
    if (/^[)\]}]$/.test(token.text) && depth-- === 0) break;
    if (token.text === ',' && depth === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

const textOf = (sql: string, tokens: Token[]): string =>
  sql.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);

/** SQL for the value of an expression, as a text or a list of texts. It asks without an error. */
async function valueOf(session: Session, expression: string): Promise<string | undefined> {
  // A parameter binds, and has no value yet.
  if (codeTokens(expression).some(({ text }) => text === '?' || text === '$')) return undefined;
  const query = `SELECT TRY(${expression}\n) AS value`;
  if (!(await columnNamesOf(session, `(${query})`))) return undefined;
  const [{ value } = {}] = await session.rows<{ value?: unknown }>(query);
  if (Array.isArray(value)) return `[${value.map((each) => literal(String(each))).join(', ')}]`;
  return typeof value === 'string' ? literal(value) : undefined;
}

/** What follows the TO of a COPY, unless that is a plain string. */
function copyTarget(sql: string): Token[] | undefined {
  const outer = outerTokens(sql);
  const words = outer.map(wordOf);
  const to = words.indexOf('TO', words.indexOf('COPY'));
  const first = outer[to + 1];
  const isCopy = /^(EXPLAIN .*)?COPY (?!FROM DATABASE)/.test(words.slice(0, 6).join(' '));
  if (!isCopy || to < 0 || !first || first.text.startsWith("'")) return undefined;
  const length = first.text === '(' ? 2 : outer[to + 2]?.text === '.' ? 3 : 1;
  return outer.slice(to + 1, to + 1 + length);
}

export const copiesToComputedFile = (sql: string): boolean => copyTarget(sql) !== undefined;

/** The statement with each file's name as a plain string. Ask on the session that holds its variables. */
export async function withFilesSpelledOut(session: Session, sql: string): Promise<string> {
  if (!MAY_NAME_FILES.test(sql)) return sql;
  const tokens = codeTokens(sql);
  const changes: [Token[], string | undefined][] = [];
  for (const [at, { kind, text }] of tokens.entries()) {
    if (kind !== 'word' || !READER.test(text) || tokens[at + 1]?.text !== '(') continue;
    const [name = []] = partsAfter(tokens, at + 1);
    if (name.some((token) => !/^['[\],]/.test(token.text)))
      changes.push([name, await valueOf(session, textOf(sql, name))]);
  }
  const target = copyTarget(sql);
  if (target) {
    const written = textOf(sql, target);
    // An export whose file cannot be told must still be audited.
    const value = /^("|\w+(\.|$))/.test(written)
      ? literal(target.map(nameOf).join(''))
      : ((await valueOf(session, written)) ?? literal(written));
    changes.push([target, value]);
  }
  let [spelled, end] = ['', 0];
  for (const [part, value] of changes) {
    const start = part[0]?.start ?? 0;
    if (value === undefined || start < end) continue;
    spelled += sql.slice(end, start) + value;
    end = part.at(-1)?.end ?? end;
  }
  return spelled + sql.slice(end);
}

/** A prepared statement with the arguments of an EXECUTE in place of `$1`, `$name` and `?`. */
export function withArguments(prepared: string, execute: string): string {
  if (!MAY_NAME_FILES.test(prepared)) return prepared;
  const values = new Map(
    partsAfter(codeTokens(execute), 2).map((part, at) =>
      part[0] && part[1]?.text === ':' && part[2]?.text === '='
        ? [foldName(nameOf(part[0])), textOf(execute, part.slice(3))]
        : [String(at + 1), textOf(execute, part)],
    ),
  );
  const tokens = codeTokens(prepared);
  let [filled, end, place] = ['', 0, 0];
  for (const [at, token] of tokens.entries()) {
    const last = token.text === '$' ? tokens[at + 1] : token.text === '?' ? token : undefined;
    const value = last && values.get(last === token ? String(++place) : foldName(last.text));
    if (!last || !value) continue;
    filled += `${prepared.slice(end, token.start)}(${value})`;
    end = last.end;
  }
  return filled + prepared.slice(end);
}
