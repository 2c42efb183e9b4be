import { commandText } from '../../operators/core/command-words';
import { isCancelled, notice, problemOf, SluiceError } from '../../operators/core/problem';
import { editConnection } from '../connections/connections';
import { withSignIn } from '../connections/sign-in';
import { call } from '../engine/client';
import { openTab } from '../shell/layout';
import { showConsole } from '../sql/consoles';
import { askName } from '../ui/dialogs';
import { showOverlay, toast } from '../ui/overlay-store';
import { localName, NEW_PLAN, type TransferPlan } from './transfer-plan';
import { TransferDialog, type Ending } from './TransferDialog';

const openConsole = (words: string[], title: string): Promise<void> =>
  showConsole(commandText(words), title, 'sqoop');

/** Gives the plan to go on with, unless the dialog is done. */
async function follow(ending: Ending): Promise<TransferPlan | undefined> {
  const { plan } = ending;
  const { connection } = plan;
  switch (ending.step) {
    case 'connect': {
      const name = await editConnection();
      return name === undefined
        ? plan
        : { ...NEW_PLAN, direction: plan.direction, connection: name };
    }
    case 'sign-in':
      await withSignIn(connection, () => call('connection.tables', { connection }));
      return plan;
    case 'console':
      await openConsole(ending.words, localName(plan));
      return undefined;
    case 'job': {
      const name = await askName('Save as a job', localName(plan), 'Save');
      if (name === undefined) return plan;
      const { problem } = await call('sqoop.command', {
        words: ['job', '--create', name, '--', ...ending.words],
      });
      if (problem) throw SluiceError.from(problem);
      await openConsole(['job', '--exec', name], name);
      return undefined;
    }
    case 'done': {
      const { summary, notices = [] } = ending.outcome;
      if (plan.direction === 'import' && plan.into === 'table')
        openTab({ kind: 'table', name: localName(plan) });
      toast(
        notice('transferred', summary, { hint: notices.map(({ message }) => message).join('\n') }),
      );
      return undefined;
    }
  }
}

export async function openTransfer(plan = NEW_PLAN): Promise<void> {
  const ending = await showOverlay<Ending>((close) => (
    <TransferDialog key={crypto.randomUUID()} initial={plan} onClose={close} />
  ));
  const next =
    ending &&
    (await follow(ending).catch((error: unknown) => {
      if (!isCancelled(error)) toast(problemOf(error));
      return ending.plan;
    }));
  if (next) await openTransfer(next);
}
