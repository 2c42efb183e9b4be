import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { CallOptions } from '../engine/client';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/dialogs';
import { showOverlay } from '../ui/overlay-store';
import { Working } from '../ui/Working';

const QUICK_MS = 300;

/** Covers the window while work that proves slow is running. Closing the dialog cancels it. */
export function showProgress<T>(
  title: string,
  work: (options: CallOptions) => Promise<T>,
): Promise<T> {
  const job = new AbortController();
  const useProgress = create<number | undefined>(() => undefined);
  function Progress(): ReactNode {
    return (
      <Dialog title={title} isBusy onClose={() => job.abort()}>
        <Working label="Working" progress={useProgress()} />
        <div className="row actions">
          <Button onClick={() => job.abort()}>Cancel</Button>
        </div>
      </Dialog>
    );
  }
  let close: (() => void) | undefined;
  const timer = setTimeout(
    () =>
      void showOverlay((given) => {
        close = given;
        return <Progress />;
      }),
    QUICK_MS,
  );
  return work({
    signal: job.signal,
    onEvent: (event) => event.kind === 'progress' && useProgress.setState(event.fraction, true),
  }).finally(() => {
    clearTimeout(timer);
    close?.();
  });
}
