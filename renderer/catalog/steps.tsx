import type { ReactNode } from 'react';
import type { WriteInfo } from '../../main/contract/catalog';
import { call, desktop } from '../engine/client';
import { openDocument } from '../notebook/notebooks';
import { momentText } from '../runs/run-look';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/dialogs';
import { attempt, showOverlay, toast } from '../ui/overlay-store';
import { Scroller } from '../ui/Scroller';
import { shortName, stepTitle } from './look';

async function exportEvents({ id, target }: WriteInfo): Promise<void> {
  const events = await call('catalog.openLineage', { dataset: target, write: id });
  const file = await desktop('desktop.saveBytes', {
    name: 'lineage.jsonl',
    filters: [{ name: 'OpenLineage events', extensions: ['jsonl'] }],
    bytes: new TextEncoder().encode(events.map((event) => `${JSON.stringify(event)}\n`).join('')),
  });
  if (file) toast(`Saved the events as ${file}.`);
}

export function showStep(write: WriteInfo): void {
  const { at, origin, statement, target } = write;
  const [, document] = /\.(process|notebook)\.json$/.exec(origin) ?? [];
  const title = `${stepTitle(write)} → ${shortName(target)}`;
  void showOverlay((close) => (
    <Dialog key={write.id} title={title} size="wide" onClose={close}>
      <p className="soft">
        {momentText(at)} · {origin}
      </p>
      <Scroller as="pre" className="sheet selectable step-statement">
        {statement}
      </Scroller>
      <div className="row actions">
        <Button onClick={() => attempt(() => exportEvents(write))}>Export as OpenLineage…</Button>
        <Button onClick={() => attempt(() => desktop('desktop.copy', { text: statement }))}>
          Copy
        </Button>
        {document && (
          <Button onClick={() => (close(), attempt(() => openDocument(origin)))}>
            Open the {document}
          </Button>
        )}
        <Button look="primary" onClick={() => close()}>
          Close
        </Button>
      </div>
    </Dialog>
  ));
}

export function StepList({ label, writes }: { label: string; writes: WriteInfo[] }): ReactNode {
  return (
    <ul className="step-list" aria-label={label}>
      {writes.map((write) => (
        <li key={write.id}>
          <button type="button" className="list-item" onClick={() => showStep(write)}>
            <strong className="clip">{stepTitle(write)}</strong>
            <code className="clip fill soft">
              {write.language === 'process'
                ? `→ ${shortName(write.target)}`
                : write.statement.slice(0, 400)}
            </code>
            <time className="faint">{momentText(write.at)}</time>
          </button>
        </li>
      ))}
    </ul>
  );
}
