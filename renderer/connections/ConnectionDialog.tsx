import { useState, type ReactNode } from 'react';
import { connectionSchema, hostOf, type Connection } from '../../operators/core/connection';
import { parseConnectionUrl } from '../../operators/core/connection-url';
import { notice, problemOf, SluiceError, type Problem } from '../../operators/core/problem';
import { listed } from '../../operators/core/wording';
import { call } from '../engine/client';
import { stemOf } from '../shell/table-actions';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/dialogs';
import { showOverlay } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';
import { ConnectionForm, Labelled, type Draft } from './ConnectionForm';
import { QuickTest } from './QuickTest';
import { KeepPassword } from './PasswordDialog';

/** The draft without what the form is hiding, and without the spaces that a paste brings. */
function connectionIn(draft: Draft): Connection {
  const { name, kind, tls, database, host, user } = draft;
  const server = {
    ...draft,
    host: host?.trim(),
    user: user?.trim(),
    caFile: tls === 'off' || tls === 'unverified' ? undefined : draft.caFile,
  };
  const checked = connectionSchema.safeParse({
    ...(kind === 'sqlite' ? { kind } : server),
    name: name?.trim() || 'Unnamed',
    database: database?.trim(),
  });
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  throw new SluiceError(
    'bad-connection',
    `Check the ${String(issue?.path[0])}: ${issue?.message}.`,
  );
}

function ConnectionDialog(props: {
  existing?: Connection;
  onClose: (name?: string) => void;
}): ReactNode {
  const { existing, onClose } = props;
  const [draft, setDraft] = useState<Draft>(existing ?? { kind: 'postgresql' });
  const [url, setUrl] = useState('');
  const [lasting, setLasting] = useState(true);
  const [test, setTest] = useState<{ id: string; address: Connection }>();
  const [problem, setProblem] = useState<Problem>();
  const { password } = draft;

  const showing = (work: () => unknown): void => {
    setProblem(undefined);
    setTest(undefined);
    (async () => work())().catch((error: unknown) => setProblem(problemOf(error)));
  };
  // The field is emptied, since a URL may show a password.
  const takeUrl = (text: string): void =>
    showing(() => {
      setUrl(text);
      if (text.trim() === '') return;
      const { address, ignored, ...secret } = parseConnectionUrl(text);
      const name = draft.name || stemOf(address.database ?? '') || hostOf(address);
      setDraft({ name, ...address, ...secret });
      setUrl('');
      if (ignored.length > 0)
        setProblem(notice('ignored', `Left out the options ${listed(ignored)}.`));
    });
  const save = async (): Promise<void> => {
    const connection = connectionIn(draft);
    await call('connection.save', { connection, replacing: existing?.name, password, lasting });
    onClose(connection.name);
  };

  return (
    <Dialog title={existing ? 'Edit the connection' : 'New connection'} onClose={onClose}>
      <form
        className="connection-dialog"
        onSubmit={(event) => {
          event.preventDefault();
          showing(save);
        }}
      >
        <div className="connection-form">
          <Labelled label="Paste a URL, or fill in the rest" wide>
            <input
              className="input"
              placeholder="jdbc:postgresql://host:5432/database"
              spellCheck={false}
              value={url}
              onChange={({ target }) => setUrl(target.value)}
              onBlur={() => url && takeUrl(url)}
              onKeyDown={(event) => {
                if (event.key !== 'Enter') return;
                event.preventDefault();
                takeUrl(url);
              }}
              onPaste={(event) => {
                event.preventDefault();
                takeUrl(event.clipboardData.getData('text'));
              }}
            />
          </Labelled>
          <ConnectionForm
            draft={draft}
            isSaved={!!existing}
            onChange={(change) => showing(() => setDraft({ ...draft, ...change }))}
          />
        </div>
        {password && <KeepPassword value={lasting} onValue={setLasting} />}
        {problem && (
          <div role="alert">
            <ProblemView problem={problem} />
          </div>
        )}
        {test && <QuickTest key={test.id} input={{ address: test.address, password }} />}
        <div className="row actions">
          <Button
            onClick={() =>
              showing(() => setTest({ id: crypto.randomUUID(), address: connectionIn(draft) }))
            }
          >
            Quick Test
          </Button>
          <span className="fill" />
          <Button onClick={() => onClose()}>Cancel</Button>
          <Button look="primary" type="submit">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function showConnectionDialog(existing?: Connection): Promise<string | undefined> {
  return showOverlay<string>((close) => <ConnectionDialog existing={existing} onClose={close} />);
}
