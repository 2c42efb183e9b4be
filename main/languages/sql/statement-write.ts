import { sameName } from '../../../operators/core/columns';
import { identifier, unquoted } from '../../../operators/core/sql';
import { codeTokens, nameOf, type Token } from '../../../operators/core/tokens';

/** What a statement puts into its target, as far as its words tell. */
export interface Filling {
  /** A query for the rows, or for the values that it sets. */
  query?: string;
  /** The columns that the query's go into: these, those of the same names, any, or else all in order. */
  into?: string[] | 'by-name' | 'any';
  /** It makes the target, whose columns take the query's own names. */
  keepsNames?: boolean;
  /** Names other than its own that ON CONFLICT sets a column from. Some may be the target's columns. */
  crossed?: string[];
  isCreate?: boolean;
  /** It fills the target from these files. */
  files?: string[];
  /** It leaves none of the target's earlier rows. */
  isFresh?: boolean;
  /** It has no effect if the target is there, or if it is not. */
  unless?: 'there' | 'absent';
  isTemporary?: boolean;
  isView?: boolean;
  isDrop?: boolean;
  rename?: { column?: string; to: string };
}

export const wordOf = (token: Token | undefined): string =>
  token?.kind === 'name' || token?.kind === 'string' ? '?' : (token?.text.toUpperCase() ?? '');

/** DuckDB also takes a string for a table's name. */
export const tableNameOf = (token: Token): string =>
  token.kind === 'string' ? unquoted(token.text) : nameOf(token);

/** The tokens outside all brackets, with the outermost brackets themselves. */
export function outerTokens(sql: string): Token[] {
  let depth = 0;
  return codeTokens(sql).filter(({ text }) => {
    if (/^[)\]}]$/.test(text)) depth--;
    return (/^[([{]$/.test(text) ? depth++ : depth) === 0;
  });
}

/** What stands in each of the outermost round brackets. */
export function bracketedIn(sql: string): string[] {
  return outerTokens(sql).flatMap((token, at, all) =>
    token.text === '(' ? sql.slice(token.end, all[at + 1]?.start) : [],
  );
}

function subqueriesIn(sql: string): string[] {
  return bracketedIn(sql).flatMap((inner) =>
    QUERY_WORDS.includes(wordOf(codeTokens(inner)[0])) ? `(${inner}\n)` : subqueriesIn(inner),
  );
}

/** The names in a value that could be columns other than `own`. */
function otherNames(value: string, own: string): string[] {
  return codeTokens(value)
    .filter(
      ({ kind, text }, at, all) =>
        (kind === 'name' || (kind === 'word' && !/^(\d|(AS|NULL)$)/i.test(text))) &&
        wordOf(all[at - 1]) !== 'AS' &&
        !/^[(.]$/.test(all[at + 1]?.text ?? ''),
    )
    .map(nameOf)
    .filter((name) => !sameName(name, own));
}

const ACTIONS = /^(UPDATE|INSERT|DELETE|ERROR|DO)$/;
export const QUERY_WORDS = ['SELECT', 'FROM', 'VALUES', 'WITH', 'PIVOT', 'UNPIVOT', 'TABLE'];

/** `rest` are the outermost tokens after the target's name, and `heading` is any WITH before the statement. */
export function fillingOf(
  opening: string,
  rest: Token[],
  sql: string,
  heading: string,
  target: string,
): Filling {
  // These open no clause.
  const words = rest.map((token, at) =>
    /^(\. \w+|DISTINCT FROM|AS RETURNING)$/.test(`${wordOf(rest[at - 1])} ${wordOf(token)}`)
      ? '?'
      : wordOf(token),
  );
  const find = (pattern: RegExp, from = 0): number => {
    const at = words.findIndex(
      (word, index) => index >= from && pattern.test(`${word} ${words[index + 1] ?? ''}`),
    );
    return at < 0 ? words.length : at;
  };
  const text = (from: number, to = words.length): string =>
    from < to ? sql.slice(rest[from]?.start, rest[to]?.start) : '';
  const end = find(/^(RETURNING |ON CONFLICT$|WITH NO$)/);
  const assignments = (set: number, last: number): { column: string; value: string }[] =>
    words
      .flatMap((word, at) => (at === set || (word === ',' && at > set && at < last) ? [at] : []))
      .map((at, index, starts) => ({
        column: nameOf(rest[at + 1] ?? (rest[at] as Token)),
        value: text(at + 3, starts[index + 1] ?? last),
      }));
  const settings = (set: number, last: number): string =>
    assignments(set, last)
      .map(({ column, value }) => `(${value}\n) AS ${identifier(column)}`)
      .join(', ');
  const verb = opening.split(' ', 1).join();
  const unless = opening.includes('IF NOT')
    ? 'there'
    : opening.includes('IF EXISTS')
      ? 'absent'
      : undefined;
  switch (verb) {
    case 'CREATE':
      return {
        query: text(find(/^AS /) + 1, end) || undefined,
        keepsNames: words[0] !== '(',
        isCreate: true,
        isFresh: true,
        unless,
        isView: opening.includes(' VIEW '),
        isTemporary: opening.includes(' TEMP'),
      };
    case 'INSERT': {
      const first = words.findIndex((word) => word === '(' || QUERY_WORDS.includes(word));
      const inner =
        words[first] === '(' ? codeTokens(sql.slice(rest[first]?.end, rest[first + 1]?.start)) : [];
      const hasList =
        !!inner[0] && inner[0].text !== '(' && !QUERY_WORDS.includes(wordOf(inner[0]));
      const start = first + (hasList ? 2 : 0);
      const query = first < 0 ? '' : text(start, end);
      const names = hasList ? inner.filter((token) => token.text !== ',').map(nameOf) : undefined;
      const set = find(/^SET /, end);
      const crossed = assignments(set, find(/^(WHERE|RETURNING) /, set)).flatMap(
        ({ column, value }) => otherNames(value, column),
      );
      const isConstant =
        !query || (words[start] === 'VALUES' && !/\bSELECT\b|\bFROM\b/i.test(query));
      return isConstant
        ? { crossed }
        : {
            query: `${heading} FROM (${query}\n)`,
            into: find(/^BY NAME$/) < start ? 'by-name' : names,
            crossed,
          };
    }
    case 'UPDATE': {
      const set = find(/^SET /);
      const [from, where] = [find(/^FROM /, set), find(/^WHERE /, set)];
      const items = settings(set, Math.min(from, where, end));
      const others = from < Math.min(where, end) ? `, ${text(from + 1, Math.min(where, end))}` : '';
      return {
        query: `${heading} SELECT ${items} FROM ${target} ${text(0, set)}${others}\n${text(where, end)}`,
        into: 'by-name',
      };
    }
    case 'MERGE': {
      const source = find(/^USING /) + 1;
      const on = find(/^(ON|USING) /, source);
      const from = text(source, on);
      /** The query of what one THEN puts where. Empty if it puts nothing, absent if that is unclear. */
      const actionAt = (at: number, last: number): string | undefined => {
        const shape = words.slice(at, last).join(' ');
        if (/^(DELETE|ERROR|DO NOTHING|INSERT DEFAULT)\b/.test(shape)) return '';
        if (/^(UPDATE|INSERT) BY NAME$/.test(shape)) return `FROM ${from}\n`;
        if (/^UPDATE SET \S+ =/.test(shape))
          return `SELECT ${settings(at + 1, last)} FROM ${target} ${text(0, source - 1)}\n, ${from}\n`;
        const parts = bracketedIn(text(at, last));
        if (shape === 'INSERT ( ) VALUES ( )')
          return `FROM (SELECT ${parts[1]}\n FROM ${from}\n) AS given(${parts[0]}\n)`;
        // The target comes first only to name the columns.
        if (/^(INSERT VALUES \( \)|(UPDATE|INSERT)( \*| SET \*| BY POSITION)?)$/.test(shape))
          return `FROM ${target} UNION ALL SELECT ${parts[0] ?? '*'}\n FROM ${from}\n`;
        return undefined;
      };
      const actions = words.flatMap((word, at) =>
        word === 'THEN' && ACTIONS.test(words[at + 1] ?? '')
          ? [actionAt(at + 1, Math.min(find(/^WHEN (MATCHED|NOT)$/, at), end))]
          : [],
      );
      const fills = actions.filter(Boolean).map((action) => `(${action})`);
      return fills.length > 0 && !actions.includes(undefined)
        ? { query: `${heading} FROM (${fills.join(' UNION ALL BY NAME ')})`, into: 'by-name' }
        : {
            query: `${heading} SELECT ${['1', ...subqueriesIn(text(on))].join(', ')} FROM ${from}`,
            into: 'any',
          };
    }
    case 'COPY':
      return {
        files: rest
          .filter(({ kind }) => kind === 'string')
          .slice(0, 1)
          .map(({ text }) => unquoted(text)),
      };
    case 'DELETE':
    case 'TRUNCATE':
      return { isFresh: /^(AS \S+ ?)?(WHERE TRUE)?$/.test(words.join(' ')) };
    case 'DROP':
      return { isDrop: true, unless };
    default: {
      const [using, altered] = [find(/^USING /), rest[words[1] === 'COLUMN' ? 2 : 1]];
      if (words[0] === 'ALTER' && altered && using < words.length)
        return {
          unless,
          query: `SELECT (${text(using + 1)}\n) AS ${identifier(nameOf(altered))} FROM ${target}`,
          into: 'by-name',
        };
      // An object's field is no column.
      const [column, , to] = words[0] === 'RENAME' && !words.includes('.') ? rest.slice(-3) : [];
      return {
        unless,
        rename: to && {
          to: tableNameOf(to),
          column: words[1] === 'TO' || !column ? undefined : nameOf(column),
        },
      };
    }
  }
}
