import {
  problemOf,
  SluiceError,
  withHint,
  type Problem,
  type Span,
} from '../../../operators/core/problem';
import type { Statement } from '../../../operators/core/tokens';
import type { ScriptReport, StatementOutcome } from '../../contract/tables';
import type { Results } from '../results/results';

/** A script keeps the rows of its last queries only, so that a long one cannot fill the memory. */
const MOST_RESULTS = 20;

export type Outcome = Omit<StatementOutcome, 'span' | 'milliseconds'>;

/** Moves a problem's span from its statement to the script. Without one, it gets the statement's. */
function placed(problem: Problem, statement: Span): Problem {
  const shift = (offset: number): number => Math.min(statement.start + offset, statement.end);
  if (!problem.span) return { ...problem, span: { start: statement.start, end: statement.end } };
  const start = Math.min(shift(problem.span.start), statement.end - 1);
  return { ...problem, span: { start, end: Math.max(start + 1, shift(problem.span.end)) } };
}

/** What a script says once the transaction that it left open has been rolled back. */
export function rolledBack(problem: Problem | undefined, openedBy: Span | undefined): Problem {
  if (problem) return withHint(problem, 'The transaction was rolled back.');
  const unended = new SluiceError(
    'open-transaction',
    'This transaction was not ended, so it was rolled back.',
    { hint: 'Run BEGIN and its COMMIT together.' },
  );
  return openedBy ? placed(unended.problem, openedBy) : unended.problem;
}

/** Runs a script's statements in order, up to the first that fails. */
export async function runStatements(
  results: Results,
  statements: Statement[],
  run: (statement: Statement) => Promise<Outcome>,
): Promise<ScriptReport> {
  const outcomes: StatementOutcome[] = [];
  const withRows: StatementOutcome[] = [];
  for (const statement of statements) {
    const start = performance.now();
    try {
      const outcome = {
        ...(await run(statement)),
        span: { start: statement.start, end: statement.end },
        milliseconds: performance.now() - start,
      };
      outcomes.push(outcome);
      if (outcome.handle) withRows.push(outcome);
    } catch (error) {
      return { outcomes, problem: placed(problemOf(error), statement) };
    }
    for (const old of withRows.splice(0, Math.max(0, withRows.length - MOST_RESULTS))) {
      results.release(old.handle?.id ?? '');
      delete old.handle;
    }
  }
  return { outcomes };
}
