import { z } from 'zod';
import { create } from 'zustand';
import type { EngineInput } from '../../main/contract/engine';
import { LANGUAGES } from '../../operators/core/languages';
import type { ScriptReport } from '../../main/contract/tables';
import { freeName } from '../../operators/core/columns';
import { problemOf, type Span } from '../../operators/core/problem';
import { withoutPasswords } from '../../operators/core/redaction';
import { quoted } from '../../operators/core/wording';
import { runOnConnection } from '../connections/connections';
import { remembered } from '../engine/autosave';
import { askBeforeScript } from '../catalog/ask-first';
import { call, onAnnouncement, releaseAll, type CallOptions } from '../engine/client';
import { useLayout } from '../shell/layout';
import { toast } from '../ui/overlay-store';

const savedSchema = z.object({
  tabs: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        text: z.string(),
        /** A language, `sqlite:` and a file, or `connection:` and a name. */
        dialect: z.string().default('sql'),
      }),
    )
    .min(1),
  active: z.string(),
});
type Saved = z.output<typeof savedSchema>;
export type ConsoleTab = Saved['tabs'][number];

/** A console's latest run. Spans in its report count from the start of `text`. */
interface ConsoleRun {
  text: string;
  job?: { stop: AbortController; progress?: number };
  report?: ScriptReport;
  /** The outcome whose rows are shown. Absent, the messages are. */
  shown?: number;
}

export const useConsoles = create<Saved>(() => ({ tabs: [], active: '' }));
export const useConsoleRuns = create<Record<string, ConsoleRun | undefined>>(() => ({}));
/** What is selected in the editor that is showing. */
export const useSelection = create<Span>(() => ({ start: 0, end: 0 }));

let restoring: Promise<void> | undefined;

const keptPart = ({ tabs, active }: Saved): Saved => ({
  tabs: tabs.map((tab) => ({ ...tab, text: withoutPasswords(tab.text) })),
  active,
});

export function restoreConsoles(): Promise<void> {
  return (restoring ??= remembered('consoles', savedSchema, useConsoles, keptPart).then((saved) =>
    saved ? useConsoles.setState(saved) : addConsole(),
  ));
}

export function activate(active: string): void {
  useSelection.setState({ start: 0, end: 0 });
  useConsoles.setState({ active });
}

export const SQLITE = 'sqlite:';
export const CONNECTION = 'connection:';

/** A new console speaks the dialect of the one before it, unless told otherwise. */
export function addConsole(text = '', wanted = 'Query', dialect?: string): void {
  const { tabs, active } = useConsoles.getState();
  const tab = {
    id: crypto.randomUUID(),
    title: freeName(
      wanted,
      tabs.map(({ title }) => title),
      ' ',
    ),
    text,
    dialect: dialect ?? tabs.find(({ id }) => id === active)?.dialect ?? 'sql',
  };
  useConsoles.setState({ tabs: [...tabs, tab] });
  activate(tab.id);
}

/** Adds a console, and opens the panel on it. */
export async function showConsole(text: string, title: string, dialect: string): Promise<void> {
  await restoreConsoles();
  addConsole(text, title, dialect);
  useLayout.setState({ panel: 'sql' });
}

export function changeConsole(id: string, change: Partial<ConsoleTab>): void {
  useConsoles.setState(({ tabs }) => ({
    tabs: tabs.map((tab) => (tab.id === id ? { ...tab, ...change } : tab)),
  }));
}

export function updateConsoleRun(id: string, change: Partial<ConsoleRun>): void {
  useConsoleRuns.setState((runs) => ({ [id]: { text: '', ...runs[id], ...change } }));
}

export async function closeConsole(id: string): Promise<void> {
  const { tabs, active } = useConsoles.getState();
  const closed = tabs.find((tab) => tab.id === id);
  const rest = tabs.filter((tab) => tab !== closed);
  useConsoles.setState({ tabs: rest });
  if (!rest[0]) addConsole();
  else if (active === id) activate((rest.at(-1) ?? rest[0]).id);
  if (closed?.text.trim())
    toast(`Closed ${quoted(closed.title)}.`, {
      label: 'Undo',
      run: () => addConsole(closed.text, closed.title, closed.dialect),
    });
  const run = useConsoleRuns.getState()[id];
  run?.job?.stop.abort();
  releaseAll(run?.report);
  useConsoleRuns.setState({ [id]: undefined });
  await Promise.all([
    call('sql.close', { console: id }),
    call('connection.close', { console: id }),
  ]);
}

/** The languages whose results are tables. */
export const DIALECTS = ['sql', 'hive', 'cql', 'sqoop'] as const;

async function runIn(
  dialect: string,
  input: EngineInput<'sql.run'>,
  options: CallOptions,
): Promise<ScriptReport> {
  if (dialect.startsWith(CONNECTION))
    return runOnConnection({ ...input, connection: dialect.slice(CONNECTION.length) }, options);
  if (dialect.startsWith(SQLITE))
    return call('sqlite.run', { ...input, file: dialect.slice(SQLITE.length) }, options);
  await askBeforeScript(input.text);
  return call(LANGUAGES[DIALECTS.find((each) => each === dialect) ?? 'sql'].call, input, options);
}

/** Runs the selection if there is one, and otherwise the whole script. */
export async function runConsole(): Promise<void> {
  const { tabs, active: id } = useConsoles.getState();
  const earlier = useConsoleRuns.getState()[id];
  const { text = '', dialect = 'sql' } = tabs.find((tab) => tab.id === id) ?? {};
  const selection = useSelection.getState();
  const { start, end } =
    selection.end > selection.start ? selection : { start: 0, end: text.length };
  if (earlier?.job || text.trim() === '') return;

  const stop = new AbortController();
  updateConsoleRun(id, { job: { stop } });
  const { outcomes, problem }: ScriptReport = await runIn(
    dialect,
    { console: id, text: text.slice(start, end), remember: true },
    {
      signal: stop.signal,
      onEvent: (event) =>
        event.kind === 'progress' &&
        updateConsoleRun(id, { job: { stop, progress: event.fraction } }),
    },
  ).catch((error: unknown) => ({ outcomes: [], problem: problemOf(error) }));

  const shifted = (span: Span): Span => ({ start: span.start + start, end: span.end + start });
  const report = {
    outcomes: outcomes.map((outcome) => ({ ...outcome, span: shifted(outcome.span) })),
    problem: problem && { ...problem, span: problem.span && shifted(problem.span) },
  };
  const last = outcomes.findLastIndex(({ handle }) => handle);
  updateConsoleRun(id, {
    text,
    report,
    job: undefined,
    shown: problem || last < 0 ? undefined : last,
  });
  releaseAll(earlier?.report);
}

onAnnouncement(({ kind }) => {
  if (kind !== 'engine-restarted') return;
  for (const [id, run] of Object.entries(useConsoleRuns.getState())) {
    if (run?.report?.outcomes.length) updateConsoleRun(id, { report: undefined });
  }
});
