import { sameName } from '../../../operators/core/columns';
import { SluiceError } from '../../../operators/core/problem';
import type { Operator, Process } from '../../../operators/core/process';
import { NEEDS_SIGN_IN, withSignIn } from '../../connections/sign-in';
import { call } from '../../engine/client';
import { connectionOf } from './nests';

/**
 * Asks for each password that the workflow's mail lacks. That cannot wait for the step to fail,
 * since the steps before it would then have to run twice.
 */
export async function signInForMail(process: Process, steps: Operator[]): Promise<void> {
  const names = steps.flatMap((step) => connectionOf(process, [step]) ?? []);
  if (names.length === 0) return;
  for (const address of await call('connection.list', {})) {
    const { name, user } = address;
    if (!user || !names.some((each) => sameName(each, name))) continue;
    if (await call('connection.hasPassword', { connection: name })) continue;
    await withSignIn(name, async () => {
      const { problem } = await call('connection.test', { address });
      // Any other fault is the step's to meet, with its retries and its error wire.
      if (problem && NEEDS_SIGN_IN.test(problem.code)) throw SluiceError.from(problem);
    });
  }
}
