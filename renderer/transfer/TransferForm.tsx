import type { ReactNode } from 'react';
import { familyOf, namesOf } from '../../operators/core/columns';
import { takesSql } from '../../operators/core/connection';
import { useConnections } from '../connections/connections';
import { useWorkspace } from '../engine/workspace-data';
import { TypeMark } from '../ui/TypeMark';
import { localName, NEW_PLAN, type RemoteShape, type TransferPlan } from './transfer-plan';

interface Props {
  plan: TransferPlan;
  /** Of the connection. */
  tables: string[];
  shape?: RemoteShape;
  onChange: (change: Partial<TransferPlan>) => void;
}

type Options = [value: string, label: string][];
type TextKey = Exclude<keyof TransferPlan, 'columns'>;

const named = (none: string, names: string[]): Options => [
  ['', none],
  ...names.map((name): Options[0] => [name, name]),
];

/** A choice among `options`, or else text. `resets` are the choices that depend on this one. */
function Row(
  props: Props & {
    name: TextKey;
    label: string;
    options?: Options;
    placeholder?: string;
    resets?: (keyof TransferPlan)[];
  },
): ReactNode {
  const { plan, name, label, options, placeholder, resets = [], onChange } = props;
  const control = {
    className: 'input',
    'aria-label': label,
    value: plan[name],
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({
        ...Object.fromEntries(resets.map((each) => [each, NEW_PLAN[each]])),
        [name]: target.value,
      }),
  };
  return (
    <label>
      <span className="soft">{label}</span>
      {options ? (
        <select {...control}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input {...control} placeholder={placeholder} spellCheck={false} />
      )}
    </label>
  );
}

function ColumnChoice({ plan, shape, onChange }: Props): ReactNode {
  const all = namesOf(shape?.columns ?? []);
  const chosen = plan.columns.length ? plan.columns : all;
  const toggle = (name: string): void => {
    const next = all.filter((each) => chosen.includes(each) !== (each === name));
    onChange({ columns: next.length === all.length ? [] : next });
  };
  return (
    <div className="transfer-list">
      <span className="soft">Columns</span>{' '}
      <fieldset className="transfer-columns scroll" aria-label="Columns">
        {shape?.columns.map(({ name, type }) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={chosen.includes(name)}
              disabled={chosen.length === 1 && chosen[0] === name}
              onChange={() => toggle(name)}
            />
            <TypeMark type={type} />
            <span className="clip">{name}</span>
          </label>
        ))}
      </fieldset>
    </div>
  );
}

function ImportRows(props: Props): ReactNode {
  const { plan, shape, tables } = props;
  const growing = shape?.columns.filter(({ type }) => /number|date/.test(familyOf(type))) ?? [];
  return (
    <>
      <Row
        {...props}
        name="table"
        label="Table"
        options={named('Choose a table', tables)}
        resets={['columns', 'where', 'checkColumn']}
      />
      {shape && <ColumnChoice {...props} />}
      <Row
        {...props}
        name="where"
        label="Only rows where"
        placeholder="A condition in the server’s SQL"
      />
      <Row
        {...props}
        name="checkColumn"
        label="Each time"
        options={[
          ['', 'All of the rows'],
          ...growing.map(({ name }): Options[0] => [name, `Rows with a later ${name}`]),
        ]}
      />
      <h3>To the workspace</h3>
      <Row
        {...props}
        name="into"
        label="As"
        options={Object.entries({
          table: 'A table',
          text: 'Text files',
          avro: 'Avro files',
          parquet: 'Parquet files',
        })}
      />
      <Row
        {...props}
        name="local"
        label={plan.into === 'table' ? 'Table name' : 'Folder'}
        placeholder={localName(plan)}
      />
      {!plan.checkColumn && (
        <Row
          {...props}
          name="ifExists"
          label="If it exists"
          options={Object.entries({ stop: 'Stop', append: 'Add to it', replace: 'Replace it' })}
        />
      )}
    </>
  );
}

function ExportRows(props: Props): ReactNode {
  const { plan, shape, tables } = props;
  const own = useWorkspace((workspace) => workspace.tables).map(({ name }) => name);
  const ways = {
    insert: 'Add the rows',
    updateonly: 'Update rows',
    allowinsert: 'Update or add rows',
    ...(plan.from === 'table' && { create: 'Make a new table' }),
  };
  const usualKey = shape?.primaryKey.length
    ? `The primary key (${shape.primaryKey.join(', ')})`
    : 'Choose a column';
  return (
    <>
      <Row
        {...props}
        name="how"
        label="How"
        options={Object.entries(ways)}
        resets={plan.how === 'create' ? ['table'] : []}
      />
      <Row
        {...props}
        name="table"
        label="Table"
        options={plan.how === 'create' ? undefined : named('Choose a table', tables)}
        resets={['key']}
      />
      {/update|allow/.test(plan.how) && (
        <Row
          {...props}
          name="key"
          label="Match rows on"
          options={named(usualKey, namesOf(shape?.columns ?? []))}
        />
      )}
      <h3>From the workspace</h3>
      <Row
        {...props}
        name="from"
        label="Read"
        options={Object.entries({ table: 'A table', folder: 'A folder of files' })}
        resets={plan.how === 'create' ? ['local', 'how', 'table'] : ['local']}
      />
      <Row
        {...props}
        name="local"
        label={plan.from === 'table' ? 'Table name' : 'Folder'}
        options={plan.from === 'table' ? named('Choose a table', own) : undefined}
      />
    </>
  );
}

export function TransferForm(props: Props): ReactNode {
  const isImport = props.plan.direction === 'import';
  const connections = useConnections((state) => state.all).filter(
    ({ kind }) => takesSql(kind) && (isImport || kind !== 'hive'),
  );
  return (
    <div className="import-settings transfer-form scroll">
      <Row
        {...props}
        name="direction"
        label="Direction"
        options={Object.entries({
          import: 'Import from a database',
          export: 'Export to a database',
        })}
        resets={['local', 'table', 'how', 'columns', 'where', 'checkColumn']}
      />
      <h3>{isImport ? 'From the database' : 'To the database'}</h3>
      <Row
        {...props}
        name="connection"
        label="Connection"
        options={named(
          'Choose a connection',
          connections.map(({ name }) => name),
        )}
        resets={['table', 'columns', 'where', 'checkColumn', 'key']}
      />
      {isImport ? <ImportRows {...props} /> : <ExportRows {...props} />}
    </div>
  );
}
