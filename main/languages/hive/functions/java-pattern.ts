import { escapeRegExp } from '../../../../operators/core/patterns';
import { SluiceError } from '../../../../operators/core/problem';
import { quoted } from '../../../../operators/core/wording';

/** A Java regular expression, respelled. */
export interface Pattern {
  js: RegExp;
  /** For DuckDB's RE2, which is far faster. Absent where it lacks a feature, such as lookahead. */
  re2?: string;
  /** Java's `$` also matches before a last line break, and RE2's does not. */
  hasEnd: boolean;
  /** Java's `\b` knows the letters of every script, and RE2's only those of ASCII. */
  hasBoundary: boolean;
  groups: number;
}

const CLASSES: Record<string, string> = {
  Alpha: 'a-zA-Z',
  Lower: 'a-z',
  Upper: 'A-Z',
  Digit: '0-9',
  Alnum: 'a-zA-Z0-9',
  XDigit: '0-9a-fA-F',
  Punct: '!-\\/:-@\\[-`\\{-~',
  Space: ' \\t-\\r',
  Blank: ' \\t',
  ASCII: '\\x00-\\x7F',
};
const LINE_ENDS = '\\n\\r\u0085\u2028\u2029';
const WORD = '[\\p{L}\\p{N}_]';
const BOUNDARY = `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
/** What JavaScript needs in place of a piece that is outside brackets. */
const RESPELLED: Record<string, string> = {
  $: `(?=(?:\\r\\n|[${LINE_ENDS}])?$)`,
  '\\b': BOUNDARY,
  '\\B': `(?!${BOUNDARY})`,
};
const PIECE =
  /\\Q[^]*?(?:\\E|$)|\\[pP](?:\{\w+\}|\w)|\\u[\da-fA-F]{4}|\\[^]|\(\?<?[=!:]|\(\?<\w+>|\{\d+(?:,\d*)?\}|&&|[^]/gu;

function escaped(piece: string, inClass: boolean): string | undefined {
  const set = (members: string): string => (inClass ? members : `[${members}]`);
  const literally = (text: string): string =>
    inClass ? escapeRegExp(text).replaceAll('-', '\\-') : escapeRegExp(text);
  const [, letter = '', name = ''] = /^\\(.)\{?(\w*)/su.exec(piece) ?? [];
  if (letter === 'Q') return literally(piece.slice(2).replace(/\\E$/, ''));
  if (letter === 'u') return literally(String.fromCharCode(Number.parseInt(name, 16)));
  if (letter === 's') return set(' \\t-\\r');
  if (letter === 'S') return inClass ? piece : '[^ \\t-\\r]';
  if (letter === 'p' || letter === 'P') {
    const members = CLASSES[name];
    if (!members) return /^[A-Z][a-z]?$/.test(name) ? `\\${letter}{${name}}` : undefined;
    return letter === 'p' ? set(members) : inClass ? undefined : `[^${members}]`;
  }
  if (!/[a-z\d]/i.test(letter)) return literally(letter);
  return 'dDwWbBtnrfx123456789'.includes(letter) ? piece : undefined;
}

export function javaPattern(source: string): Pattern {
  const refuse = (why: string): SluiceError =>
    new SluiceError('unsupported', `The regular expression ${quoted(source)} ${why}.`);
  const [prefix = '', flags = ''] = /^\(\?([is]+)\)/.exec(source) ?? [];
  let [js, re2, inClass, hasEnd] = ['', '', false, false];
  for (const [piece] of source.slice(prefix.length).matchAll(PIECE)) {
    let same: string | undefined = piece;
    if (piece === '\\A' || piece === '\\z') same = piece === '\\A' ? '^' : '$';
    else if (piece.startsWith('\\')) same = escaped(piece, inClass);
    else if (inClass && (piece === '[' || piece === '&&')) same = undefined;
    else if (piece === '[' || (piece === ']' && inClass)) inClass = !inClass;
    else if (!inClass && (piece === ']' || piece === '}')) same = `\\${piece}`;
    else if (!inClass && piece === '.' && !flags.includes('s')) same = `[^${LINE_ENDS}]`;
    if (same === undefined)
      throw refuse(`uses ${piece}, which Sluice’s HiveQL does not support there`);
    hasEnd ||= piece === '$' && !inClass;
    js += (inClass ? undefined : RESPELLED[piece]) ?? same;
    re2 += same;
  }
  try {
    const groups = (new RegExp(`${js}|`, 'u').exec('')?.length ?? 1) - 1;
    const needsBacktracking = /\(\?<?[=!]|\\[1-9]|\{\d{4}/.test(re2);
    return {
      js: new RegExp(js, `gu${flags}`),
      re2: needsBacktracking ? undefined : prefix + re2,
      hasEnd,
      hasBoundary: js.includes(BOUNDARY),
      groups,
    };
  } catch {
    throw refuse('is not valid, or uses something that Sluice’s HiveQL does not support');
  }
}

/** The pieces of a Java replacement: text, and the numbers of groups. */
export function replacementPieces(replacement: string): (string | number)[] {
  return Array.from(replacement.matchAll(/\\([^])|\$(\d)|[^]/gu), ([whole, literal, group]) =>
    group ? Number(group) : (literal ?? whole),
  );
}
