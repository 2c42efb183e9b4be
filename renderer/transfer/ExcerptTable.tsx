import type { ReactNode } from 'react';
import { familyOf, type Column } from '../../operators/core/columns';
import { counted, formatCount } from '../../operators/core/wording';
import { shownText } from '../results/shown-text';
import { Scroller } from '../ui/Scroller';
import type { Excerpt } from './use-preview';

const MOST_COLUMNS = 200;

interface Props {
  label: string;
  excerpt: Excerpt;
  /** Shown under a column's name. */
  below?: (column: Column) => ReactNode;
}

/** A plain table, since the grid's menus would take the place of the dialog that this is in. */
export function ExcerptTable({ label, excerpt, below }: Props): ReactNode {
  const { rows, count } = excerpt;
  const columns = excerpt.columns.slice(0, MOST_COLUMNS);
  const families = columns.map(({ type }) => familyOf(type));
  return (
    <Scroller className="excerpt fill selectable">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col">
                <div className="clip" title={column.name}>
                  {column.name}
                </div>
                {below?.(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at}>
              {row.slice(0, MOST_COLUMNS).map((cell, index) => (
                <td
                  key={index}
                  className={`${families[index]}${cell === null ? ' faint missing' : ''}`}
                >
                  {shownText(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {count > rows.length && (
        <p className="faint">
          Showing {rows.length} of {counted(count, 'row')}.
        </p>
      )}
      {excerpt.columns.length > MOST_COLUMNS && (
        <p className="faint">
          Showing {MOST_COLUMNS} of {formatCount(excerpt.columns.length)} columns.
        </p>
      )}
    </Scroller>
  );
}
