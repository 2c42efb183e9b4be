import './documents.css';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { extendedJson } from '../../operators/core/bson/extended-json';
import { getField, isDoc, typeOf, type Doc, type Value } from '../../operators/core/bson/value';
import { counted, formatCount } from '../../operators/core/wording';
import { DOCUMENT_PAGE } from '../../main/contract/documents';
import { IconButton } from '../ui/Button';
import { DocumentTree, previewOf, type EditField } from './DocumentTree';

const VIEWS = { tree: 'Tree', json: 'JSON', table: 'Table' };
export type View = keyof typeof VIEWS;

export function ViewChoice({
  view,
  onChoose,
}: {
  view: View;
  onChoose: (view: View) => void;
}): ReactNode {
  return (
    <span className="view-choice">
      {Object.entries(VIEWS).map(([id, title]) => (
        <button
          key={id}
          type="button"
          aria-pressed={id === view}
          onClick={() => onChoose(id as View)}
        >
          {title}
        </button>
      ))}
    </span>
  );
}

export function Pager({
  offset,
  count,
  onMove,
}: {
  offset: number;
  count: number;
  onMove: (offset: number) => void;
}): ReactNode {
  if (count <= DOCUMENT_PAGE && offset === 0)
    return <span className="soft pager">{counted(count, 'document')}</span>;
  return (
    <span className="row soft pager">
      {formatCount(Math.min(count, offset + 1))}–
      {formatCount(Math.min(count, offset + DOCUMENT_PAGE))} of {formatCount(count)}
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={offset === 0}
        onClick={() => onMove(offset - DOCUMENT_PAGE)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={offset + DOCUMENT_PAGE >= count}
        onClick={() => onMove(offset + DOCUMENT_PAGE)}
      />
    </span>
  );
}

function indentedJson(value: Value, indent = ''): string {
  const line = extendedJson(value, 'relaxed');
  if ((!isDoc(value) && !Array.isArray(value)) || line.length === 2) return line;
  const inner = `${indent}  `;
  const items = Object.entries(value).map(
    ([name, each]) =>
      `${inner}${isDoc(value) ? `${JSON.stringify(name)}: ` : ''}${indentedJson(each, inner)}`,
  );
  return `${line[0]}\n${items.join(',\n')}\n${indent}${line.at(-1)}`;
}

interface Props {
  documents: Doc[];
  view: View;
  actions?: (doc: Doc) => ReactNode;
  editor?: (doc: Doc) => EditField;
}

function DocumentTable({ documents, actions }: Props): ReactNode {
  const names = [...new Set(documents.flatMap((doc) => Object.keys(doc)))];
  const cell = (value: Value | undefined, name: string): ReactNode => (
    <td key={name} className="value clip selectable" data-type={typeOf(value)}>
      {value === undefined ? 'no field' : previewOf(value)}
    </td>
  );
  return (
    <table className="plain-table">
      <thead>
        <tr>
          {actions && (
            <th>
              <span className="unseen">Actions</span>
            </th>
          )}
          {names.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {documents.map((doc, at) => (
          <tr key={at}>
            {actions && <td className="tight">{actions(doc)}</td>}
            {names.map((name) => cell(getField(doc, name), name))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function DocumentList(props: Props): ReactNode {
  const { documents, view, actions, editor } = props;
  if (view === 'table') return <DocumentTable {...props} />;
  return (
    <div className="document-cards">
      {documents.map((doc, at) => (
        <article key={editor ? extendedJson(doc._id ?? at, 'exact') : at} className="document-card">
          {view === 'tree' ? (
            <DocumentTree value={doc} onEdit={editor?.(doc)} />
          ) : (
            <pre className="selectable">{indentedJson(doc)}</pre>
          )}
          {actions && <div className="card-actions">{actions(doc)}</div>}
        </article>
      ))}
    </div>
  );
}
