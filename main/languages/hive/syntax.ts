import { SluiceError, type Span } from '../../../operators/core/problem';
import { unquoted } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';

const KNOWN_ESCAPES: Record<string, string> = {
  '0': '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\u001A',
  '%': '\\%',
  _: '\\_',
};

/** A part of a parsed statement: a rule of the grammar, or a token, whose rule is empty. */
export class Syntax implements Span {
  constructor(
    readonly rule: string,
    readonly start: number,
    readonly end: number,
    readonly children: Syntax[],
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** Its tokens in capitals, with one space between: `LEFT OUTER JOIN`. */
  get words(): string {
    return this.rule
      ? this.children.map((child) => child.words).join(' ')
      : this.text.toUpperCase();
  }

  /** The children that are not tokens. */
  get parts(): Syntax[] {
    return this.children.filter((child) => child.rule);
  }

  /** The string tokens directly under it, unescaped. */
  get strings(): string[] {
    return this.children
      .filter((child) => !child.rule && /^['"]/.test(child.text))
      .map((child) => unescapeString(child.text));
  }

  /** The identifiers under it, without their backticks. */
  get names(): string[] {
    if (this.rule !== 'id_') return this.parts.flatMap((part) => part.names);
    return [this.text.startsWith('`') ? unquoted(this.text) : this.text];
  }

  get name(): string {
    return this.names.join('.');
  }

  all(rule: string): Syntax[] {
    return this.children.filter((child) => child.rule === rule);
  }

  optional(rule: string): Syntax | undefined {
    return this.children.find((child) => child.rule === rule);
  }

  one(rule: string): Syntax {
    return this.optional(rule) ?? this.refuse();
  }

  part(index: number): Syntax {
    return this.parts.at(index) ?? this.refuse();
  }

  /** Every node of a rule at any depth, without looking inside those found. */
  deep(rule: string): Syntax[] {
    return this.children.flatMap((child) => (child.rule === rule ? [child] : child.deep(rule)));
  }

  has(word: string): boolean {
    return this.children.some((child) => !child.rule && child.words === word);
  }

  /** Refuses any part that is not of these rules, so that no clause is passed over in silence. */
  allowing(...rules: string[]): this {
    this.parts.find((part) => !rules.includes(part.rule))?.refuse();
    return this;
  }

  fail(message: string, hint?: string, code = 'bad-query'): never {
    throw new SluiceError(code, message, { hint, span: { start: this.start, end: this.end } });
  }

  refuse(what = quoted(this.text.replace(/\s+/g, ' ')), hint?: string): never {
    return this.fail(`Sluice’s HiveQL does not support ${what}.`, hint, 'unsupported');
  }
}

/** The value of a quoted string, by Hive's rules: an unknown escape is the character itself. */
function unescapeString(token: string): string {
  return token.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|[01][0-7]{2}|[^])/g, (_, escape: string) => {
    if (escape.length === 1) return KNOWN_ESCAPES[escape] ?? escape;
    return String.fromCharCode(
      escape.startsWith('u') ? Number.parseInt(escape.slice(1), 16) : Number.parseInt(escape, 8),
    );
  });
}

/** A string as HiveQL writes it. */
export function hiveString(text: string): string {
  const octal = (character: string): string =>
    `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const named: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\t': '\\t', '\n': '\\n' };
  return `'${text.replace(/['\\]|[^ -\u{10FFFF}]/gu, (character) => named[character] ?? octal(character))}'`;
}
