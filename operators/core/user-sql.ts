import { bindSql } from './parameters';
import { SluiceError, type Span } from './problem';
import type { Parameter } from './process';
import { codeTokens, splitStatements, tokenize, type Token } from './tokens';
import { quoted } from './wording';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

function malformed(message: string, { start, end }: Span): SluiceError {
  return new SluiceError('syntax', message, { span: { start, end } });
}

function isUnclosed({ kind, text }: Token): boolean {
  const quote = text[0];
  if (kind === 'comment') return text.startsWith('/*') && !text.endsWith('*/');
  return (quote === "'" || quote === '"') && text.split(quote).length % 2 === 0;
}

/** Text that passes cannot reach out of the brackets that an operator puts around it. */
function checkEnclosed(sql: string, isExpression: boolean): void {
  const unclosed = tokenize(sql).find(isUnclosed);
  if (unclosed) throw malformed('This quote or comment is never closed.', unclosed);
  const open: Token[] = [];
  for (const token of codeTokens(sql).filter(({ kind }) => kind === 'symbol')) {
    if (token.text in CLOSERS) open.push(token);
    else if (')]}'.includes(token.text) && CLOSERS[open.pop()?.text ?? ''] !== token.text) {
      throw malformed(`This ${token.text} closes nothing.`, token);
    } else if (isExpression && (token.text === ';' || (token.text === ',' && !open.length))) {
      throw malformed(`Write one expression, without this ${quoted(token.text)}.`, token);
    }
  }
  if (open[0]) throw malformed(`This ${open[0].text} is never closed.`, open[0]);
}

export function bindExpression(sql: string, parameters: readonly Parameter[]): string {
  checkEnclosed(sql, true);
  return bindSql(sql, parameters);
}

export function bindQuery(sql: string, parameters: readonly Parameter[]): string {
  checkEnclosed(sql, false);
  const [first, second] = splitStatements(sql);
  if (second) throw malformed('Write one query here. The SQL console runs whole scripts.', second);
  return bindSql(first?.text ?? '', parameters);
}
