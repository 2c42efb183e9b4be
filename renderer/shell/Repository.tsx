import { ChevronDown, ChevronRight, Eye, Table2, Workflow } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TableInfo } from '../../main/contract/tables';
import { formatCount } from '../../operators/core/wording';
import { addAfterSelection } from '../canvas/model/actions';
import {
  duplicateProcess,
  openProcess,
  processTitle,
  renameProcess,
  trashProcess,
} from '../canvas/model/documents';
import { ConnectionList } from '../connections/ConnectionList';
import { CollectionList } from '../documents/CollectionList';
import { useWorkspace } from '../engine/workspace-data';
import { FileTree } from '../files/FileTree';
import { saveHandOut } from '../hand-outs/hand-out-commands';
import { NotebookList } from '../notebook/NotebookList';
import { SqliteList } from '../sqlite/SqliteList';
import { IconButton } from '../ui/Button';
import { ColumnList } from '../ui/ColumnList';
import { CommandButton } from '../ui/CommandButton';
import { draggable } from '../ui/dragging';
import { showMenu } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { Section } from '../ui/Section';
import { openTab, tabId, useLayout } from './layout';
import { dropTable } from './table-actions';

function ProcessItem({ path }: { path: string }): ReactNode {
  const isActive = useLayout(({ active }) => active === tabId({ kind: 'process', name: path }));
  const actions = [
    [
      { label: 'Rename…', run: () => renameProcess(path) },
      { label: 'Duplicate', run: () => duplicateProcess(path) },
      { label: 'Save as a Hand-out…', run: () => saveHandOut(path) },
    ],
    [{ label: 'Move to Trash', run: () => trashProcess(path) }],
  ];
  return (
    <li>
      <button
        type="button"
        className="list-item"
        aria-current={isActive}
        onClick={() => attempt(() => openProcess(path))}
        onContextMenu={(event) => showMenu(event, ...actions)}
      >
        <Workflow className="soft" />
        <span className="clip">{processTitle(path)}</span>
      </button>
    </li>
  );
}

/** Short of room, the database's name gives way before the table's. */
function TableName({ name }: { name: string }): ReactNode {
  const start = name.indexOf('.') + 1;
  return (
    <span className="table-name fill">
      <span className="clip soft">{name.slice(0, start)}</span>
      <span className="clip">{name.slice(start)}</span>
    </span>
  );
}

function TableItem({ table: { name, isView, columns, rows } }: { table: TableInfo }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isActive = useLayout(({ active }) => active === tabId({ kind: 'table', name }));
  const retrieve = { type: 'retrieve', settings: { table: name } };
  const Icon = isView ? Eye : Table2;
  const actions = [
    [{ label: 'Add to Canvas', run: () => addAfterSelection(retrieve) }],
    [{ label: 'Delete…', run: () => dropTable(name) }],
  ];
  return (
    <li>
      <div className="row expandable">
        <button
          type="button"
          className="list-item fill"
          aria-current={isActive}
          title={name}
          {...draggable(retrieve)}
          onClick={() => openTab({ kind: 'table', name })}
          onContextMenu={(event) => showMenu(event, ...actions)}
        >
          <Icon className="soft" />
          <TableName name={name} />
          <span className="faint">{rows === undefined ? 'view' : formatCount(rows)}</span>
        </button>
        <IconButton
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`Columns of ${name}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {isOpen && <ColumnList columns={columns} />}
    </li>
  );
}

export function Repository(): ReactNode {
  const processes = useWorkspace((workspace) => workspace.processes);
  const tables = useWorkspace((workspace) => workspace.tables);
  return (
    <nav className="sidebar fill scroll" aria-label="Repository">
      <Section
        title="Processes"
        action={<CommandButton command="new-process" />}
        empty="Drop a file to start one."
      >
        {processes.map((path) => (
          <ProcessItem key={path} path={path} />
        ))}
      </Section>
      <NotebookList />
      <Section
        title="Tables"
        action={<CommandButton command="import-table" />}
        empty="Import a file, or store a result."
      >
        {tables.map((table) => (
          <TableItem key={table.name} table={table} />
        ))}
      </Section>
      <CollectionList />
      <ConnectionList />
      <FileTree />
      <SqliteList />
    </nav>
  );
}
