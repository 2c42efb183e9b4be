import type { Span } from './problem';
import { unquoted } from './sql';

export type TokenKind = 'comment' | 'string' | 'name' | 'parameter' | 'word' | 'symbol';

export interface Token extends Span {
  kind: TokenKind;
  text: string;
}

// An unclosed string or comment runs to the end of the text, where the SQL parser reports it.
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--[^\r\n]*|/\*)`,
    String.raw`(?<string>[eE]'(?:[^'\\]+|\\[^]|'')*'?|'[^']*(?:''[^']*)*'?|\$(?<tag>[A-Za-z_]\w*|)\$[^]*?(?:\$\k<tag>\$|$))`,
    String.raw`(?<name>"[^"]*(?:""[^"]*)*"?)`,
    String.raw`(?<parameter>%\{[^{}\s]*\})`,
    String.raw`(?<word>[\p{L}\p{N}_][\p{L}\p{M}\p{N}_$]*)`,
    String.raw`(?<symbol>\S)`,
  ].join('|'),
  'gu',
);
const KINDS: TokenKind[] = ['word', 'symbol', 'string', 'name', 'comment', 'parameter'];

/** Block comments nest in DuckDB. */
function blockCommentEnd(sql: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return sql.length;
}

/** Splits DuckDB SQL far enough to tell code from strings, quoted names and comments. */
export function tokenize(sql: string): Token[] {
  const tokens: Token[] = [];
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(sql); match; match = pattern.exec(sql)) {
    if (match[0] === '/*') pattern.lastIndex = blockCommentEnd(sql, match.index);
    const { groups, index: start } = match;
    const kind = KINDS.find((candidate) => groups?.[candidate] !== undefined) ?? 'symbol';
    const end = pattern.lastIndex;
    tokens.push({ kind, start, end, text: sql.slice(start, end) });
  }
  return tokens;
}

export function codeTokens(sql: string): Token[] {
  return tokenize(sql).filter((token) => token.kind !== 'comment');
}

export function hasKeyword(sql: string, ...keywords: string[]): boolean {
  return tokenize(sql).some(
    (token) => token.kind === 'word' && keywords.includes(token.text.toUpperCase()),
  );
}

/** The name that a bare or quoted identifier stands for. */
export function nameOf(token: Token): string {
  return token.kind === 'name' ? unquoted(token.text) : token.text;
}

export interface Statement extends Span {
  text: string;
}

export function statementsAt(script: string, spans: readonly Span[]): Statement[] {
  return spans.map((span) => ({ ...span, text: script.slice(span.start, span.end) }));
}

/** The statements of a script, without their semicolons and surrounding comments. */
export function splitStatements(script: string): Statement[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const { text, start, end } of codeTokens(script)) {
    if (text === ';') open = undefined;
    else if (open) open.end = end;
    else spans.push((open = { start, end }));
  }
  return statementsAt(script, spans);
}
