import type { Span } from '../../../../operators/core/problem';
import { quoted } from '../../../../operators/core/wording';
import type { BinaryOperator, Expression, ExpressionBody, Quantifier, Query } from '../ast';
import { syntaxError, unsupported } from '../errors';
import type { Value } from '../values';
import { atCommand } from './commands';
import type { Token } from './lexer';
import { conjunction, PatternParser } from './patterns';
import type { Tokens } from './tokens';

const CONSTANTS = new Map<string, Value>([
  ['TRUE', true],
  ['FALSE', false],
  ['NULL', null],
]);
const FLOAT_WORDS = ['NaN', 'Infinity'];
const COMPARISONS = ['=', '<>', '!=', '<', '>', '<=', '>='];
const PREDICATES = [['IN'], ['STARTS', 'WITH'], ['ENDS', 'WITH'], ['CONTAINS'], ['=~']];
const QUANTIFIERS = ['ALL', 'ANY', 'NONE', 'SINGLE'];
const SUBQUERIES = ['EXISTS', 'COUNT', 'COLLECT'];
/** Words that are far likelier to follow a missing expression than to be a variable. */
const CLAUSE_WORDS = new Set(['RETURN', 'WHERE', 'MATCH', 'WITH', 'CREATE', 'MERGE', 'UNWIND']);

function numberValue(token: Token, negative: boolean): bigint | number {
  const text = token.text.replace(/(?<=[\da-f])_(?=[\da-f])/gi, '');
  if (/^0\d+$/.test(text))
    throw syntaxError(
      'InvalidNumberLiteral',
      'An integer cannot start with 0.',
      token,
      'Put a code in quotes, or write an octal number as 0o17.',
    );
  if (/^(\d+|0x[\da-fA-F]+|0o[0-7]+)$/.test(text)) {
    const value = negative ? -BigInt(text) : BigInt(text);
    if (BigInt.asIntN(64, value) === value) return value;
    throw syntaxError('IntegerOverflow', 'This is too large for a 64-bit integer.', token);
  }
  if (!/^\d*\.?\d+(e[+-]?\d+)?$/i.test(text))
    throw syntaxError('InvalidNumberLiteral', `${quoted(token.text)} is not a number.`, token);
  if (!Number.isFinite(Number(text)))
    throw syntaxError('FloatingPointOverflow', 'This is too large for a float.', token);
  return negative ? -Number(text) : Number(text);
}

/** Recursive descent, with one method for each level of precedence, loosest first. */
export class ExpressionParser {
  readonly patterns: PatternParser;
  /** In a comprehension's condition, a bar after a label ends the condition. */
  private barEnds = false;

  constructor(
    private readonly tokens: Tokens,
    private readonly subquery: () => Query,
  ) {
    this.patterns = new PatternParser(tokens, () => this.expression());
  }

  expression(): Expression {
    return this.tokens.nested(() =>
      this.chain(['OR'], () =>
        this.chain(['XOR'], () => this.chain(['AND'], () => this.negation())),
      ),
    );
  }

  /** An atom with its lookups, which is also what SET assigns to. */
  postfix(): Expression {
    const { tokens } = this;
    const first = tokens.peek();
    let subject = this.atom();
    for (;;) {
      if (tokens.accept('.'))
        subject = this.made(first, {
          kind: 'property',
          subject,
          key: tokens.name('a property’s name'),
        });
      else if (tokens.accept('[')) subject = this.made(first, this.subscript(subject));
      else if (!atCommand(tokens) && tokens.accept(':'))
        subject = this.made(first, {
          kind: 'hasLabels',
          subject,
          labels: this.patterns.labels(!this.barEnds),
        });
      else return subject;
    }
  }

  private made(first: Span, body: ExpressionBody): Expression {
    return { ...body, ...this.tokens.spanFrom(first) };
  }

  private chain(operators: BinaryOperator[], operand: () => Expression): Expression {
    const first = this.tokens.peek();
    let left = operand();
    while (operators.includes(this.tokens.peek().key as BinaryOperator)) {
      const operator = this.tokens.next().key as BinaryOperator;
      left = this.made(first, { kind: 'binary', operator, left, right: operand() });
    }
    return left;
  }

  private negation(): Expression {
    const first = this.tokens.peek();
    if (!this.tokens.accept('NOT')) return this.comparison();
    return this.made(first, {
      kind: 'unary',
      operator: 'NOT',
      operand: this.tokens.nested(() => this.negation()),
    });
  }

  /** `a < b < c` means `a < b AND b < c`. */
  private comparison(): Expression {
    const links: Expression[] = [];
    let left = this.predicate();
    while (COMPARISONS.includes(this.tokens.peek().key)) {
      const operator = this.tokens.next().key.replace('!=', '<>') as BinaryOperator;
      const right = this.predicate();
      links.push(
        this.made(left, {
          kind: 'binary',
          operator,
          left: links.length > 0 ? structuredClone(left) : left,
          right,
        }),
      );
      left = right;
    }
    return conjunction(links) ?? left;
  }

  private predicate(): Expression {
    const { tokens } = this;
    const first = tokens.peek();
    let left = this.arithmetic();
    for (;;) {
      const words = PREDICATES.find((keys) => tokens.accept(...keys));
      if (words) {
        const operator = words.join(' ') as BinaryOperator;
        left = this.made(first, { kind: 'binary', operator, left, right: this.arithmetic() });
      } else if (tokens.accept('IS')) {
        const operator = tokens.accept('NOT') ? 'IS NOT NULL' : 'IS NULL';
        if (tokens.at(':') || tokens.at('TYPED'))
          throw unsupported('A type predicate', tokens.peek());
        tokens.expect('NULL');
        left = this.made(first, { kind: 'unary', operator, operand: left });
      } else return left;
    }
  }

  private arithmetic(): Expression {
    return this.chain(['+', '-', '||'], () =>
      this.chain(['*', '/', '%'], () => this.chain(['^'], () => this.signed())),
    );
  }

  private signed(): Expression {
    const { tokens } = this;
    const first = tokens.peek();
    if (!tokens.accept('-') && !tokens.accept('+')) return this.postfix();
    if (tokens.peek().kind === 'number')
      return this.made(first, {
        kind: 'literal',
        value: numberValue(tokens.next(), first.key === '-'),
      });
    return this.made(first, {
      kind: 'unary',
      operator: first.key as '-' | '+',
      operand: tokens.nested(() => this.signed()),
    });
  }

  private subscript(subject: Expression): ExpressionBody {
    const { tokens } = this;
    const from = tokens.at('..') ? undefined : this.expression();
    if (from && tokens.accept(']')) return { kind: 'index', subject, index: from };
    if (!tokens.accept('..')) throw tokens.unexpected('“]”');
    const to = tokens.at(']') ? undefined : this.expression();
    tokens.expect(']');
    return { kind: 'slice', subject, from, to };
  }

  private atom(): Expression {
    const { tokens } = this;
    const first = tokens.peek();
    if (tokens.at('(') && !this.patterns.atRelationship()) {
      tokens.next();
      const inner = this.withBar(false, () => this.expression());
      tokens.expect(')');
      return inner;
    }
    const body = this.symbolAtom() ?? this.wordAtom();
    if (body) return this.made(first, body);
    if (!tokens.atName() || CLAUSE_WORDS.has(first.key)) throw tokens.unexpected('an expression');
    const variable = tokens.variable();
    return tokens.at('{') ? this.made(first, this.mapProjection(variable)) : variable;
  }

  private symbolAtom(): ExpressionBody | undefined {
    const { tokens } = this;
    const { kind, key } = tokens.peek();
    if (kind === 'number') return { kind: 'literal', value: numberValue(tokens.next(), false) };
    if (kind === 'string') return { kind: 'literal', value: tokens.next().text };
    if (key === '(') return { kind: 'pattern', match: this.patterns.match('condition') };
    if (key === '[') return this.bracketed();
    if (tokens.accept('$'))
      return {
        kind: 'parameter',
        name: tokens.peek().kind === 'number' ? tokens.next().text : tokens.name(),
      };
    if (key !== '{') return undefined;
    const keys: string[] = [];
    const values = tokens.enclosed('{', '}', () => {
      keys.push(tokens.name('a property’s name'));
      tokens.expect(':');
      return this.expression();
    });
    return { kind: 'map', keys, values };
  }

  private wordAtom(): ExpressionBody | undefined {
    const { tokens } = this;
    const { key } = tokens.peek();
    if (CONSTANTS.has(key))
      return { kind: 'literal', value: CONSTANTS.get(tokens.next().key) ?? null };
    if (key && FLOAT_WORDS.includes(tokens.peek().text))
      return { kind: 'literal', value: Number(tokens.next().text) };
    if (tokens.accept('CASE')) return this.caseBody();
    if (tokens.accept('COUNT', '(', '*', ')'))
      return { kind: 'call', name: 'count(*)', args: [], distinct: false };
    if (SUBQUERIES.includes(key) && tokens.accept(key, '{')) {
      const query = this.withBar(false, this.subquery);
      tokens.expect('}');
      return { kind: 'subquery', form: key.toLowerCase() as 'exists', query };
    }
    if (QUANTIFIERS.includes(key) && tokens.accept(key, '('))
      return this.comprehension(')', key.toLowerCase() as Quantifier);
    if (tokens.accept('REDUCE', '(')) return this.reduce();
    if (tokens.at('SHORTESTPATH', '(') || tokens.at('ALLSHORTESTPATHS', '('))
      return this.shortestPath();
    let ahead = 0;
    while (tokens.atName(ahead) && tokens.peek(ahead + 1).key === '.') ahead += 2;
    return tokens.atName(ahead) && tokens.peek(ahead + 1).key === '(' && !CLAUSE_WORDS.has(key)
      ? this.call()
      : undefined;
  }

  private call(): ExpressionBody {
    const { tokens } = this;
    const name = tokens.dottedName().toLowerCase();
    let distinct = false;
    const args = tokens.enclosed('(', ')', () => {
      distinct ||= tokens.accept('DISTINCT');
      return this.expression();
    });
    return { kind: 'call', name, args, distinct };
  }

  /** As an expression, it is a comprehension of the paths found, or the first of them. */
  private shortestPath(): ExpressionBody {
    const match = this.patterns.match('condition');
    const { start, end } = match;
    const result: Expression = { kind: 'variable', name: ` path ${start}`, slot: -1, start, end };
    const paths: Expression = { kind: 'pattern', match, result, start, end };
    for (const path of match.paths) path.variable = { ...result };
    return match.paths[0]?.shortest === 'all'
      ? paths
      : { kind: 'call', name: 'head', args: [paths], distinct: false };
  }

  private withBar<Result>(ends: boolean, parse: () => Result): Result {
    const outer = this.barEnds;
    this.barEnds = ends;
    const result = parse();
    this.barEnds = outer;
    return result;
  }

  private bracketed(): ExpressionBody {
    const { tokens, patterns } = this;
    if (tokens.atName(1) && tokens.peek(2).key === 'IN' && !CONSTANTS.has(tokens.peek(1).key)) {
      tokens.next();
      return this.comprehension(']');
    }
    if (!patterns.atRelationship(tokens.atName(1) && tokens.peek(2).key === '=' ? 3 : 1))
      return { kind: 'list', items: tokens.enclosed('[', ']', () => this.expression()) };
    tokens.next();
    const match = this.withBar(true, () => patterns.match('comprehension'));
    tokens.expect('|');
    const result = this.expression();
    tokens.expect(']');
    return { kind: 'pattern', match, result };
  }

  private comprehension(close: string, quantifier?: Quantifier): ExpressionBody {
    const { tokens } = this;
    const item = tokens.variable();
    tokens.expect('IN');
    const list = this.expression();
    if (quantifier && !tokens.at('WHERE')) throw tokens.unexpected('“WHERE”');
    const where = tokens.accept('WHERE')
      ? this.withBar(!quantifier, () => this.expression())
      : undefined;
    const result = !quantifier && tokens.accept('|') ? this.expression() : undefined;
    tokens.expect(close);
    return { kind: 'comprehension', quantifier, item, list, where, result };
  }

  private reduce(): ExpressionBody {
    const { tokens } = this;
    const total = tokens.variable();
    tokens.expect('=');
    const initial = this.expression();
    tokens.expect(',');
    const item = tokens.variable();
    tokens.expect('IN');
    const list = this.expression();
    tokens.expect('|');
    const result = this.expression();
    tokens.expect(')');
    return { kind: 'reduce', total, initial, item, list, result };
  }

  private caseBody(): ExpressionBody {
    const { tokens } = this;
    const subject = tokens.at('WHEN') ? undefined : this.expression();
    const whens: Expression[] = [];
    const thens: Expression[] = [];
    do {
      tokens.expect('WHEN');
      whens.push(this.expression());
      tokens.expect('THEN');
      thens.push(this.expression());
    } while (tokens.at('WHEN'));
    const otherwise = tokens.accept('ELSE') ? this.expression() : undefined;
    tokens.expect('END');
    return { kind: 'case', subject, whens, thens, otherwise };
  }

  private mapProjection(subject: Expression): ExpressionBody {
    const { tokens } = this;
    const keys: string[] = [];
    const values: Expression[] = [];
    let all = false;
    tokens.enclosed('{', '}', () => {
      const first = tokens.peek();
      if (tokens.accept('.', '*')) all = true;
      else if (tokens.accept('.')) {
        const key = tokens.name('a property’s name');
        keys.push(key);
        values.push(this.made(first, { kind: 'property', subject: { ...subject }, key }));
      } else {
        const variable = tokens.variable();
        keys.push(variable.name);
        values.push(tokens.accept(':') ? this.expression() : variable);
      }
    });
    return { kind: 'mapProjection', subject, all, keys, values };
  }
}
