import './workbench.css';
import { ChevronRight } from 'lucide-react';
import { Fragment, useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { catalogue } from '../../operators/catalogue';
import { titleOf } from '../../operators/core/wiring';
import { call } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { Button } from '../ui/Button';
import { CommandButton } from '../ui/CommandButton';
import { attempt } from '../ui/overlay-store';
import { Split } from '../ui/Split';
import { useWidth } from '../ui/use-width';
import { Working } from '../ui/Working';
import { PathContext, useDocument, useRun } from './document-context';
import { FlowCanvas } from './flow/FlowCanvas';
import { Inspector } from './inspector/Inspector';
import { goTo } from './model/actions';
import { processTitle } from './model/documents';
import { nestsAlong } from './model/edits';
import { meaningOf, updateRun } from './model/runs';
import { Output } from './output/Output';

const CHECK_DELAY_MS = 80;
/** A process is wide and low. With less room than this, the settings go below the canvas. */
const NARROW = 960;

/** Changes whenever the process's result might: on an edit, a write, or a return to the window. */
function useOccasion(): string {
  const meaning = useDocument(({ process }) => meaningOf(process));
  const version = useWorkspace((workspace) => workspace.version);
  const [returns, setReturns] = useState(0);
  useEffect(() => {
    const count = (): void => setReturns((before) => before + 1);
    window.addEventListener('focus', count);
    return () => window.removeEventListener('focus', count);
  }, []);
  return `${version} ${returns} ${meaning}`;
}

/** Keeps every port's columns and the problems up to date. */
function LiveCheck({ occasion }: { occasion: string }): ReactNode {
  const { path, process } = useDocument((document) => document);
  const reads = useRun((run) => run.reads);
  const check = useEffectEvent(async (signal: AbortSignal) => {
    const report = await call('process.check', { path, process }, { signal });
    if (!signal.aborted) updateRun(path, () => ({ check: report }));
  });
  useEffect(() => {
    const stop = new AbortController();
    const timer = setTimeout(() => attempt(() => check(stop.signal)), CHECK_DELAY_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [occasion, reads]);
  return null;
}

function Toolbar(): ReactNode {
  const { path, process, view, past, future } = useDocument((document) => document);
  const job = useRun((run) => run.job);
  const isPaused = useRun((run) => run.pause !== undefined);
  const nests = nestsAlong(process, view.trail);
  return (
    <div className="toolbar">
      <nav className="row fill breadcrumb" aria-label="Breadcrumb">
        {[processTitle(path), ...nests.map((nest) => titleOf(nest, catalogue))].map(
          (title, depth) => (
            <Fragment key={depth}>
              {depth > 0 && <ChevronRight className="soft" />}
              <Button
                look="quiet"
                aria-current={depth === nests.length}
                onClick={() => goTo(nests[depth]?.id ?? '')}
              >
                <span className="clip">{title}</span>
              </Button>
            </Fragment>
          ),
        )}
      </nav>
      {job && (
        <span className="after-a-moment">
          <Working label="Running" progress={job.progress} />
        </span>
      )}
      <CommandButton command="undo" disabled={past.length === 0} />
      <CommandButton command="redo" disabled={future.length === 0} />
      <CommandButton command="tidy" />
      <CommandButton command="add-note" />
      <CommandButton command="process-sql" />
      {isPaused && <CommandButton command="continue">Continue</CommandButton>}
      <span className="run-button">
        <CommandButton command={job ? 'stop' : 'run'} look={job ? 'plain' : 'primary'}>
          {job ? 'Stop' : 'Run'}
        </CommandButton>
      </span>
    </div>
  );
}

function Live(): ReactNode {
  const occasion = useOccasion();
  return (
    <>
      <LiveCheck occasion={occasion} />
      <Output occasion={occasion} />
    </>
  );
}

/** One process: its canvas, the settings of what is selected, and its data. */
export function Workbench({ name: path }: { name: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const width = useWidth(host);
  const canvas = (
    <>
      <Toolbar />
      <FlowCanvas />
    </>
  );
  const panes =
    width < NARROW ? (
      <Split key="narrow" name="output-narrow" direction="vertical" sized="second" size="48%">
        {canvas}
        <Split name="inspector-narrow" direction="horizontal" sized="second" size={292}>
          <Live />
          <Inspector />
        </Split>
      </Split>
    ) : (
      <Split name="inspector" direction="horizontal" sized="second" size={292}>
        <Split name="output" direction="vertical" sized="second" size="40%">
          {canvas}
          <Live />
        </Split>
        <Inspector />
      </Split>
    );
  return (
    <div ref={host} className="column fill">
      <PathContext value={path}>{width > 0 && panes}</PathContext>
    </div>
  );
}
