import { parse, type Program, type Token } from 'acorn';
import { escapeRegExp } from '../../../operators/core/patterns';
import { SluiceError, type Span } from '../../../operators/core/problem';

export interface Statement extends Span {
  code: string;
  isFunction: boolean;
  /** A declaration or an assignment, whose value is not worth showing. */
  isQuiet: boolean;
}

const COMMAND = /(use|show)[ \t]+([^\s;()=]+)/y;
const MOST_COMMANDS = 2000;

export function syntaxError(error: unknown, text: string): SluiceError {
  const { message, pos = 0 } = error as Error & { pos?: number };
  const start = Math.max(0, Math.min(pos, text.trimEnd().length - 1));
  const hint = /[“”‘’]/.test(text.charAt(pos))
    ? 'Use straight quotes: " or \'.'
    : pos >= text.trimEnd().length
      ? 'A bracket or brace may be left open.'
      : undefined;
  return new SluiceError('syntax', `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, '')}`, {
    span: { start, end: start + 1 },
    hint,
  });
}

const overwrite = (text: string, { start, end }: Span, word: string): string =>
  text.slice(0, start) + word.padEnd(end - start) + text.slice(end);

/** mongosh lets a name be declared again, as a pasted tutorial often does. `var` allows that. */
function allowRedeclaring(text: string, message: string, position: number): string {
  const name = /^Identifier '([\w$]+)' has already/.exec(message)?.[1];
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', position) + 1))?.[0];
  if (!name) return text;
  const declarations = new RegExp(
    `(?<=^${indent})(let|const)(?=\\s+${escapeRegExp(name)}\\s*=)`,
    'gm',
  );
  return text.replace(declarations, (word) => 'var'.padEnd(word.length));
}

/**
 * A script's statements. `use` and `show` are not JavaScript, so each is found where the parser
 * stops, which leaves such words inside strings and comments alone.
 */
export function splitScript(script: string): Statement[] {
  const commands = new Map<number, Statement>();
  let text = script.replace(/^#!/, '//');
  let program: Program | undefined;
  let waits: Token[] = [];
  while (!program) {
    waits = [];
    const onToken = (token: Token): unknown =>
      token.end - token.start === 5 &&
      /^(await|async)\s+[\w$([]/.test(text.slice(token.start, token.end + 40)) &&
      waits.push(token);
    try {
      program = parse(text, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, onToken });
    } catch (error) {
      const { pos = 0, message } = error as Error & { pos?: number };
      const loosened = allowRedeclaring(text, message, pos);
      const start = (COMMAND.lastIndex = text
        .slice(0, pos)
        .trimEnd()
        .search(/(use|show)$/));
      const [all, verb, argument] = (start >= 0 && COMMAND.exec(text)) || [];
      if (loosened !== text) text = loosened;
      else if (!all || commands.size >= MOST_COMMANDS) throw syntaxError(error, script);
      else {
        const span = { start, end: start + all.length };
        commands.set(start, {
          ...span,
          code: `${verb}(${JSON.stringify(argument?.replace(/^["']|["']$/g, ''))})`,
          isFunction: false,
          isQuiet: false,
        });
        text = overwrite(text, span, '0;');
      }
    }
  }
  // Every call here returns at once, so there is nothing to wait for.
  for (const token of waits) text = overwrite(text, token, '');
  return program.body
    .filter(({ type }) => type !== 'EmptyStatement')
    .map((node) => {
      const { start, end, type } = node;
      let code = text.slice(start, end);
      if (node.type === 'VariableDeclaration') code = code.replace(/^(let|const)/, 'var');
      if (node.type === 'ClassDeclaration') code = `var ${node.id.name} = ${code}`;
      const isQuiet =
        node.type !== 'ExpressionStatement' || /^(Assignment|Update)/.test(node.expression.type);
      return (
        commands.get(start) ?? {
          start,
          end,
          code,
          isFunction: type === 'FunctionDeclaration',
          isQuiet,
        }
      );
    });
}
