/** Where a setting sits in an operator: `['keys', 0, 'left']`. */
export type SettingPath = (string | number)[];

/** A range of characters in a script or an expression. */
export interface Span {
  start: number;
  end: number;
}

/** A one-click repair, applied to the operator that has the problem. */
export type Fix = { label: string } & (
  | { kind: 'set'; setting: SettingPath; value: unknown }
  | { kind: 'connect'; from: string; input: string }
  | { kind: 'insert'; input: string; type: string; settings: Record<string, unknown> }
);

/** The one shape of every failure and notice, in the window and on the command line. */
export interface Problem {
  code: string;
  severity: 'error' | 'warning' | 'notice';
  /** What went wrong, as a sentence a student can act on. */
  message: string;
  /** What to try. */
  hint?: string;
  operator?: string;
  setting?: SettingPath;
  span?: Span;
  fixes?: Fix[];
}

export type ProblemDetails = Omit<Problem, 'code' | 'severity' | 'message'>;

export class SluiceError extends Error {
  readonly problem: Problem;

  constructor(code: string, message: string, details: ProblemDetails = {}, cause?: unknown) {
    super(message, { cause });
    this.name = 'SluiceError';
    this.problem = { ...details, code, message, severity: 'error' };
  }

  static from({ code, message, ...details }: Problem, cause?: unknown): SluiceError {
    return new SluiceError(code, message, details, cause);
  }
}

export function notice(code: string, message: string, details: ProblemDetails = {}): Problem {
  return { ...details, code, message, severity: 'notice' };
}

export function warning(code: string, message: string, details: ProblemDetails = {}): Problem {
  return { ...details, code, message, severity: 'warning' };
}

export function cancelled(): SluiceError {
  return new SluiceError('cancelled', 'Cancelled.');
}

/** Words a lack of disk or of stack, which any library may report from anywhere. */
export function shortage(message: string, cause?: unknown): SluiceError | undefined {
  if (/no space left on device|not enough space on the disk|disk quota exceeded/i.test(message)) {
    const hint = 'What was stored before is whole. Make room, and try again.';
    return new SluiceError('disk-full', 'The disk is full.', { hint }, cause);
  }
  if (message.startsWith('Maximum call stack size'))
    return new SluiceError(
      'too-deep',
      'This is nested too deeply, or is too long a chain.',
      {},
      cause,
    );
  return undefined;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function problemOf(error: unknown): Problem {
  if (error instanceof SluiceError) return error.problem;
  const message = messageOf(error);
  return shortage(message)?.problem ?? { code: 'unexpected', severity: 'error', message };
}

export function isCancelled(error: unknown): boolean {
  return problemOf(error).code === 'cancelled';
}

/** The problem with one more line of advice, if there is any. */
export function withHint(problem: Problem, hint: string | undefined): Problem {
  return hint ? { ...problem, hint: problem.hint ? `${problem.hint}\n${hint}` : hint } : problem;
}

/** Adds what the caller knows about where an error arose, keeping anything already stated. */
export function located(error: unknown, details: ProblemDetails): SluiceError {
  return SluiceError.from({ ...details, ...problemOf(error) }, error);
}

/** `located`, as a handler for `catch`. */
export function locating(details: ProblemDetails): (error: unknown) => never {
  return (error) => {
    throw located(error, details);
  };
}

/** For an error whose span lies in text that the user did not write. */
export function withoutSpan(error: unknown, details: ProblemDetails = {}): SluiceError {
  return SluiceError.from({ ...problemOf(error), span: undefined, ...details }, error);
}
