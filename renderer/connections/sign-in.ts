import { problemOf } from '../../operators/core/problem';
import { askForTrust } from '../hand-outs/trust';

/** The problems that `withSignIn` can mend. */
export const NEEDS_SIGN_IN = /^(untrusted|password-needed|sign-in-failed)$/;

/** Does something on a connection. If that needs the user's trust or a password, asks, and tries again. */
export async function withSignIn<T>(connection: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const problem = problemOf(error);
    if (problem.code === 'untrusted') {
      if (!(await askForTrust())) throw error;
    } else if (problem.code === 'password-needed' || problem.code === 'sign-in-failed') {
      await (await import('./PasswordDialog')).askForPassword(connection, problem);
    } else throw error;
    return withSignIn(connection, work);
  }
}
