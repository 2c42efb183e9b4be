import './shell.css';
import { Check, CircleAlert, FolderOpen, Maximize2, PanelRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../operators/core/problem';
import { Palette } from '../canvas/Palette';
import { useSaving } from '../engine/autosave';
import { desktop } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { TrustStatus } from '../hand-outs/TrustStatus';
import { Boundary } from '../ui/Boundary';
import { Button, IconButton } from '../ui/Button';
import { CommandButton } from '../ui/CommandButton';
import { runCommand } from '../ui/commands';
import { onDemand } from '../ui/on-demand';
import { attempt } from '../ui/overlay-store';
import { Overlays } from '../ui/Overlays';
import { Split } from '../ui/Split';
import { Centre } from './Centre';
import { activeTab, useLayout } from './layout';
import { Logo } from './Logo';
import { PANELS, type SidePanel } from './panels';
import { Repository } from './Repository';
import { useStartup } from './start';

const LessonPane = onDemand(async () => (await import('../lessons/LessonPane')).LessonPane);

function Rail({ panel }: { panel: string | undefined }): ReactNode {
  const isLessonShown = useLayout(({ lesson }) => lesson?.isShown);
  return (
    <nav className="rail" aria-label="Panels">
      <CommandButton command="show-canvas" aria-pressed={!panel} />
      {PANELS.map(({ id }) => (
        <CommandButton key={id} command={`show-${id}`} aria-pressed={panel === id} />
      ))}
      <span className="fill" />
      {isLessonShown !== undefined && (
        <CommandButton command="lesson" aria-pressed={isLessonShown} />
      )}
      <CommandButton command="palette" />
      <CommandButton command="welcome" />
    </nav>
  );
}

function PanelFrame({
  panel: { id, title, View },
  isBeside,
}: {
  panel: SidePanel;
  isBeside: boolean;
}): ReactNode {
  return (
    <section className="side-panel column fill" aria-label={title}>
      <Boundary key={id}>
        <View />
      </Boundary>
      <span className="panel-size">
        <IconButton
          icon={isBeside ? Maximize2 : PanelRight}
          label={isBeside ? 'Show full size' : 'Show beside the canvas'}
          onClick={() => useLayout.setState({ isBeside: !isBeside })}
        />
      </span>
    </section>
  );
}

function StatusBar(): ReactNode {
  const { name, folder } = useWorkspace();
  const { isPending, failure } = useSaving();
  return (
    <footer className="status-bar row">
      <button
        type="button"
        className="row"
        title={`${folder}\nClick to open another workspace.`}
        onClick={() => runCommand('open-workspace')}
      >
        <FolderOpen />
        {name}
      </button>
      <TrustStatus />
      <span className="fill" />
      <output className={failure ? 'row error' : 'row'}>
        {failure ? <CircleAlert /> : !isPending && <Check />}
        {failure ? `Not saved: ${failure}` : isPending ? 'Saving…' : 'Saved'}
      </output>
    </footer>
  );
}

function Studio(): ReactNode {
  const panel = useLayout((layout) => PANELS.find(({ id }) => id === layout.panel));
  const isBeside = useLayout((layout) => layout.isBeside);
  const needsOperators = useLayout(
    (layout) => (activeTab(layout)?.kind ?? 'process') === 'process',
  );
  const lesson = useLayout((layout) => layout.lesson?.isShown && layout.lesson.id);
  const frame = panel && <PanelFrame panel={panel} isBeside={isBeside} />;
  const library = (
    <Split name="library" direction="vertical" sized="first" size="42%">
      <Repository />
      {!frame && needsOperators && <Palette />}
    </Split>
  );
  const beside = frame && isBeside && (
    <Split key="beside" name="beside" direction="horizontal" sized="second" size="36%">
      <Centre />
      {frame}
    </Split>
  );
  return (
    <div className="column">
      <div className="studio fill">
        <Rail panel={panel?.id} />
        <main className="column fill">
          <h1 className="unseen">{panel?.title ?? 'Canvas'}</h1>
          {lesson ? (
            <Split key="lesson" name="lesson" direction="horizontal" sized="first" size={310}>
              <LessonPane key={lesson} id={lesson} />
              {beside || (frame ?? <Centre />)}
            </Split>
          ) : (
            beside || (
              <Split name="sidebar" direction="horizontal" sized="first" size={208}>
                {library}
                {frame ?? <Centre />}
              </Split>
            )
          )}
        </main>{' '}
      </div>
      <StatusBar />
    </div>
  );
}

function CannotOpen({ problem }: { problem: Problem }): ReactNode {
  return (
    <main className="column">
      <div className="empty cannot-open" role="alert">
        <Logo size={44} />
        <h1>This workspace cannot be opened</h1>
        <p className="selectable">{problem.message}</p>
        <p>{problem.hint}</p>
        <div className="row">
          <Button onClick={() => attempt(() => desktop('desktop.restartEngine', {}))}>
            Try again
          </Button>
          {problem.code === 'untrusted' && (
            <CommandButton command="trust-workspace">Trust…</CommandButton>
          )}
          <CommandButton command="open-workspace" look="primary">
            Choose another workspace
          </CommandButton>
        </div>
      </div>
    </main>
  );
}

export function App(): ReactNode {
  const { isReady, problem } = useStartup();
  return (
    <>
      {problem ? <CannotOpen problem={problem} /> : isReady && <Studio />}
      <Overlays />
    </>
  );
}
