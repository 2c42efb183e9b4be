import vm from 'node:vm';
import { DuckDBScalarFunction, VARCHAR, type DuckDBConnection } from '@duckdb/node-api';
import { messageOf } from '../../../../operators/core/problem';
import { javaPattern, replacementPieces } from './java-pattern';

/** `(operation, text, pattern, argument)`, for what RE2 cannot do. Lists come back as JSON. */
export const REGEX_FUNCTION = 'sluice_java_regex';
export type Operation = 'test' | 'extract' | 'extract-all' | 'replace' | 'split';

/** A pattern that backtracks can take years, on the thread that serves every other job. */
const LONGEST_BATCH_MS = 2000;
const TOO_SLOW = 'A regular expression took too long. Simplify its nested repetitions.';
/** DuckDB tries a failed call again while it plans, and each try would wait in full. */
let lastTooSlow = '';
let timer: vm.Context | undefined;

function split(text: string, matches: RegExpExecArray[], limit: number): string[] {
  const cuts = matches
    .filter(({ 0: found, index }) => found !== '' || (index > 0 && index < text.length))
    .slice(0, limit > 0 ? limit - 1 : undefined);
  const starts = [0, ...cuts.map(({ 0: found, index }) => index + found.length)];
  return starts.map((start, at) => text.slice(start, cuts[at]?.index));
}

function apply(operation: Operation, text: string, pattern: RegExp, argument: string): string {
  const matches = [...text.matchAll(pattern)];
  const group = (match: RegExpExecArray, index = Number(argument)): string => {
    if (index >= match.length) throw new Error(`The regular expression has no group ${index}.`);
    return match[index] ?? '';
  };
  if (operation === 'test') return String(matches.length > 0);
  if (operation === 'extract') return matches[0] ? group(matches[0]) : '';
  if (operation === 'extract-all') return JSON.stringify(matches.map((match) => group(match)));
  if (operation === 'split') return JSON.stringify(split(text, matches, Number(argument)));
  let [result, at] = ['', 0];
  for (const match of matches) {
    result +=
      text.slice(at, match.index) +
      replacementPieces(argument)
        .map((piece) => (typeof piece === 'number' ? group(match, piece) : piece))
        .join('');
    at = match.index + match[0].length;
  }
  return result + text.slice(at);
}

/** Registers it for every connection of the database, since a stored view may call it. */
export function registerRegexFunction(connection: DuckDBConnection): void {
  const definition = DuckDBScalarFunction.create({
    name: REGEX_FUNCTION,
    parameterTypes: [VARCHAR, VARCHAR, VARCHAR, VARCHAR],
    returnType: VARCHAR,
    mainFunction: (info, input, output) => {
      const patterns = new Map<string, RegExp>();
      const rows = input.getRows();
      if (lastTooSlow && lastTooSlow === JSON.stringify(rows)) return info.setError(TOO_SLOW);
      const work = (): void =>
        rows.forEach((row, at) => {
          if (row.includes(null)) return output.setItem(at, null);
          const [operation, text, source, argument] = row as [Operation, string, string, string];
          const pattern = patterns.get(source) ?? javaPattern(source).js;
          patterns.set(source, pattern);
          output.setItem(at, apply(operation, text, pattern, argument));
        });
      try {
        // Not a sandbox: only a script's time limit can stop a regular expression.
        vm.runInContext('work()', Object.assign((timer ??= vm.createContext()), { work }), {
          timeout: LONGEST_BATCH_MS,
        });
        output.flush();
      } catch (error) {
        const message = messageOf(error);
        if (message.includes('timed out')) lastTooSlow = JSON.stringify(rows);
        info.setError(message.includes('timed out') ? TOO_SLOW : message);
      }
    },
  });
  connection.registerScalarFunction(definition);
}
