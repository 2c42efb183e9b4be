import { SluiceError } from '../../../operators/core/problem';
import { statementsAt, type Statement } from '../../../operators/core/tokens';
import { WORD } from '../../../operators/core/command-words';

const PIECE = new RegExp(String.raw`(?<skipped>#.*|\\[ \t]*\r?\n)|(?<end>\n)|${WORD}`, 'g');
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|['"]/g;
/** An unquoted path on a Windows drive, whose backslashes are no escapes. */
const WINDOWS_PATH = /^([^'"\\]*[=:])?[a-z]:\\[^'"]*$/i;

/** A command ends with its line, unless that ends in a backslash or the next begins with a flag. */
export function splitCommands(script: string): Statement[] {
  const spans: { start: number; end: number }[] = [];
  let isOpen = false;
  for (const { 0: text, index: start, groups } of script.matchAll(PIECE)) {
    if (groups?.end) isOpen = false;
    if (groups?.end ?? groups?.skipped) continue;
    const last = spans.at(-1);
    if (last && (isOpen || /^[-–—]/.test(text))) last.end = start + text.length;
    else spans.push({ start, end: start + text.length });
    isOpen = true;
  }
  return statementsAt(script, spans);
}

/** A command's words as a shell would pass them, but with no variable or pattern expanded. */
export function wordsOf(command: string): string[] {
  const pieces = [...command.matchAll(PIECE)].filter(
    ({ groups }) => !(groups?.end ?? groups?.skipped),
  );
  return pieces.map(({ 0: word, index }) => {
    if (/^[“‘]/.test(word) || WINDOWS_PATH.test(word)) return word;
    return word.replace(
      QUOTED,
      (_, single?: string, double?: string, escaped?: string, at = 0): string => {
        const plain = single ?? escaped ?? double?.replace(/\\(?:\r?\n|([$`"\\]))/g, '$1');
        if (plain !== undefined) return plain;
        const start = index + Number(at);
        throw new SluiceError('usage', 'This quote is never closed.', {
          span: { start, end: start + 1 },
        });
      },
    );
  });
}
