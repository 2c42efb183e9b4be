import type { Span } from '../../../../operators/core/problem';
import { quoted } from '../../../../operators/core/wording';
import { UNCHECKED, type Variable } from '../ast';
import { syntaxError, type QueryError } from '../errors';
import { tokenAt, type Token } from './lexer';

const DEEPEST_NESTING = 200;

/** One statement's tokens, read as they are asked for, so that a fault further on does not stop it. */
export class Tokens {
  private readonly read: Token[] = [];
  private position = 0;
  private depth = 0;

  constructor(
    readonly text: string,
    private readonly from: number,
  ) {}

  peek(ahead = 0): Token {
    while (this.read.length <= this.position + ahead)
      this.read.push(tokenAt(this.text, this.read.at(-1)?.end ?? this.from));
    return this.read[this.position + ahead] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.position++;
    return token;
  }

  /** Whether these keywords or symbols come next. */
  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  accept(...keys: string[]): boolean {
    const found = this.at(...keys);
    if (found) this.position += keys.length;
    return found;
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) throw this.unexpected(quoted(key));
  }

  atName(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === 'word' || kind === 'quotedName';
  }

  name(what = 'a name'): string {
    if (!this.atName()) throw this.unexpected(what);
    return this.next().text;
  }

  dottedName(): string {
    return this.separated(() => this.name(), '.').join('.');
  }

  variable(): Variable {
    const { start, end } = this.peek();
    return { kind: 'variable', name: this.name('a variable'), slot: UNCHECKED, start, end };
  }

  separated<Item>(item: () => Item, separator = ','): Item[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  /** Items between brackets, of which there may be none. */
  enclosed<Item>(open: string, close: string, item: () => Item): Item[] {
    this.expect(open);
    const items = this.at(close) ? [] : this.separated(item);
    if (!this.accept(close)) throw this.unexpected(`“,” or ${quoted(close)}`);
    return items;
  }

  /** How far ahead the token is that follows the bracket which opens `ahead` tokens on. */
  afterBracket(ahead: number): number {
    let depth = 0;
    let at = ahead;
    do {
      const { key, kind } = this.peek(at++);
      if (kind === 'end' || key === ';') break;
      if (key === '(' || key === '[' || key === '{') depth++;
      else if (key === ')' || key === ']' || key === '}') depth--;
    } while (depth > 0 && depth <= DEEPEST_NESTING);
    return at;
  }

  nested<Result>(parse: () => Result): Result {
    if (++this.depth > DEEPEST_NESTING)
      throw syntaxError(
        'TooDeep',
        `This is nested more than ${DEEPEST_NESTING} levels deep.`,
        this.peek(),
      );
    const result = parse();
    this.depth--;
    return result;
  }

  /** From `first` to the last token taken. */
  spanFrom(first: Span): Span {
    return { start: first.start, end: this.read[this.position - 1]?.end ?? first.end };
  }

  unexpected(expected: string, hint?: string): QueryError {
    const { kind, start, end } = this.peek();
    const found =
      kind === 'end'
        ? 'the text ends here'
        : `found “${this.text.slice(start, Math.min(end, start + 40))}”`;
    const place =
      kind === 'end' ? (this.read[this.position - 1] ?? { start, end }) : { start, end };
    return syntaxError('UnexpectedSyntax', `Expected ${expected}, but ${found}.`, place, hint);
  }
}
