import { catalogue } from '../../../operators/catalogue';
import { ownerOf } from '../../../operators/core/ports';
import { notice, SluiceError, warning, type Problem } from '../../../operators/core/problem';
import { counted, formatCount } from '../../../operators/core/wording';
import type { RunReport } from '../../contract/processes';
import { jobOf, type Job } from '../job';
import { FlatProcess } from '../planning/flat-process';
import { ProcessJob, type ProcessSource } from '../planning/process-job';
import { goalsOf, type RunOptions } from '../planning/run';
import type { Resources } from '../resources';
import { previewStream } from './inspect';
import { Layout } from './layout';
import { Live, RUNNING } from './live';
import { Stream } from './stream';

const STATUS_MS = 500;
/** After a stop, what has been read has this long to be written. The rest is read again next time. */
const GRACE_MS = 3000;
const MOST_NOTICES = 200;

function receiptsOf({ inlets, meters, sinks }: Stream): Problem[] {
  const read = inlets.map(({ operator, out, failure }) => {
    const [passed, failed] = [out, failure].map((step) => meters.get(step)?.rows ?? 0) as [
      number,
      number,
    ];
    const message = `Read ${counted(passed + failed, 'message')}: ${formatCount(passed)} passed, ${formatCount(failed)} failed.`;
    return (failed ? warning : notice)('streamed', message, { operator });
  });
  return [...read, ...sinks.receipts()];
}

async function finalResults(live: Live): Promise<Pick<RunReport, 'results' | 'notices'>> {
  const ending: Pick<RunReport, 'results' | 'notices'> = { results: [], notices: [] };
  for (const { at, port, label } of live.results) {
    const view = await live.view(jobOf({}), at, false);
    if (!view) continue;
    const { handle, passed = 0 } = view;
    ending.results.push({ port, label, handle });
    if (passed <= handle.rows) continue;
    const message = `The result holds only the latest ${formatCount(handle.rows)} of ${counted(passed, 'row')}.`;
    ending.notices.push(notice('latest-rows', message, { operator: ownerOf(port) }));
  }
  return ending;
}

/** Notices are sent as they arise, since a stream may never end. The same one is not repeated. */
function reporterFor(job: Job): (problem: Problem) => void {
  const recent = new Set<string>();
  return (problem) => {
    const key = `${problem.operator} ${problem.message}`;
    if (recent.has(key) && !problem.code.startsWith('broker-')) return;
    if (recent.size >= MOST_NOTICES) recent.clear();
    recent.add(key);
    job.emit({ kind: 'notice', problem });
  };
}

async function run(
  work: ProcessJob,
  job: Job,
  input: ProcessSource,
  onLive: (live?: Live) => void,
): Promise<RunReport> {
  const start = performance.now();
  work.refuseFaults();
  const { shown, effects } = goalsOf(work.planner.process);
  const layout = await Layout.of(work);
  for (const port of [...shown, ...effects]) {
    const problem = layout.problemAt(port);
    if (problem) throw SluiceError.from(problem);
    // The planner words what is wrong with a wire or an operator that the layout passed over.
    if (layout.roleAt(port) !== 'total') await work.planner.stepAt(port);
  }
  const report = reporterFor(job);
  work.planner.notices.filter(({ code }) => code !== 'stream-sample').forEach(report);
  const stream = new Stream(work, layout, job.signal, report);
  let ticker: NodeJS.Timeout | undefined;
  try {
    const batches = await stream.prepare(input);
    const live = await Live.of(work, input, layout, stream);
    const tell = (): void => job.emit({ kind: 'stream', status: live.status() });
    onLive(live);
    tell();
    ticker = setInterval(tell, STATUS_MS);
    await stream.run(batches, tell).catch((error: unknown) => {
      // What was committed before the failure stays, and the user should know how much.
      if (stream.batchesDone > 0) receiptsOf(stream).forEach(report);
      throw error;
    });
    const { results, notices } = await finalResults(live);
    return {
      results,
      steps: {},
      notices: [...receiptsOf(stream), ...notices],
      milliseconds: performance.now() - start,
    };
  } finally {
    clearInterval(ticker);
    onLive(undefined);
    for (const meter of stream.meters.values()) meter.release();
    await stream.sinks.close();
  }
}

/** Running up to an operator writes nothing, so it must not consume anything either. */
async function runUntil(
  resources: Resources,
  job: Job,
  input: ProcessSource,
  until: string,
): Promise<RunReport> {
  const start = performance.now();
  const process = new FlatProcess(input.process, catalogue);
  const results = [];
  for (const at of goalsOf(process, until).shown) {
    const handle = await previewStream(resources, job, input, at);
    results.push({
      port: at.key,
      label: `${process.title(ownerOf(at.key))} (preview)`,
      handle,
    });
  }
  return { results, steps: {}, notices: [], milliseconds: performance.now() - start };
}

/** Runs a process that has a source until its sources end. Stopping it is a normal end too. */
export async function runStream(
  resources: Resources,
  job: Job,
  input: ProcessSource & RunOptions,
): Promise<RunReport> {
  if (input.until) return runUntil(resources, job, input, input.until);
  const streams = await resources.open(RUNNING);
  const file = resources.workspace.resolve(input.path);
  if (streams.has(file))
    throw new SluiceError('already-running', 'This stream is running already.');
  streams.set(file, undefined);
  const cutOff = new AbortController();
  let grace: NodeJS.Timeout | undefined;
  const stop = (): void => {
    if (streams.get(file)) grace = setTimeout(() => cutOff.abort(), GRACE_MS);
    else cutOff.abort();
  };
  if (job.signal.aborted) stop();
  job.signal.addEventListener('abort', stop);
  try {
    return await ProcessJob.with(
      resources,
      jobOf({ signal: cutOff.signal }),
      input,
      'execute',
      (work) => run(work, job, input, (live) => streams.set(file, live)),
    );
  } finally {
    streams.delete(file);
    clearTimeout(grace);
    job.signal.removeEventListener('abort', stop);
  }
}
