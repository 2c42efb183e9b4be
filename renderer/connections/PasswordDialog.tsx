import { useState, type ReactNode } from 'react';
import { sameName } from '../../operators/core/columns';
import { placeOf, type Connection } from '../../operators/core/connection';
import { cancelled, type Problem } from '../../operators/core/problem';
import { quoted } from '../../operators/core/wording';
import { call, desktop } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/dialogs';
import { showOverlay } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';

/** Whether to keep a password, or word that there is nowhere safe to keep it. */
export function KeepPassword(props: {
  value: boolean;
  onValue: (value: boolean) => void;
}): ReactNode {
  const hasKeychain = useAnswer('keychain', () => desktop('desktop.hasKeychain', {})).value;
  if (!hasKeychain)
    return (
      <p className="faint">
        There is no keychain here, so the password is kept until Sluice quits.
      </p>
    );
  return (
    <label className="row">
      <input
        type="checkbox"
        checked={props.value}
        onChange={({ target }) => props.onValue(target.checked)}
      />
      Keep the password in the system’s keychain
    </label>
  );
}

interface Answer {
  password: string;
  lasting: boolean;
}

function PasswordDialog(props: {
  connection: Connection;
  problem: Problem;
  onClose: (answer?: Answer) => void;
}): ReactNode {
  const { connection, problem, onClose } = props;
  const [lasting, setLasting] = useState(true);
  return (
    <Dialog title={`Sign in to ${quoted(connection.name)}`} onClose={onClose}>
      <form action={(form) => onClose({ password: form.get('password') as string, lasting })}>
        {problem.code === 'sign-in-failed' && <ProblemView problem={problem} />}
        <p className="soft">
          The password goes to <strong className="selectable">{placeOf(connection)}</strong>.
        </p>
        <input
          className="input"
          type="password"
          name="password"
          aria-label="Password"
          placeholder="Password"
        />
        <KeepPassword value={lasting} onValue={setLasting} />
        <div className="row actions">
          <Button onClick={() => onClose()}>Cancel</Button>
          <Button look="primary" type="submit">
            Sign in
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export async function askForPassword(name: string, problem: Problem): Promise<void> {
  const connection = (await call('connection.list', {})).find((each) => sameName(each.name, name));
  const answer =
    connection &&
    (await showOverlay<Answer>((close) => (
      <PasswordDialog connection={connection} problem={problem} onClose={close} />
    )));
  if (!answer) throw cancelled();
  await call('connection.save', { connection, replacing: name, ...answer });
}
