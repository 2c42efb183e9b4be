import { unquoted } from '../../../operators/core/sql';
import type { Token } from '../../../operators/core/tokens';
import {
  bracketedIn,
  fillingOf,
  outerTokens,
  QUERY_WORDS,
  tableNameOf,
  wordOf,
  type Filling,
} from './statement-write';

/** What a statement does to the workspace, as far as its opening words tell. */
export type Effect =
  | { kind: 'read' | 'begin' | 'end' }
  /** May change something, but no table that it names: SET, ATTACH, CALL, CREATE MACRO. */
  | { kind: 'other' }
  /** `target` has the parts of the table's name. */
  | ({ kind: 'write'; target: string[] } & Filling)
  | { kind: 'export'; query: string; file: string };

const READ_WORDS = [...QUERY_WORDS, 'DESCRIBE', 'DESC', 'SHOW', 'SUMMARIZE', 'EXPLAIN', '('];
const CHANGE_WORDS = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

/** Each matches the words before the name of the table that is written. */
const OPENINGS = [
  /^INSERT (OR \w+ )?INTO /,
  /^(UPDATE|DELETE FROM|MERGE INTO|TRUNCATE( TABLE)?) /,
  /^CREATE (OR REPLACE )?(TEMP |TEMPORARY )?(RECURSIVE )?(TABLE|VIEW) (IF NOT EXISTS )?/,
  /^(DROP|ALTER) (TABLE|VIEW) (IF EXISTS )?/,
  /^COPY (?=(\S+ )(\. \S+ )*(\( \) )?FROM )/,
];

function exportOf(tokens: Token[], sql: string): Effect | undefined {
  const to = tokens.findIndex((token) => wordOf(token) === 'TO');
  const file = tokens[to + 1];
  if (wordOf(tokens[0]) !== 'COPY' || to < 0 || file?.kind !== 'string') return undefined;
  const list = tokens.findIndex(({ text }, at) => text === '(' && at > 1 && at < to);
  const columns = list < 0 ? '*' : sql.slice(tokens[list]?.end, tokens[list + 1]?.start);
  return {
    kind: 'export',
    query: `SELECT ${columns} FROM ${sql.slice(tokens[1]?.start, tokens[list < 0 ? to : list]?.start)}`,
    file: unquoted(file.text),
  };
}

function writeOf(tokens: Token[], sql: string, heading: string): Effect | undefined {
  const words = `${tokens.slice(0, 16).map(wordOf).join(' ')} `;
  const opening = OPENINGS.map((pattern) => pattern.exec(words)?.[0]).find(Boolean);
  if (!opening) return exportOf(tokens, sql);
  let at = opening.split(' ').length - 1;
  const parts = [tokens[at]];
  while (tokens[at + 1]?.text === '.') parts.push(tokens[(at += 2)]);
  const target = parts.flatMap((token) => token ?? []);
  const spelled = target.map(({ text }) => text).join('.');
  return {
    kind: 'write',
    target: target.map(tableNameOf),
    ...fillingOf(opening, tokens.slice(at + 1), sql, heading, spelled),
  };
}

export function effectOf(sql: string): Effect {
  let tokens = outerTokens(sql);
  // EXPLAIN ANALYZE runs its statement.
  const options = sql.slice(tokens[1]?.start, tokens[wordOf(tokens[1]) === '(' ? 2 : 1]?.end);
  if (wordOf(tokens[0]) === 'EXPLAIN' && /\bANALY[SZ]E\b/i.test(options)) {
    tokens = tokens.slice(wordOf(tokens[1]) === '(' ? 3 : 2);
  }
  const first = wordOf(tokens[0]);
  if (first === 'BEGIN' || first === 'START') return { kind: 'begin' };
  if (['COMMIT', 'END', 'ROLLBACK', 'ABORT'].includes(first)) return { kind: 'end' };
  const verb =
    first === 'WITH'
      ? tokens.findIndex(
          (token, at) => tokens[at - 1]?.text === ')' && CHANGE_WORDS.includes(wordOf(token)),
        )
      : 0;
  const write =
    verb < 0
      ? undefined
      : writeOf(tokens.slice(verb), sql, sql.slice(tokens[0]?.start, tokens[verb]?.start));
  // A common table expression may itself change data.
  const hidesChange = first === 'WITH' && /\(\s*(INSERT|UPDATE|DELETE|MERGE)\s/i.test(sql);
  return write ?? { kind: READ_WORDS.includes(first) && !hidesChange ? 'read' : 'other' };
}

/** The writes among a statement's common table expressions. Only their datasets can be told. */
export function hiddenWrites(sql: string): Extract<Effect, { kind: 'write' }>[] {
  const parts = /^WITH\b/i.test(sql) ? bracketedIn(sql) : [];
  return parts
    .map(effectOf)
    .flatMap((effect) =>
      effect.kind === 'write'
        ? { ...effect, query: effect.query && sql, into: 'any' as const }
        : [],
    );
}
