import { ArrowUp, Plus, X } from 'lucide-react';
import { use, useEffect, type ReactNode } from 'react';
import { shown } from '../../../operators/core/caption';
import { familyOf, findColumn, type Column } from '../../../operators/core/columns';
import { dottedName } from '../../../operators/core/connection';
import { dialectOf, type FieldSpec } from '../../../operators/core/fields';
import type { LanguageId } from '../../../operators/core/languages';
import type { SettingPath } from '../../../operators/core/problem';
import { counted } from '../../../operators/core/wording';
import { ConnectionField } from '../../connections/ConnectionField';
import type { CodeEditorProps } from '../../editor/CodeEditor';
import { listTables, useConnections } from '../../connections/connections';
import { SqlEditor } from '../../editor/SqlEditor';
import { call } from '../../engine/client';
import { useAnswer } from '../../engine/use-answer';
import { useWorkspace } from '../../engine/workspace-data';
import { Button, IconButton } from '../../ui/Button';
import { onDemand } from '../../ui/on-demand';
import { columnChoices, nameChoices, Picker, PickerField } from '../../ui/Picker';
import type { Choice } from '../../ui/SearchList';
import { TypeMark } from '../../ui/TypeMark';
import { useDocument } from '../document-context';
import { nestsAlong } from '../model/edits';
import { connectionOf } from '../model/nests';
import { updateRun } from '../model/runs';
import { FileField } from './FileField';
import { FormContext } from './form-scope';
import { SuggestedName } from './SuggestedName';

interface Props<Kind = FieldSpec['kind']> {
  spec: Extract<FieldSpec, { kind: Kind }>;
  setting: SettingPath;
  value: unknown;
}

const ScriptEditor = onDemand(async () => {
  const { PlainEditor, VIEWS } = await import('../../notebook/languages');
  return function Editor({ language, ...rest }: CodeEditorProps & { language: string }) {
    const View = VIEWS[language as LanguageId]?.Editor ?? PlainEditor;
    return <View {...rest} />;
  };
});

const asTyped = (text: string): Choice => ({ id: text, label: `Use “${text}”` });
const reference = (name: string): string => `%{${name}}`;

export function movedUp<T>(items: readonly T[], at: number): T[] {
  return items.toSpliced(at - 1, 2, ...items.slice(at - 1, at + 1).toReversed());
}

function useColumns({ input, families }: Props<'column' | 'columns'>['spec']): Column[] {
  return use(FormContext)
    .columnsOf(input)
    .filter(({ type }) => !families || families.includes(familyOf(type)));
}

function NamePicker({
  spec,
  setting,
  value,
  choices,
  mark,
}: Props & { choices: Choice[]; mark?: ReactNode }): ReactNode {
  const { set, problem } = use(FormContext);
  return (
    <Picker
      label={`Search ${spec.kind}s`}
      choices={choices}
      fromText={asTyped}
      onChoose={(name) => set(setting, name)}
    >
      <PickerField
        label={spec.label}
        mark={mark}
        isBlank={!value}
        data-faulty={String(problem?.setting) === String(setting)}
      >
        {shown(value) || `Choose a ${spec.kind}`}
      </PickerField>
    </Picker>
  );
}

/** The workspace's tables or, inside a Nest on a connection, the server's. */
function TablePicker(props: Props): ReactNode {
  const path = useDocument((document) => document.path);
  const connection = useDocument(({ process, view }) =>
    connectionOf(process, nestsAlong(process, view.trail)),
  );
  const here = useWorkspace((workspace) => workspace.tables);
  const there = useConnections(({ listings }) => listings.get(connection ?? ''));
  useEffect(() => {
    // Listing may sign in, after which a check gets further.
    if (connection)
      void listTables(connection).then(() =>
        updateRun(path, ({ reads }) => ({ reads: reads + 1 })),
      );
  }, [path, connection]);
  const names = connection ? (there?.tables ?? []).map(dottedName) : here.map(({ name }) => name);
  return (
    <>
      <NamePicker {...props} choices={nameChoices(names)} />
      {connection && there && (
        <span className="faint">
          {there.problem?.message ??
            `${there.tables ? counted(names.length, 'table') : 'Listing the tables'} on ${connection}`}
        </span>
      )}
    </>
  );
}

function SqliteTablePicker({ file, ...props }: Props & { file: string }): ReactNode {
  const path = useDocument((document) => document.path);
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(file);
  const { value } = useAnswer(file, (options) =>
    call('sqlite.tables', { file: isAbsolute ? file : `${path}/../${file}` }, options),
  );
  const choices = nameChoices((value?.tables ?? []).map(({ name }) => name));
  return <NamePicker {...props} choices={choices} />;
}

function ColumnPicker(props: Props<'column'>): ReactNode {
  const columns = useColumns(props.spec);
  const chosen = findColumn(columns, shown(props.value));
  return (
    <NamePicker
      {...props}
      choices={columnChoices(columns)}
      mark={chosen && <TypeMark type={chosen.type} />}
    />
  );
}

function ColumnList({ spec, setting, value }: Props<'columns'>): ReactNode {
  const { set } = use(FormContext);
  const columns = useColumns(spec);
  const names = Array.isArray(value) ? value.map((name) => shown(name)) : [];
  const others = columns.filter(({ name }) => !names.includes(name));
  return (
    <div className="column-list">
      {names.map((name, at) => {
        const column = findColumn(columns, name);
        return (
          <div key={at} className="row">
            <TypeMark type={column?.type ?? ''} />
            <span className={column || columns.length === 0 ? 'clip fill' : 'clip fill error'}>
              {name}
            </span>
            {at > 0 && (
              <IconButton
                icon={ArrowUp}
                label={`Move ${name} up`}
                onClick={() => set(setting, movedUp(names, at))}
              />
            )}
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => set(setting, names.toSpliced(at, 1))}
            />
          </div>
        );
      })}
      <Picker
        several
        label="Search columns"
        choices={columnChoices(others)}
        fromText={asTyped}
        onChoose={(name) => set(setting, [...names, name])}
      >
        <Button look="quiet" icon={Plus} aria-label={`Add column to ${spec.label}`}>
          Add column
        </Button>
      </Picker>
    </div>
  );
}

/** The control for one setting that is not a list of further settings. */
export function Control(props: Props): ReactNode {
  const { spec, setting, value } = props;
  const { set, problem, parameters, columnsOf, inputs, settings } = use(FormContext);
  const tables = useWorkspace((workspace) => workspace.tables);
  const own = String(problem?.setting) === String(setting) ? problem : undefined;
  const text = shown(value);
  const common = {
    'aria-label': spec.label,
    'aria-invalid': !!own,
    placeholder: spec.placeholder,
    value: text,
  };
  const onChange = ({ target }: { target: { value: string } }): void => set(setting, target.value);

  switch (spec.kind) {
    case 'column':
      return <ColumnPicker {...props} spec={spec} />;
    case 'columns':
      return <ColumnList {...props} spec={spec} />;
    case 'connection':
      return (
        <ConnectionField
          {...spec}
          value={text}
          faulty={!!own}
          onValue={(name) => set(setting, name)}
        />
      );
    case 'file':
      return <FileField {...common} onValue={(file) => set(setting, file)} />;
    case 'choice':
      return (
        <select className="input" {...common} onChange={onChange}>
          {Object.entries(spec.options).map(([key, label]) => (
            <option key={key} value={key}>
              {label}
            </option>
          ))}
          {[...new Set([...parameters.map(reference), text])]
            .filter((each) => !(each in spec.options))
            .map((each) => (
              <option key={each}>{each}</option>
            ))}
        </select>
      );
    case 'script': {
      const language = shown(settings[spec.languageFrom]) || 'sql';
      return (
        <ScriptEditor
          key={language}
          language={language}
          className={`code-field query${own ? ' faulty' : ''}`}
          label={spec.label}
          value={text}
          problem={own}
          onChange={(script) => set(setting, script)}
        />
      );
    }
    case 'expression':
    case 'query': {
      const names = {
        tables: [...(spec.kind === 'query' ? inputs : []), ...tables],
        columns: columnsOf(),
        parameters,
      };
      const className = `code-field ${spec.kind}${own ? ' faulty' : ''}`;
      return (
        <SqlEditor
          key={dialectOf(spec, settings)}
          dialect={dialectOf(spec, settings)}
          className={className}
          label={spec.label}
          placeholder={spec.placeholder}
          value={text}
          names={names}
          problem={own}
          onChange={(sql) => set(setting, sql)}
        />
      );
    }
  }
  if (spec.kind === 'boolean' && typeof value === 'boolean') {
    return (
      <label className="row">
        <input
          type="checkbox"
          checked={value}
          onChange={({ target }) => set(setting, target.checked)}
        />
        {spec.label}
      </label>
    );
  }
  if (spec.kind === 'table' && spec.inFile)
    return <SqliteTablePicker {...props} file={shown(settings[spec.inFile])} />;
  if (spec.kind === 'table' && spec.existing) return <TablePicker {...props} />;
  if (spec.kind === 'text' && spec.suggests)
    return (
      <SuggestedName {...common} suggests={spec.suggests} onValue={(name) => set(setting, name)} />
    );
  if (spec.kind === 'text' && spec.multiline)
    return (
      <textarea
        className="input rows"
        wrap={spec.multiline === 'rows' ? 'off' : 'soft'}
        {...common}
        onChange={onChange}
      />
    );
  return <input className="input" {...common} onChange={onChange} />;
}
