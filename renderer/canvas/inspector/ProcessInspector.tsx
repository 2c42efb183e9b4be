import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { freeName } from '../../../operators/core/columns';
import type { Parameter } from '../../../operators/core/process';
import { Button, IconButton } from '../../ui/Button';
import { Prose } from '../../ui/Prose';
import { useDocument } from '../document-context';
import { edit } from '../model/documents';
import { FileField } from './FileField';
import { InputWires } from './InputWires';

function ParameterFields({
  parameter: { name, type, value },
  at,
}: {
  parameter: Parameter;
  at: number;
}): ReactNode {
  const change = (part: Partial<Parameter>): void =>
    edit(
      (_, { parameters }) => Object.assign(parameters[at] ?? {}, part),
      `parameter ${at} ${Object.keys(part).join()}`,
    );
  const label = `Value of ${name}`;
  return (
    <fieldset aria-label={`parameter ${at + 1}`}>
      <div className="item-fields">
        <div className="row">
          <input
            className="input"
            aria-label="Name"
            value={name}
            onChange={({ target }) => change({ name: target.value.replace(/[\s{}=]/g, '_') })}
          />
          <select
            className="input parameter-type"
            aria-label="Type"
            value={type}
            onChange={({ target }) => change({ type: target.value as Parameter['type'] })}
          >
            <option value="text">Text</option>
            <option value="number">Number</option>
            <option value="file">File</option>
          </select>
        </div>
        {type === 'file' ? (
          <FileField aria-label={label} value={value} onValue={(file) => change({ value: file })} />
        ) : (
          <input
            className="input"
            aria-label={label}
            placeholder="Value"
            value={value}
            onChange={({ target }) => change({ value: target.value })}
          />
        )}
      </div>
      <IconButton
        icon={X}
        label={`Remove ${name}`}
        onClick={() => edit((_, { parameters }) => parameters.splice(at, 1))}
      />
    </fieldset>
  );
}

function addParameter(): void {
  edit((_, { parameters }) => {
    const name = freeName(
      'parameter',
      parameters.map((each) => each.name),
    );
    parameters.push({ name, type: 'text', value: '' });
  });
}

export function ProcessInspector(): ReactNode {
  const { description, parameters } = useDocument(({ process }) => process);
  const isInNest = useDocument(({ view }) => view.trail.length > 0);
  return (
    <>
      <header className="toolbar">
        <h2>Process</h2>
      </header>
      <div className="fields fill scroll">
        <label className="field">
          <span className="label">Description</span>
          <textarea
            className="input"
            placeholder="What this process is for"
            value={description}
            onChange={({ target }) =>
              edit((_, process) => (process.description = target.value), 'description')
            }
          />
        </label>
        <div className="field">
          <span className="label">Parameters</span>
          <div className="item-list">
            {parameters.map((parameter, at) => (
              <ParameterFields key={at} parameter={parameter} at={at} />
            ))}
            <Button look="quiet" icon={Plus} onClick={addParameter}>
              Add parameter
            </Button>
          </div>
          <Prose
            small
            paragraphs={[
              'Write `%{name}` in any setting to use one. On the command line, `--set name=value` overrides it.',
            ]}
          />
        </div>
        <details>
          <summary>{isInNest ? 'Outputs of this Nest' : 'Results'}</summary>
          <div className="item-fields">
            <InputWires />
          </div>
        </details>
      </div>
    </>
  );
}
