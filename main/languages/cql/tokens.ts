import { SluiceError, type Span } from '../../../operators/core/problem';
import { unquoted } from '../../../operators/core/sql';
import { statementsAt, type Statement } from '../../../operators/core/tokens';
import { quoted } from '../../../operators/core/wording';

const KINDS = {
  // A prompt that was pasted with its statement is passed over like a comment.
  blank: String.raw`\s+|(?:--|//).*|/\*[^]*?\*/|cqlsh(?::\w+)?>|(?<=^\s*)\.\.\.(?= )`,
  string: String.raw`'(?:[^']|'')*'|\$\$[^]*?\$\$`,
  name: String.raw`"(?:[^"]|"")+"`,
  uuid: String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
  blob: String.raw`0x(?:[\da-f]{2})*\b`,
  number: String.raw`\d+(?:\.\d*)?(?:e[-+]?\d+)?`,
  word: String.raw`[a-z]\w*`,
  symbol: String.raw`[<>!]=|[^]`,
};
const TOKEN = new RegExp(
  Object.values(KINDS)
    .map((pattern) => `(${pattern})`)
    .join('|'),
  'gim',
);
const KIND_NAMES = Object.keys(KINDS) as Token['kind'][];

export interface Token extends Span {
  kind: keyof typeof KINDS;
  text: string;
}

function* tokensOf(source: string): Iterable<Token> {
  for (const match of source.matchAll(TOKEN)) {
    const kind = KIND_NAMES[match.slice(1).findIndex((group) => group !== undefined)] ?? 'symbol';
    const [text] = match;
    if (kind !== 'blank') yield { kind, text, start: match.index, end: match.index + text.length };
  }
}

/** A batch is one statement, whatever semicolons it holds. */
export function splitCql(script: string): Statement[] {
  const spans: Span[] = [];
  let current: Span | undefined;
  let [inBatch, previous] = [false, ''];
  for (const { text, start, end } of tokensOf(script)) {
    const word = text.toUpperCase();
    if (word === ';' && !inBatch) current = undefined;
    else if (current) current.end = end;
    else [current, inBatch] = [spans[spans.push({ start, end }) - 1], word === 'BEGIN'];
    if (previous === 'APPLY' && word === 'BATCH') inBatch = false;
    previous = word;
  }
  return statementsAt(script, spans);
}

export function fail(
  { start, end }: Span,
  message: string,
  hint?: string,
  code = 'bad-query',
): never {
  throw new SluiceError(code, message, { hint, span: { start, end } });
}

export function refuse(place: Span, what: string, hint?: string): never {
  return fail(place, `Sluice’s CQL does not support ${what}.`, hint, 'unsupported');
}

export interface Name extends Span {
  name: string;
}

/** A place among one statement's tokens. */
export class Cursor {
  private readonly tokens: Token[];
  private at = 0;

  constructor(private readonly source: string) {
    this.tokens = [...tokensOf(source)];
  }

  /** Past the end, an empty token. */
  peek(ahead = 0): Token {
    const end = this.source.length;
    return this.tokens[this.at + ahead] ?? { kind: 'blank', text: '', start: end - 1, end };
  }

  next(): Token {
    this.at++;
    return this.peek(-1);
  }

  /** Whether these keywords or symbols come next. */
  sees(words: string): boolean {
    return words.split(' ').every((word, ahead) => this.peek(ahead).text.toUpperCase() === word);
  }

  take(words: string): boolean {
    const isThere = this.sees(words);
    if (isThere) this.at += words.split(' ').length;
    return isThere;
  }

  need(words: string): void {
    if (!this.take(words)) this.unexpected(/^\w/.test(words) ? words : quoted(words));
  }

  unexpected(wanted: string): never {
    const token = this.peek();
    const found = token.text ? quoted(token.text.slice(0, 30)) : 'the end';
    const hint = /^['"]$/.test(token.text) ? 'This quote is never closed.' : undefined;
    return fail(token, `CQL expects ${wanted} here, not ${found}.`, hint, 'syntax');
  }

  /** As in Cassandra, a name without quotes is folded to lower case. */
  name(): Name {
    if (!['word', 'name'].includes(this.peek().kind)) this.unexpected('a name');
    const { kind, text, start, end } = this.next();
    const name = kind === 'word' ? text.toLowerCase() : unquoted(text);
    return { name, start, end };
  }

  several<T>(item: () => T, separator = ','): T[] {
    const items = [item()];
    while (this.take(separator)) items.push(item());
    return items;
  }

  bracketed<T>(item: () => T, open = '(', close = ')'): T[] {
    this.need(open);
    const items = this.sees(close) ? [] : this.several(item);
    this.need(close);
    return items;
  }

  /** From `first` to the token last taken. */
  since(first: Span): Span {
    return { start: first.start, end: this.peek(-1).end };
  }

  /** Refuses a clause that Cassandra has, so that it is not reported as a slip of the pen. */
  refuseAny(clauses: Record<string, string>): void {
    for (const [words, what] of Object.entries(clauses))
      if (this.sees(words)) refuse(this.peek(), what);
  }
}
