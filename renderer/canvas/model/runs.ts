import { create } from 'zustand';
import type { JobEvent } from '../../../main/contract/engine';
import type { CheckReport, RunReport, StepReport } from '../../../main/contract/processes';
import { notice, problemOf, type Problem } from '../../../operators/core/problem';
import { allOperators, type Canvas, type Process } from '../../../operators/core/process';
import { formatDuration } from '../../../operators/core/wording';
import { askBeforeRun } from '../../catalog/ask-first';
import { call, onAnnouncement, release } from '../../engine/client';
import { setStatus, useStatuses } from '../../streams/statuses';
import { activeDocument, useDocuments } from './documents';
import { signingIn } from './nests';

export type OutputTab = 'preview' | 'problems' | 'log' | `result ${number}`;

/** What the engine has said about an open process. */
export interface Run {
  check?: CheckReport;
  /** Rises when files have been read, which may change the columns that a check finds. */
  reads: number;
  job?: { stop: AbortController; progress?: number };
  /** The meaning of the process when it last ran. Once that differs, the rest is out of date. */
  meaning?: string;
  steps: Record<string, StepReport>;
  counts: Record<string, number>;
  results: RunReport['results'];
  failure?: Problem;
  pause?: { at: string; passed: string[]; until?: string };
  log: { at: Date; problem: Problem }[];
  tab: OutputTab;
}

export const NO_RUN: Run = {
  reads: 0,
  steps: {},
  counts: {},
  results: [],
  log: [],
  tab: 'preview',
};
const LONGEST_LOG = 300;
/** The rows are painted first; counting the steps between can wait this long. */
const COUNT_DELAY_MS = 120;

export const useRuns = create<Record<string, Run>>(() => ({}));
const counting = new Map<string, AbortController>();

export const runOf = (path: string | undefined): Run => useRuns.getState()[path ?? ''] ?? NO_RUN;

export function updateRun(path: string, change: (run: Run) => Partial<Run>): void {
  if (useDocuments.getState()[path])
    useRuns.setState({ [path]: { ...runOf(path), ...change(runOf(path)) } });
}

const meanings = new WeakMap<Process, string>();

function canvasMeaning({ operators, wires }: Canvas): unknown {
  return [
    wires,
    operators.map(({ id, type, settings, disabled, inner }) => [
      id,
      type,
      settings,
      disabled,
      inner && canvasMeaning(inner),
    ]),
  ];
}

/** All that a result depends on: not positions, names or notes. */
export function meaningOf(process: Process): string {
  const meaning =
    meanings.get(process) ?? JSON.stringify([process.parameters, canvasMeaning(process)]);
  meanings.set(process, meaning);
  return meaning;
}

/** The problems of the latest check, and the last run's failure for as long as it still applies. */
export function problemsOf({ check, failure, meaning }: Run, process: Process): Problem[] {
  const found = check?.problems ?? [];
  const isNew =
    failure &&
    meaning === meaningOf(process) &&
    !found.some(({ message }) => message === failure.message);
  return isNew ? [failure, ...found] : found;
}

function logged({ log }: Run, problems: Problem[]): Run['log'] {
  return [...log, ...problems.map((problem) => ({ at: new Date(), problem }))].slice(-LONGEST_LOG);
}

function follow(path: string, event: JobEvent): void {
  if (event.kind === 'stream') {
    // A stream's results are there from its start, so the first is shown then.
    if (!useStatuses.getState()[path])
      updateRun(path, () => ({
        results: [],
        tab: event.status.results.length ? 'result 0' : 'log',
      }));
    return setStatus(path, event.status);
  }
  if (event.kind === 'notice')
    return updateRun(path, (run) => ({ log: logged(run, [event.problem]) }));
  updateRun(path, ({ job, steps, counts }) => {
    if (event.kind === 'count') return { counts: { ...counts, [event.port]: event.rows } };
    if (event.kind === 'progress') return { job: job && { ...job, progress: event.fraction } };
    if (event.kind !== 'steps') return {};
    const reports = Object.fromEntries(event.operators.map((id) => [id, event.report]));
    return { steps: { ...steps, ...reports }, job: job && { stop: job.stop } };
  });
}

function countRows(path: string, process: Process, steps: Run['steps']): void {
  const stop = new AbortController();
  counting.set(path, stop);
  const operators = allOperators(process)
    .filter((operator) =>
      allOperators({ operators: [operator], wires: [], notes: [] }).some(({ id }) => id in steps),
    )
    .map(({ id }) => id);
  const onEvent = (event: JobEvent): unknown =>
    event.kind === 'count' && !stop.signal.aborted && follow(path, event);
  // Counts are a courtesy: an operator without one shows only its time.
  setTimeout(
    () =>
      void call(
        'process.count',
        { path, process, operators },
        { signal: stop.signal, onEvent },
      ).catch(() => undefined),
    COUNT_DELAY_MS,
  );
}

function finished(
  run: Run,
  report: RunReport,
  until: string | undefined,
  passed: string[],
): Partial<Run> {
  const { results, steps, pausedAt } = report;
  const ending = pausedAt
    ? notice('paused', 'Paused at a breakpoint.', { operator: pausedAt })
    : notice('finished', `Finished in ${formatDuration(report.milliseconds)}.`);
  const keepsTab = results.some((_, at) => run.tab === `result ${at}`);
  return {
    results,
    steps,
    counts: Object.fromEntries(results.map(({ port, handle }) => [port, handle.rows])),
    pause: pausedAt ? { at: pausedAt, passed: [...passed, pausedAt], until } : undefined,
    log: logged(run, [...report.notices, ending]),
    tab: keepsTab ? run.tab : results.length ? 'result 0' : 'log',
  };
}

function failed(run: Run, problem: Problem): Partial<Run> {
  const steps = Object.fromEntries(
    Object.entries(run.steps).filter(([, { state }]) => state !== 'running'),
  );
  if (problem.code === 'cancelled')
    return {
      steps,
      results: [],
      tab: 'log',
      log: logged(run, [
        notice('cancelled', `Cancelled. ${problem.hint ?? 'Nothing was stored.'}`),
      ]),
    };
  return { steps, results: [], failure: problem, tab: 'problems', log: logged(run, [problem]) };
}

export async function runActive(until?: string, passed: string[] = []): Promise<void> {
  const document = activeDocument();
  if (!document || runOf(document.path).job) return;
  const { path, process } = document;
  const earlier = runOf(path).results;
  const stop = new AbortController();
  counting.get(path)?.abort();
  setStatus(path, undefined);
  updateRun(path, () => ({
    job: { stop },
    steps: {},
    counts: {},
    failure: undefined,
    pause: undefined,
  }));
  const common = (run: Run): Partial<Run> => ({
    job: undefined,
    meaning: meaningOf(process),
    reads: run.reads + 1,
  });
  try {
    await askBeforeRun(path, process);
    const mails = process.operators.filter(
      ({ type, disabled }) => type === 'send-email' && !disabled,
    );
    if (mails.length > 0) await (await import('./mail')).signInForMail(process, mails);
    const report = await signingIn(process, () =>
      call(
        'process.run',
        { path, process, until, passed },
        { signal: stop.signal, onEvent: (event) => follow(path, event) },
      ),
    );
    updateRun(path, (run) => ({ ...finished(run, report, until, passed), ...common(run) }));
    countRows(path, process, report.steps);
  } catch (error) {
    updateRun(path, (run) => ({ ...failed(run, problemOf(error)), ...common(run) }));
  }
  for (const { handle } of earlier) release(handle);
}

// A closed process gives up its job and its results.
useDocuments.subscribe((documents) => {
  for (const [path, run] of Object.entries(useRuns.getState()).filter(
    ([each]) => !documents[each],
  )) {
    run.job?.stop.abort();
    counting.get(path)?.abort();
    setStatus(path, undefined);
    for (const { handle } of run.results) release(handle);
    useRuns.setState(({ [path]: _, ...rest }) => rest, true);
  }
});

onAnnouncement(({ kind }) => {
  if (kind !== 'engine-restarted') return;
  for (const path of Object.keys(useRuns.getState())) updateRun(path, () => ({ results: [] }));
});
