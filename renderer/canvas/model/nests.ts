import { shown } from '../../../operators/core/caption';
import { fillText } from '../../../operators/core/parameters';
import { problemOf } from '../../../operators/core/problem';
import type { Operator, Process } from '../../../operators/core/process';
import { isStream } from '../../../operators/stream';
import { NEEDS_SIGN_IN, withSignIn } from '../../connections/sign-in';
import { findOperator } from './edits';

/** The connection that the innermost of these Nests runs on, if any has one. */
export function connectionOf(
  process: Process,
  nests: readonly Pick<Operator, 'settings'>[],
): string | undefined {
  const written = nests.map(({ settings }) => shown(settings.connection)).findLast(Boolean);
  try {
    return written && (fillText(written, process.parameters) || undefined);
  } catch {
    // The check reports a parameter that does not exist.
    return undefined;
  }
}

/** Does something with a process. If a Nest's connection needs trust or a password, asks, and tries again. */
export function signingIn<T>(process: Process, work: () => Promise<T>, asked?: string): Promise<T> {
  return work().catch((error: unknown) => {
    const { code, operator, setting } = problemOf(error);
    // A stream or a shell step asks before anything is read or written, so the run can start again.
    const hasNotBegun = isStream(process) || String(setting) === 'language';
    if (code === 'untrusted' && hasNotBegun && asked === undefined)
      return withSignIn('', () => signingIn(process, work, ''));
    const mayHelp = NEEDS_SIGN_IN.test(code) && String(setting) === 'connection';
    const nest = mayHelp ? findOperator(process, operator) : undefined;
    const connection = nest && connectionOf(process, [nest]);
    if (!connection || connection === asked) throw error;
    return withSignIn(connection, () => signingIn(process, work, connection));
  });
}
