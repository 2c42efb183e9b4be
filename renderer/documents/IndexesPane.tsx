import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { briefText } from '../../operators/core/bson/shell-text';
import type { Doc } from '../../operators/core/bson/value';
import { decode } from '../../operators/core/bson/wire';
import { quoted } from '../../operators/core/wording';
import { call } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { useWorkspace } from '../engine/workspace-data';
import { Button, IconButton } from '../ui/Button';
import { attempt, toast } from '../ui/overlay-store';
import { showProgress } from './show-progress';
import { AnswerStatus } from './AnswerStatus';

const PROPERTIES = {
  unique: 'unique',
  sparse: 'sparse',
  partialFilterExpression: 'partial',
  weights: 'text',
  expireAfterSeconds: 'TTL',
};

export function IndexesPane({ name }: { name: string }): ReactNode {
  const version = useWorkspace((workspace) => workspace.version);
  const [key, setKey] = useState('');
  const [unique, setUnique] = useState(false);
  const answer = useAnswer(version, (options) =>
    call('documents.method', { name, method: 'getIndexes', args: [] }, options),
  );
  const create = (...args: string[]): Promise<unknown> =>
    showProgress('Building the index', (options) =>
      call('documents.method', { name, method: 'createIndex', args }, options),
    );
  const drop = async ({ key: fields = null, ...options }: Doc): Promise<void> => {
    await call('documents.method', {
      name,
      method: 'dropIndex',
      args: [JSON.stringify(options.name)],
    });
    toast(`Dropped ${quoted(options.name as string)}.`, {
      label: 'Undo',
      run: () => create(briefText(fields), briefText(options)),
    });
  };
  return (
    <>
      <form
        className="toolbar query-bar"
        action={() => attempt(() => create(key, `{ unique: ${unique} }`).then(() => setKey('')))}
      >
        <input
          className="input fill"
          aria-label="Fields of the new index"
          placeholder="{ city: 1, age: -1 }"
          required
          value={key}
          onChange={({ target }) => setKey(target.value)}
        />
        <label className="row">
          <input
            type="checkbox"
            checked={unique}
            onChange={({ target }) => setUnique(target.checked)}
          />
          Unique
        </label>
        <Button type="submit" icon={Plus}>
          Create index
        </Button>
      </form>
      <div className="fill scroll pane">
        <AnswerStatus answer={answer} />
        <table className="plain-table">
          <thead>
            <tr>
              <th>Name</th>
              <th>Fields</th>
              <th>Properties</th>
              <th>
                <span className="unseen">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {(decode(answer.value ?? '[]') as Doc[]).map((index) => {
              const title = index.name as string;
              return (
                <tr key={title}>
                  <td>{title}</td>
                  <td className="value">{briefText(index.key ?? null)}</td>
                  <td>
                    {title === '_id_'
                      ? 'unique'
                      : Object.entries(PROPERTIES)
                          .flatMap(([field, word]) => (field in index ? word : []))
                          .join(', ')}
                  </td>
                  <td className="tight">
                    {title !== '_id_' && (
                      <IconButton
                        icon={Trash2}
                        label={`Drop ${title}`}
                        onClick={() => attempt(() => drop(index))}
                      />
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </>
  );
}
