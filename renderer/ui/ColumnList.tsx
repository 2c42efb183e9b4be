import type { ReactNode } from 'react';
import type { Column } from '../../operators/core/columns';
import { TypeMark } from './TypeMark';

/** Under a table in the repository. `declared` is the type in its server's own words. */
export function ColumnList({
  columns = [],
}: {
  columns?: (Column & { declared?: string })[];
}): ReactNode {
  return (
    <ul className="table-columns">
      {columns.map(({ name, type, declared = type }) => (
        <li key={name} className="row" title={declared}>
          <TypeMark type={type} />
          <span className="clip">{name}</span>
        </li>
      ))}
    </ul>
  );
}
