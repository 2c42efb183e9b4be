import { CircleSlash, RefreshCw } from 'lucide-react';
import type { Dataset } from '../../operators/core/services';
import { counted, quoted } from '../../operators/core/wording';
import { showProgress } from '../documents/show-progress';
import { call } from '../engine/client';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/dialogs';
import { showOverlay, toast } from '../ui/overlay-store';
import { Scroller } from '../ui/Scroller';
import { shortName, stepTitle } from './look';

/** Shows all that would run, and runs it only if the user agrees. */
export async function askRebuild(dataset: Dataset): Promise<void> {
  const steps = await call('catalog.planRebuild', { dataset });
  const writes = steps.filter(({ refusal }) => !refusal).map(({ write }) => write.id);
  const isAgreed = await showOverlay<boolean>((close) => (
    <Dialog title={`Rebuild ${quoted(shortName(dataset))}?`} size="wide" onClose={close}>
      <p className="soft">These run in this order. Each replaces its dataset’s rows.</p>
      <Scroller as="ul" className="catalog-rows rebuild-plan" aria-label="Steps">
        {steps.map(({ dataset: each, write, statement, refusal }) => (
          <li key={write.id}>
            <div className="row">
              {refusal ? <CircleSlash className="warning" /> : <RefreshCw className="soft" />}
              <strong>{shortName(each)}</strong>
            </div>
            {refusal ? (
              <p className="warning">Left as it is. {refusal}</p>
            ) : (
              <pre className="soft selectable">
                {statement ?? `Runs the process ${quoted(stepTitle(write))} as it is saved now.`}
              </pre>
            )}
          </li>
        ))}
      </Scroller>
      <div className="row actions">
        <Button onClick={() => close()}>Cancel</Button>
        <Button look="danger" disabled={writes.length === 0} onClick={() => close(true)}>
          Rebuild {counted(writes.length, 'dataset')}
        </Button>
      </div>
    </Dialog>
  ));
  if (isAgreed)
    toast(
      await showProgress('Rebuilding', (options) =>
        call('catalog.rebuild', { dataset, writes }, options),
      ),
    );
}
