import { History, Play, Square, SquareTerminal } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { create } from 'zustand';
import { splitServer } from '../../operators/core/bson/namespace';
import { problemOf, type Span } from '../../operators/core/problem';
import type { MongoReport } from '../../main/contract/documents';
import { useConnections } from '../connections/connections';
import { useTags } from '../catalog/tags';
import { withSignIn } from '../connections/sign-in';
import { askHistory } from '../editor/ask-history';
import { call } from '../engine/client';
import { useLayout } from '../shell/layout';
import { CommandButton } from '../ui/CommandButton';
import {
  HISTORY_KEYS,
  registerCommands,
  RUN_KEYS,
  STOP_KEYS,
  shortcutOf,
  type Command,
} from '../ui/commands';
import { Empty } from '../ui/Empty';
import { Scroller } from '../ui/Scroller';
import { Split } from '../ui/Split';
import { Working } from '../ui/Working';
import { useBrowser } from './browser-state';
import { MongoEditor } from './MongoEditor';
import { MongoOutput, releaseReport } from './MongoOutput';

/** A server's collection may be far larger than this computer's memory. */
const MOST_FETCHED = 1000;
const useSelection = create<Span>(() => ({ start: 0, end: 0 }));
/** `text` is what ran: the script, with all before a selection blanked so that places still hold. */
export const useShellRun = create<{
  runs: number;
  script?: string;
  text: string;
  report?: MongoReport;
  job?: AbortController;
  progress?: number;
}>(() => ({ runs: 0, text: '' }));

/** Runs the selected part of the script, or all of it if that is empty. */
export async function runShell({ start, end } = useSelection.getState()): Promise<void> {
  const { script, server } = useBrowser.getState();
  const earlier = useShellRun.getState();
  if (earlier.job || script.trim() === '') return;
  const text =
    end > start ? script.slice(0, start).replace(/[^\n]/g, ' ') + script.slice(start, end) : script;
  const job = new AbortController();
  useShellRun.setState({ job, progress: undefined });
  const send = (): Promise<MongoReport> =>
    call(
      'mongo.run',
      {
        console: 'panel',
        text,
        remember: true,
        connection: server,
        mostShown: server ? MOST_FETCHED : undefined,
      },
      {
        signal: job.signal,
        onEvent: (event) =>
          event.kind === 'progress' && useShellRun.setState({ progress: event.fraction }),
      },
    );
  const report = await (server ? withSignIn(server, send) : send()).catch((error: unknown) => ({
    outcomes: [],
    problem: problemOf(error),
  }));
  useShellRun.setState({ runs: earlier.runs + 1, script, text, report, job: undefined });
  releaseReport(earlier.report);
}

export function appendToScript(text: string): void {
  useBrowser.setState(({ script, server, collection }) => ({
    // What was written for a collection must run where that collection is.
    server: collection === undefined ? server : splitServer(collection).connection,
    collection: undefined,
    script: `${script.trimEnd()}\n\n${text.trim()}\n`.trimStart(),
  }));
}

async function chooseFromHistory(): Promise<void> {
  const text = await askHistory(await call('mongo.history', {}));
  if (text !== undefined) appendToScript(text);
}

const commands: Command[] = [
  {
    id: 'mongo-run',
    title: 'Run MongoDB Script',
    icon: Play,
    shortcuts: RUN_KEYS,
    run: () => runShell(),
  },
  {
    id: 'mongo-stop',
    title: 'Stop MongoDB Script',
    icon: Square,
    shortcuts: STOP_KEYS,
    run: () => useShellRun.getState().job?.abort(),
  },
  {
    id: 'mongo-history',
    title: 'MongoDB History…',
    icon: History,
    shortcuts: HISTORY_KEYS,
    run: chooseFromHistory,
  },
];
registerCommands(
  commands.map((command) => ({
    ...command,
    within: '.mongo-shell',
    whileTyping: true,
    isEnabled: () =>
      useLayout.getState().panel === 'documents' && useBrowser.getState().collection === undefined,
  })),
);

function ServerChoice(): ReactNode {
  const server = useBrowser((state) => state.server);
  const saved = useConnections(({ all }) => all).filter(({ kind }) => kind === 'mongodb');
  const names = [...new Set([...saved.map(({ name }) => name), ...(server ? [server] : [])])];
  if (names.length === 0) return null;
  return (
    <select
      className="input server-choice"
      aria-label="Where it runs"
      value={server ?? ''}
      onChange={({ target }) => useBrowser.setState({ server: target.value || undefined })}
    >
      <option value="">This workspace</option>
      {names.map((name) => (
        <option key={name} value={name}>
          Connection: {name}
        </option>
      ))}
    </select>
  );
}

export function ShellPane(): ReactNode {
  const script = useBrowser((state) => state.script);
  const hasSelection = useSelection(({ start, end }) => end > start);
  const { runs, script: ran, text, report, job, progress } = useShellRun();
  const output = useRef<HTMLDivElement>(null);
  useEffect(() => useSelection.setState({ start: 0, end: 0 }), []);
  // Results are drawn only once the tags are known.
  const { tags } = useTags();
  useEffect(() => {
    const last = output.current?.querySelector<HTMLElement>('.mongo-output > :last-child');
    if (runs > 0 && last) output.current?.scrollTo({ top: last.offsetTop });
  }, [runs, tags]);
  return (
    <div className="mongo-shell column">
      <Split name="mongo-shell" direction="vertical" sized="first" size="42%">
        <>
          <div className="toolbar">
            <CommandButton
              command={job ? 'mongo-stop' : 'mongo-run'}
              look={job ? 'plain' : 'primary'}
            >
              {job ? 'Stop' : hasSelection ? 'Run selection' : 'Run'}
            </CommandButton>
            <ServerChoice />
            {job && (
              <span className="after-a-moment">
                <Working label="Running" progress={progress} />
              </span>
            )}
            <span className="fill" />
            <CommandButton command="mongo-history" look="quiet">
              History
            </CommandButton>
          </div>
          <MongoEditor
            isScript
            className="fill"
            label="MongoDB shell"
            placeholder="db.pets.insertOne({ name: 'Rex', legs: 4 })"
            value={script}
            problem={
              ran === script && report?.problem?.code !== 'cancelled' ? report?.problem : undefined
            }
            onChange={(next) => useBrowser.setState({ script: next })}
            onSelect={(span) => useSelection.setState(span)}
          />
        </>
        {report ? (
          <Scroller className="fill shell-output" ref={output}>
            <MongoOutput key={runs} text={text} report={report} />
          </Scroller>
        ) : (
          <Empty icon={SquareTerminal} title="Results appear here">
            Type or paste a mongosh script. <kbd>{shortcutOf({ shortcuts: RUN_KEYS })}</kbd> runs
            it, or only the part that is selected.
          </Empty>
        )}
      </Split>
    </div>
  );
}
