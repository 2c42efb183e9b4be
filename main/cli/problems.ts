import type { Problem } from '../../operators/core/problem';
import { withoutPasswords } from '../../operators/core/redaction';
import { lineAndColumn } from '../../operators/core/wording';
import { printable } from './output';

/** A failure that has been worded for the terminal already. */
export class Reported extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

export function usageError(message: string): Reported {
  return new Reported(`error: ${message}`, 2);
}

export function describeProblem({ severity, message, hint }: Problem, place?: string): string {
  const label = severity === 'notice' ? '' : `${severity}: `;
  const advice = hint?.split('\n').map((line) => `  ${printable(line)}`) ?? [];
  return [`${label}${place ? `${printable(place)}: ` : ''}${printable(message)}`, ...advice].join(
    '\n',
  );
}

/** A problem in a script, with its line and a mark under the place, unless that line holds a password. */
export function describeInScript(problem: Problem, script: string, source: string): string {
  if (!problem.span) return describeProblem(problem, source);
  const { start, end } = problem.span;
  const { line, column } = lineAndColumn(script, start);
  const written = script.split(/\r\n?|\n/)[line - 1] ?? '';
  const heading = describeProblem(problem, `${source}, line ${line}, column ${column}`);
  if (!withoutPasswords(script).includes(written)) return heading;
  const text = written.replaceAll('\t', ' ');
  const from = Math.max(0, column - 60);
  const shown = printable(text.slice(from, from + 120));
  const mark = '^'.repeat(Math.max(1, Math.min(end - start, shown.length - (column - 1 - from))));
  return `${heading}\n\n  ${shown}\n  ${' '.repeat(column - 1 - from)}${mark}`;
}
