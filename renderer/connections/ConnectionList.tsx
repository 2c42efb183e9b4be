import { queryConnection } from '../sql/open-console';
import { ColumnList } from '../ui/ColumnList';
import './connections.css';
import { Braces, ChevronDown, ChevronRight, Ellipsis, Eye, Server, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { onServer } from '../../operators/core/bson/namespace';
import { CONNECTION_KINDS, dottedName, placeOf } from '../../operators/core/connection';
import type { Connection, SqlKind } from '../../operators/core/connection';
import { remoteTableSql } from '../../operators/core/remote-sql';
import { formatCount } from '../../operators/core/wording';
import { openCollection, openShell } from '../documents/browser-state';
import { IconButton } from '../ui/Button';
import { CommandButton } from '../ui/CommandButton';
import { draggable } from '../ui/dragging';
import { below, showMenu } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';
import { Section } from '../ui/Section';
import * as connections from './connections';

const { useConnections } = connections;
const FIRST_ROWS = 1000;
/** A longer list gets a filter, and shows no more than this at once. */
const [FEW_TABLES, MOST_SHOWN] = [15, 200];

type Table = NonNullable<connections.Listing['tables']>[number];

function TableItem({ connection, table }: { connection: Connection; table: Table }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const name = dottedName(table);
  const Icon = table.isView ? Eye : Table2;
  const query = `SELECT * FROM ${remoteTableSql(connection.kind as SqlKind, table)} LIMIT ${FIRST_ROWS}`;
  const toggle = async (): Promise<void> => {
    if (!isOpen) await connections.describeTable(connection.name, table);
    setOpen(!isOpen);
  };
  return (
    <li>
      <div className="row expandable">
        <button
          type="button"
          className="list-item fill"
          title={name}
          {...draggable({
            type: 'read-database',
            settings: { connection: connection.name, table: name },
          })}
          onClick={() => attempt(() => queryConnection(connection.name, query, table.name))}
        >
          <Icon className="soft" />
          <span className="clip">{name}</span>
        </button>
        <IconButton
          icon={isOpen && table.columns ? ChevronDown : ChevronRight}
          label={`Columns of ${name}`}
          aria-expanded={isOpen}
          onClick={() => attempt(toggle)}
        />
      </div>
      {isOpen && <ColumnList columns={table.columns} />}
    </li>
  );
}

function CollectionItem({
  connection,
  table,
}: {
  connection: Connection;
  table: Table;
}): ReactNode {
  const namespace = dottedName(table);
  return (
    <li>
      <button
        type="button"
        className="list-item"
        title={namespace}
        onClick={() => openCollection(onServer(connection.name, namespace))}
      >
        <Braces className="soft" />
        <span className="clip">{connection.database ? table.name : namespace}</span>
      </button>
    </li>
  );
}

function Tables({ connection, tables }: { connection: Connection; tables: Table[] }): ReactNode {
  const [filter, setFilter] = useState('');
  const [Item, noun] =
    connection.kind === 'mongodb' ? [CollectionItem, 'collections'] : [TableItem, 'tables'];
  const found = tables.filter((table) =>
    dottedName(table).toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <>
      {tables.length > FEW_TABLES && (
        <input
          className="input"
          aria-label={`Filter the ${noun} of ${connection.name}`}
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <ul>
        {found.slice(0, MOST_SHOWN).map((table) => (
          <Item key={dottedName(table)} connection={connection} table={table} />
        ))}
      </ul>
      {found.length === 0 && <p className="faint">No {noun}.</p>}
      {found.length > MOST_SHOWN && (
        <p className="faint">
          {MOST_SHOWN} of {formatCount(found.length)}
        </p>
      )}
    </>
  );
}

function ConnectionItem({ connection }: { connection: Connection }): ReactNode {
  const { name, kind } = connection;
  const listing = useConnections(({ listings }) => listings.get(name));
  const uses = [
    kind === 'mongodb'
      ? { label: 'Open the Shell', run: () => openShell(name) }
      : { label: 'New Query', run: () => queryConnection(name) },
    { label: 'Refresh', run: () => connections.listTables(name) },
  ];
  const changes = [
    { label: 'Edit…', run: () => connections.editConnection(connection) },
    { label: 'Remove…', run: () => connections.removeConnection(name) },
  ];
  const actions = kind === 'smtp' ? [changes] : [uses, changes];
  const toggle = (): unknown => {
    if (kind === 'smtp') return connections.editConnection(connection);
    return listing ? connections.setListing(name, undefined) : connections.listTables(name);
  };
  return (
    <li className="connection">
      <div className="row expandable">
        <button
          type="button"
          className="list-item fill"
          title={`${CONNECTION_KINDS[kind].title}: ${placeOf(connection)}`}
          aria-expanded={!!listing}
          onClick={() => attempt(toggle)}
          onContextMenu={(event) => showMenu(event, ...actions)}
        >
          <Server className={listing?.tables ? 'connected' : 'soft'} />
          <span className="clip">{name}</span>
        </button>
        <IconButton
          icon={Ellipsis}
          label={`Actions for ${name}`}
          onClick={({ currentTarget }) => showMenu(below(currentTarget), ...actions)}
        />
      </div>
      {listing && (
        <div className="listing">
          {listing.problem && <ProblemView problem={listing.problem} />}
          {listing.tables && <Tables connection={connection} tables={listing.tables} />}
          {!listing.problem && !listing.tables && <p className="faint">Connecting…</p>}
        </div>
      )}
    </li>
  );
}

export function ConnectionList(): ReactNode {
  const all = useConnections((state) => state.all);
  const problem = useConnections((state) => state.problem);
  return (
    <Section
      title="Connections"
      action={<CommandButton command="new-connection" />}
      empty="Reach a database server."
    >
      {problem
        ? [
            <li key="" className="faint error">
              {problem.message}
            </li>,
          ]
        : all.map((connection) => <ConnectionItem key={connection.name} connection={connection} />)}
    </Section>
  );
}
