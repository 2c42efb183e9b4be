// How each language of `LANGUAGES` is edited and shown in a paragraph.
import type { ComponentType, ReactNode } from 'react';
import type { ResultSettings } from '../../main/contract/analysis';
import { heldBy, type MongoReport } from '../../main/contract/documents';
import type { LanguageId } from '../../operators/core/languages';
import type { ParagraphRun, ShellReport } from '../../main/contract/notebooks';
import type { ScriptReport } from '../../main/contract/tables';
import type { CodeEditorProps } from '../editor/CodeEditor';
import { SqlEditor } from '../editor/SqlEditor';
import { call, releaseAll } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { askForTrust } from '../hand-outs/trust';
import { queryPlanView } from '../plans/plan-view';
import { ResultView } from '../results/ResultView';
import { Messages, TranslationButton } from '../sql/Messages';
import { SqoopEditor } from '../transfer/SqoopEditor';
import { Button } from '../ui/Button';
import { onDemand } from '../ui/on-demand';
import { attempt } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';

interface OutputProps {
  run: ParagraphRun;
  console: string;
  settings: ResultSettings[];
  onSettings: (at: number, settings: ResultSettings) => void;
  runAgain: () => void;
}

interface LanguageViews {
  Editor: ComponentType<CodeEditorProps>;
  Output: ComponentType<OutputProps>;
}

const ROW_HEIGHT = 26;
const TALLEST = 360;

export const PlainEditor = onDemand(async () => {
  const { CodeEditor } = await import('../editor/CodeEditor');
  return (props: CodeEditorProps) => <CodeEditor {...props} language={() => []} />;
});

function sqlEditor(dialect: 'sql' | 'hive'): ComponentType<CodeEditorProps> {
  return function Editor(props) {
    return (
      <SqlEditor
        {...props}
        dialect={dialect}
        names={{ tables: useWorkspace((workspace) => workspace.tables) }}
      />
    );
  };
}

function Tables({ run, console: id, settings, onSettings }: OutputProps): ReactNode {
  const { outcomes, problem } = run.report as ScriptReport;
  const results = outcomes.flatMap(({ handle, ...rest }) => (handle ? [{ ...rest, handle }] : []));
  const others = outcomes.filter(({ handle }) => !handle);
  return (
    <>
      {(problem ?? others.length > 0) && (
        <Messages text={run.text} report={{ outcomes: others, problem }} />
      )}
      {results.map(({ handle, query, translation }, at) => (
        <div
          key={at}
          className="paragraph-result column"
          style={{
            height:
              (settings[at]?.view ?? 'data') === 'data'
                ? Math.min(TALLEST, 92 + handle.rows * ROW_HEIGHT)
                : TALLEST,
          }}
        >
          <ResultView
            handle={handle}
            settings={settings[at]}
            onSettings={(next) => onSettings(at, next)}
            extraViews={query ? [queryPlanView(id, query)] : []}
          >
            <TranslationButton translation={translation} />
          </ResultView>
        </div>
      ))}
    </>
  );
}

function TrustButton({ run, runAgain }: OutputProps): ReactNode {
  const trust = async (): Promise<void> => {
    if (!(await askForTrust())) return;
    runAgain();
  };
  return (
    run.report.problem?.code === 'untrusted' && (
      <Button onClick={() => attempt(trust)}>Trust…</Button>
    )
  );
}

function SqoopOutput(props: OutputProps): ReactNode {
  return (
    <>
      <Tables {...props} />
      {props.run.report.problem?.code === 'untrusted' && (
        <div className="row paragraph-problem">
          <TrustButton {...props} />
        </div>
      )}
    </>
  );
}

function ShellOutput(props: OutputProps): ReactNode {
  const { output, problem } = props.run.report as ShellReport;
  return (
    <>
      {output && <pre className="shell-output selectable">{output}</pre>}
      {problem && (
        <div className="row paragraph-problem" role="alert">
          <ProblemView problem={problem} />
          <TrustButton {...props} />
        </div>
      )}
    </>
  );
}

const MongoEditor = onDemand(
  async () => (await import('../documents/MongoEditor')).MongoScriptEditor,
);
const MongoOutput = onDemand(async () => {
  const { MongoOutput: Output } = await import('../documents/MongoOutput');
  return ({ run }: OutputProps) => (
    <div className="paragraph-documents">
      <Output text={run.text} report={run.report as MongoReport} />
    </div>
  );
});

const DrawButton = onDemand(async () => (await import('./graph-views')).DrawButton);

function graphViews(language: 'cypher' | 'sparql'): LanguageViews {
  return {
    Editor: onDemand(async () => (await import('./graph-views')).graphEditor(language)),
    Output: (props) => (
      <>
        <Tables {...props} />
        <DrawButton language={language} report={props.run.report as ScriptReport} />
      </>
    ),
  };
}

export const VIEWS: Record<LanguageId, LanguageViews> = {
  sql: { Editor: sqlEditor('sql'), Output: Tables },
  hive: { Editor: sqlEditor('hive'), Output: Tables },
  cql: { Editor: sqlEditor('sql'), Output: Tables },
  mongo: { Editor: MongoEditor, Output: MongoOutput },
  cypher: graphViews('cypher'),
  sparql: graphViews('sparql'),
  sqoop: { Editor: SqoopEditor, Output: SqoopOutput },
  sh: { Editor: PlainEditor, Output: ShellOutput },
};

export function releaseRun(run: ParagraphRun | undefined): void {
  if (run?.language === 'mongo')
    call('mongo.release', heldBy(run.report as MongoReport)).catch(() => undefined);
  else if (run && run.language !== 'sh') releaseAll(run.report as ScriptReport);
}
