import { Search, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { splitServer } from '../../operators/core/bson/namespace';
import type { Doc } from '../../operators/core/bson/value';
import { decode } from '../../operators/core/bson/wire';
import type { DocumentQuery } from '../../main/contract/documents';
import { Veil } from '../catalog/Veil';
import { call } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { useWorkspace } from '../engine/workspace-data';
import { Button, IconButton } from '../ui/Button';
import { Scroller } from '../ui/Scroller';
import { Tabs } from '../ui/Tabs';
import { changeWork, NO_WORK, useBrowser, workOn } from './browser-state';
import { DocumentsPane } from './DocumentsPane';
import { IndexesPane } from './IndexesPane';
import { PipelinePane } from './PipelinePane';
import { PlanView } from './PlanView';
import { SchemaPane } from './SchemaPane';
import { AnswerStatus } from './AnswerStatus';

const SECTIONS = ['Documents', 'Schema', 'Pipeline', 'Indexes', 'Explain'].map((title) => ({
  id: title.toLowerCase(),
  title,
}));
const PARTS = [
  ['filter', 'Filter', '{ field: "value" }'],
  ['projection', 'Project', '{ field: 1 }'],
  ['sort', 'Sort', '{ field: -1 }'],
] as const;

function QueryBar({ name, query }: { name: string; query: DocumentQuery }): ReactNode {
  const [draft, setDraft] = useState(query);
  const [applied, setApplied] = useState(query);
  if (applied !== query) {
    setApplied(query);
    setDraft(query);
  }
  return (
    <form className="toolbar query-bar" action={() => changeWork(name, { query: draft })}>
      {PARTS.map(([part, label, example]) => (
        <label key={part} className="row soft" data-part={part}>
          {label}
          <input
            className="input"
            spellCheck={false}
            placeholder={example}
            value={draft[part]}
            onChange={({ target }) => setDraft({ ...draft, [part]: target.value })}
          />
        </label>
      ))}
      <span className="row">
        <Button look="primary" type="submit" icon={Search}>
          Find
        </Button>
        <IconButton
          icon={X}
          label="Clear the query"
          onClick={() => changeWork(name, { query: { ...NO_WORK.query } })}
        />
      </span>
    </form>
  );
}

function ExplainPane({ name, query }: { name: string; query: DocumentQuery }): ReactNode {
  const version = useWorkspace((workspace) => workspace.version);
  const answer = useAnswer(version, (options) =>
    call('documents.explain', { name, query }, options),
  );
  return (
    <Scroller className="fill pane">
      <AnswerStatus answer={answer} />
      {answer.value && <PlanView plan={decode(answer.value) as Doc} />}
    </Scroller>
  );
}

export function CollectionPane({ name }: { name: string }): ReactNode {
  const section = useBrowser((state) => state.section);
  const query = useBrowser((state) => workOn(name, state).query);
  const key = JSON.stringify(query);
  const showMatching = (filter: string): void => {
    changeWork(name, { query: { ...query, filter } });
    useBrowser.setState({ section: 'documents' });
  };
  return (
    <div className="column collection-pane">
      <Tabs
        label={`Views of ${name}`}
        tabs={SECTIONS}
        active={section}
        onSelect={(id) => useBrowser.setState({ section: id })}
      />
      {section !== 'pipeline' && section !== 'indexes' && <QueryBar name={name} query={query} />}
      {section !== 'indexes' && section !== 'explain' && (
        // A pipeline can look into any other collection.
        <Veil
          kind="collection"
          name={section === 'pipeline' || splitServer(name).connection ? undefined : name}
        >
          {section === 'documents' && <DocumentsPane key={key} name={name} query={query} />}
          {section === 'schema' && (
            <SchemaPane key={key} name={name} filter={query.filter} onFilter={showMatching} />
          )}
          {section === 'pipeline' && <PipelinePane name={name} />}
        </Veil>
      )}
      {section === 'indexes' && <IndexesPane name={name} />}
      {section === 'explain' && <ExplainPane key={key} name={name} query={query} />}
    </div>
  );
}
