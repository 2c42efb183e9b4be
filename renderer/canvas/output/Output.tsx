import { CircleCheck, Eye, ScrollText, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { catalogue } from '../../../operators/catalogue';
import { splitPort } from '../../../operators/core/ports';
import type { Problem } from '../../../operators/core/problem';
import type { Process } from '../../../operators/core/process';
import { titleOf } from '../../../operators/core/wiring';
import { call } from '../../engine/client';
import { useHandle } from '../../engine/use-handle';
import { processPlanView } from '../../plans/plan-view';
import { LiveResult } from '../../results/LiveResult';
import { ResultView } from '../../results/ResultView';
import { useStreamResults } from '../../streams/statuses';
import { StreamView } from '../../streams/StreamView';
import { Empty } from '../../ui/Empty';
import { ProblemView } from '../../ui/ProblemView';
import { Scroller } from '../../ui/Scroller';
import { Tabs, type Tab } from '../../ui/Tabs';
import { useDocument, useIsOutdated, useRun } from '../document-context';
import { fix, goTo } from '../model/actions';
import type { View } from '../model/documents';
import { findOperator } from '../model/edits';
import { problemsOf, updateRun, type OutputTab, type Run } from '../model/runs';
import { portView } from './port-view';

const PREVIEW_DELAY_MS = 100;

/** An operator's title, with the label of a port unless that is its main output. */
function withPort(title: string, process: Process, key: string): string {
  const { operator, port } = splitPort(key);
  if (port === 'out') return title;
  const outputs = catalogue.get(findOperator(process, operator)?.type ?? '')?.outputs;
  return `${title} · ${outputs?.find(({ id }) => id === port)?.label ?? port}`;
}

/** A problem with a link to its operator and, unless it is history, its quick fixes. */
function PlacedProblem({
  problem,
  fixable = true,
}: {
  problem: Problem;
  fixable?: boolean;
}): ReactNode {
  const operator = useDocument(({ process }) => findOperator(process, problem.operator));
  const place = operator && (
    <button type="button" className="place" onClick={() => goTo(operator.id)}>
      {titleOf(operator, catalogue)}
    </button>
  );
  return (
    <div className="fill">
      <ProblemView
        problem={problem}
        place={place}
        onFix={fixable ? (chosen) => fix(problem.operator, chosen) : undefined}
      />
    </div>
  );
}

function Preview({
  port,
  occasion,
}: {
  port: NonNullable<View['port']>;
  occasion: string;
}): ReactNode {
  const { path, process } = useDocument((document) => document);
  const [whole, setWhole] = useState(false);
  const state = useHandle(
    `${whole} ${occasion}`,
    (options) =>
      call(
        'process.preview',
        { path, process, port: port.key, side: port.side, whole },
        options,
      ).finally(() => updateRun(path, ({ reads }) => ({ reads: reads + 1 }))),
    PREVIEW_DELAY_MS,
  );
  const renderProblem = (problem: Problem): ReactNode => (
    <div className="problem">
      <PlacedProblem problem={problem} fixable={false} />
    </div>
  );
  return (
    <LiveResult
      {...portView(process, port, state.handle)}
      state={state}
      onLoadAll={() => setWhole(true)}
      renderProblem={renderProblem}
    />
  );
}

function Problems({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return <Empty icon={CircleCheck} title="No problems" />;
  return (
    <Scroller as="ul" className="messages fill" aria-label="Problems">
      {problems.map((problem, at) => (
        <li key={at}>
          <PlacedProblem problem={problem} />
        </li>
      ))}
    </Scroller>
  );
}

function Log({ log }: { log: Run['log'] }): ReactNode {
  if (log.length === 0) {
    return (
      <Empty icon={ScrollText} title="Nothing has run yet">
        Each run lists what it read and stored here.
      </Empty>
    );
  }
  return (
    <Scroller as="ul" className="messages fill" aria-label="Log">
      {log.toReversed().map(({ at, problem }, index) => (
        <li key={log.length - index}>
          <time className="faint">{at.toLocaleTimeString('en-GB')}</time>
          <PlacedProblem problem={problem} fixable={false} />
        </li>
      ))}
    </Scroller>
  );
}

/** Under the canvas: the selected port's rows, the results, the problems and the log. */
export function Output({ occasion }: { occasion: string }): ReactNode {
  const { path, process, view } = useDocument((document) => document);
  const run = useRun((each) => each);
  const isOutdated = useIsOutdated();
  // A notice with a fix is a question for the user; other notices are only for the record.
  const problems = problemsOf(run, process).filter(
    ({ severity, fixes }) => severity !== 'notice' || fixes?.length,
  );
  const hasError = problems.some(({ severity }) => severity === 'error');
  const previewKey = view.port?.key ?? '.';
  const previewed = findOperator(process, splitPort(previewKey).operator);
  const streamResults = useStreamResults(path);
  const live = run.job && streamResults;
  const isChosen = (_: unknown, at: number): boolean => run.tab === `result ${at}`;
  const [result, liveResult] = [run.results.find(isChosen), live?.find(isChosen)];
  const tab = run.tab.startsWith('result') && !result && !liveResult ? 'preview' : run.tab;

  const tabs: Tab[] = [
    {
      id: 'preview',
      icon: Eye,
      title: previewed ? withPort(titleOf(previewed, catalogue), process, previewKey) : 'Preview',
    },
    ...(live ?? run.results).map(({ label, port }, at) => ({
      id: `result ${at}`,
      icon: Table2,
      title: `${run.pause ? 'Paused' : 'Result'}: ${withPort(label, process, port)}`,
    })),
    {
      id: 'problems',
      title: 'Problems',
      badge: problems.length > 0 && (
        <span className={hasError ? 'count error' : 'count'}>{problems.length}</span>
      ),
    },
    { id: 'log', title: 'Log' },
  ];
  return (
    <section className="output column" aria-label="Output">
      <Tabs
        label="Output"
        tabs={tabs}
        active={tab}
        onSelect={(id) => updateRun(path, () => ({ tab: id as OutputTab }))}
      />
      {tab === 'problems' && <Problems problems={problems} />}
      {tab === 'log' && <Log log={run.log} />}
      {result && (
        <ResultView
          key={tab}
          handle={result.handle}
          extraViews={[processPlanView({ path, process, port: result.port })]}
          {...portView(process, { side: 'outputs', key: result.port }, result.handle)}
        >
          {isOutdated && <span className="chip warning">Edited since this run</span>}
        </ResultView>
      )}
      {liveResult && <StreamView key={tab} port={{ side: 'outputs', key: liveResult.port }} />}
      {tab === 'preview' &&
        (view.port && previewed && live ? (
          <StreamView key={`${view.port.side} ${view.port.key}`} port={view.port} />
        ) : view.port && previewed ? (
          <Preview
            key={`${view.port.side} ${view.port.key}`}
            port={view.port}
            occasion={occasion}
          />
        ) : (
          <Empty icon={Eye} title="Nothing to preview yet">
            Click an operator or any of its ports to see the rows there.
          </Empty>
        ))}
    </section>
  );
}
