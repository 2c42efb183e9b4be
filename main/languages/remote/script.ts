// A script in a server's own SQL, read only far enough to split it and to see what it writes.
import type { RemoteName, SqlKind } from '../../../operators/core/connection';
import { identifier, unquoted } from '../../../operators/core/sql';
import {
  codeTokens,
  nameOf,
  splitStatements,
  statementsAt,
  type Statement,
} from '../../../operators/core/tokens';
import { effectOf } from '../sql/statement-effect';

const QUOTED = String.raw`(?<string>'(?:[^'\\]|\\[^])*'?|"(?:[^"\\]|\\[^])*"?)|(?<name>\`(?:[^\`]|\`\`)*\`?)`;
/** To MySQL, `/*!` opens code and not a comment, and `--` needs a space after it. */
const TOKENS = {
  mysql: String.raw`(?<comment>(?:--(?!\S)|#).*|/\*(?!M?!)[^]*?\*/)|/\*M?![^]*?\*/|${QUOTED}|\w+|\S`,
  hive: String.raw`(?<comment>--.*|/\*[^]*?\*/)|${QUOTED}|\w+|\S`,
};
/** A command of MySQL's own client, which dumps and stored procedures rely on. */
const DELIMITER = /DELIMITER[ \t]+(\S+)/iy;

export function splitRemoteScript(kind: SqlKind, script: string): Statement[] {
  if (kind !== 'mysql' && kind !== 'hive') return splitStatements(script);
  const spans: { start: number; end: number }[] = [];
  const tokens = new RegExp(TOKENS[kind], 'g');
  let [delimiter, isOpen] = [';', false];
  for (let token = tokens.exec(script); token; token = tokens.exec(script)) {
    if (token.groups?.comment) continue;
    DELIMITER.lastIndex = token.index;
    const command = kind === 'mysql' && !isOpen ? DELIMITER.exec(script) : null;
    const last = spans.at(-1);
    if (command) [delimiter, tokens.lastIndex] = [command[1] ?? ';', DELIMITER.lastIndex];
    else if (script.startsWith(delimiter, token.index))
      [isOpen, tokens.lastIndex] = [false, token.index + delimiter.length];
    else if (isOpen && last) last.end = tokens.lastIndex;
    else isOpen = spans.push({ start: token.index, end: tokens.lastIndex }) > 0;
  }
  return statementsAt(script, spans);
}

/** The statement with standard quotes and opening words, and PostgreSQL's lower case for bare names. */
function standard(kind: SqlKind, sql: string): string {
  if (kind !== 'mysql' && kind !== 'hive')
    return codeTokens(sql)
      .map((token) => (token.kind === 'word' ? token.text.toLowerCase() : token.text))
      .join(' ');
  return Array.from(sql.matchAll(new RegExp(TOKENS[kind], 'g')), ({ 0: text, groups = {} }) => {
    if (groups.name) return identifier(unquoted(text));
    return groups.comment ? '' : groups.string ? "''" : text;
  })
    .join(' ')
    .replace(/^(?:REPLACE|INSERT(?: IGNORE| OVERWRITE)?)(?: INTO)?(?: TABLE)? /i, 'INSERT INTO ')
    .replace(/^LOAD DATA .*? INTO TABLE /i, 'INSERT INTO ')
    .replace(/^CREATE EXTERNAL /i, 'CREATE ');
}

const nameFrom = (parts: string[]): RemoteName => ({
  ...(parts.length > 1 && { schema: parts.at(-2) }),
  name: parts.at(-1) ?? '',
});

/** Whatever stands where a table could: after FROM, JOIN or USING, or a comma of such a list. */
function namesRead(sql: string): RemoteName[] {
  const tokens = codeTokens(sql);
  const inList = [false];
  return tokens.flatMap(({ text }, at) => {
    if (text === '(') inList.push(false);
    if (text === ')') inList.pop();
    const opensList = /^(FROM|JOIN|USING)$/i.test(text);
    if (opensList || /^(SELECT|WHERE|SET|GROUP|ORDER|RETURNING)$/i.test(text))
      inList.splice(-1, 1, opensList);
    if (!opensList && !(text === ',' && inList.at(-1))) return [];
    const [first, dot, second] = tokens.slice(at + 1, at + 4);
    return nameFrom(
      [first, dot?.text === '.' ? second : undefined].flatMap((part) => (part ? nameOf(part) : [])),
    );
  });
}

/** The table that a statement writes, if its opening words name one, and what it may read. */
export function remoteWrite(
  kind: SqlKind,
  statement: string,
): { target: RemoteName; mentions: RemoteName[] } | undefined {
  const sql = standard(kind, statement);
  const effect = effectOf(sql);
  if (effect.kind !== 'write' || effect.isTemporary) return undefined;
  return { target: nameFrom(effect.target), mentions: namesRead(sql.replace(/^DELETE FROM/i, '')) };
}

/** The tables that a statement may read, and the one that it fills. */
export function remoteReads(
  kind: SqlKind,
  statement: string,
): { mentions: RemoteName[]; fills?: string; isTemporary?: boolean } {
  const sql = standard(kind, statement);
  const effect = effectOf(sql);
  return {
    mentions: namesRead(sql.replace(/(^|\( |\b(?:AS|UNION|ALL) )TABLE /gi, '$1FROM ')),
    ...(effect.kind === 'write' && {
      fills: effect.target.at(-1),
      isTemporary: effect.isTemporary,
    }),
  };
}
