import path from 'node:path';
import { sameName, type Column } from '../../../operators/core/columns';
import { OTHER_MODES } from '../../../operators/core/fixes';
import { locating, notice, SluiceError } from '../../../operators/core/problem';
import type { Effect, Load } from '../../../operators/core/services';
import { identifier, identifiers } from '../../../operators/core/sql';
import type { SqliteMode, SqliteServices } from '../../../operators/core/sqlite-services';
import { counted, listed, quoted } from '../../../operators/core/wording';
import type { TableInfo } from '../../contract/tables';
import type { SqliteOutcome, SqliteReply, SqliteRequest } from '../../connectors/sqlite/messages';
import { SqliteFile, stampOf } from '../../connectors/sqlite/sqlite-file';
import { columnsFor, likelyType } from '../../connectors/sqlite/types';
import { UNWATCHED, type Session } from '../../stores/tables/session';
import type { Resources } from '../resources';
import { fillTable, rowsForSqlite, sqliteType } from './tables';

async function succeed(
  { options }: Resources,
  file: SqliteFile,
  request: Omit<SqliteRequest, 'bytes'>,
  signal: AbortSignal,
): Promise<SqliteReply> {
  const reply = await file.run(options.bundle, request, signal);
  if (reply.failure)
    throw new SluiceError('query-failed', `${path.basename(file.file)}: ${reply.failure.message}.`);
  return reply;
}

const listings = new Map<string, { stamp: string; tables: TableInfo[] }>();

export async function sqliteTables(resources: Resources, location: string): Promise<TableInfo[]> {
  const [stamp, known] = [stampOf(location), listings.get(location)];
  if (known?.stamp === stamp) return known.tables;
  const script = `SELECT t.name, t.type, c.name, c.type FROM sqlite_schema t, pragma_table_xinfo(t.name) c
    WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND c.hidden <> 1 ORDER BY t.name, c.cid`;
  const { outcomes } = await succeed(
    resources,
    await SqliteFile.read(location),
    { script },
    UNWATCHED.signal,
  );
  const tables: TableInfo[] = [];
  for (const [name, kind, column, declared] of (outcomes[0]?.rows ?? []) as [
    string,
    string,
    string,
    string,
  ][]) {
    if (tables.at(-1)?.name !== name) tables.push({ name, isView: kind === 'view', columns: [] });
    tables.at(-1)?.columns.push({ name: column, type: likelyType(declared) });
  }
  listings.set(location, { stamp, tables });
  return tables;
}

async function tableLoad(resources: Resources, location: string, wanted: string): Promise<Load> {
  const tables = await sqliteTables(resources, location).catch(locating({ setting: ['file'] }));
  const table = tables.find(({ name }) => sameName(name, wanted));
  if (!table) {
    throw new SluiceError(
      'missing-table',
      `${path.basename(location)} has no table ${quoted(wanted)}.`,
      {
        setting: ['table'],
        hint: `It has ${listed(tables.map(({ name }) => name)) || 'none'}.`,
      },
    );
  }
  return {
    fingerprint: table.isView
      ? undefined
      : JSON.stringify(['sqlite', location, stampOf(location), table.name]),
    reads: [{ kind: 'file', name: location }],
    keepsNames: !table.isView,
    columns: { out: table.columns },
    notices: [],
    async fill(session, tableFor) {
      const script = `SELECT * FROM ${identifier(table.name)}`;
      const [{ names, rows }] = (
        await succeed(resources, await SqliteFile.read(location), { script }, session.signal)
      ).outcomes as [SqliteOutcome];
      const columns = columnsFor(names, rows).map((column, at): Column =>
        rows.some((row) => row[at] !== null) ? column : (table.columns[at] ?? column),
      );
      await fillTable(session as Session, tableFor('out'), columns, rows);
      const mixed = columns.filter(
        ({ type }, at) => type === 'VARCHAR' && table.columns[at]?.type !== type,
      );
      return mixed.map(({ name }) =>
        notice(
          'mixed-column',
          `${quoted(name)} is read as text: not all of its values are numbers of one kind.`,
        ),
      );
    },
  };
}

/** Whether SQLite would keep this column's values as they are, in a column declared so. */
function keeps(column: Column, stored: Column): boolean {
  const own = sqliteType(column);
  return (
    own === 'BLOB' ||
    stored.type === { INTEGER: 'BIGINT', REAL: 'DOUBLE', TEXT: 'VARCHAR' }[own] ||
    (own === 'REAL' && stored.type === 'BIGINT')
  );
}

/** `fixes` are offered when the table to create is there already. */
export function sqliteStore(
  resources: Resources,
  wanted: string,
  table: string,
  mode: SqliteMode,
  fixes = OTHER_MODES,
): Effect {
  const location = resources.workspace.writable(wanted);
  return {
    target: { kind: 'file', name: location },
    part: table.toLowerCase(),
    replaces: mode !== 'append',
    async prepare(session, { sql, columns, rows: count }) {
      const [name, place] = [identifier(table), `${quoted(table)} in ${path.basename(location)}`];
      const rows = await rowsForSqlite(session as Session, sql, columns);
      const build = async (): Promise<() => void> => {
        const file = await SqliteFile.read(location, true);
        const existing = stampOf(location)
          ? (await sqliteTables(resources, location)).find((each) => sameName(each.name, table))
          : undefined;
        if (existing && mode === 'create') {
          throw new SluiceError('table-exists', `There is already a table ${place}.`, { fixes });
        }
        const altered =
          mode === 'append'
            ? columns.find((column) =>
                existing?.columns.some(
                  (each) => sameName(each.name, column.name) && !keeps(column, each),
                ),
              )
            : undefined;
        if (altered)
          throw new SluiceError(
            'would-alter',
            `${quoted(altered.name)} has another type in ${place}, which could change its values.`,
            { hint: 'Convert it first.' },
          );
        const definition = `CREATE TABLE IF NOT EXISTS ${name} (${columns.map((column) => `${identifier(column.name)} ${sqliteType(column)}`).join(', ')})`;
        const each = {
          sql: `INSERT INTO ${name} (${identifiers(columns.map((column) => column.name))}) VALUES (${columns.map(() => '?').join(', ')})`,
          rows,
        };
        const { bytes } = await succeed(
          resources,
          file,
          {
            script: mode === 'replace' ? `DROP TABLE IF EXISTS ${name}; ${definition}` : definition,
            each,
          },
          session.signal,
        );
        file.refuseIfTouched();
        return () => bytes && file.save(bytes);
      };
      const [stamp, save] = [stampOf(location), await build()];
      return {
        async commit() {
          // An earlier Store of the same run may have saved to this file since.
          (stampOf(location) === stamp ? save : await build())();
          return [notice('stored', `Stored ${counted(count, 'row')} as ${place}.`)];
        },
      };
    },
  };
}

export function sqliteServices(resources: Resources, folder: string): SqliteServices {
  return {
    table: (file, table) => tableLoad(resources, resources.workspace.resolve(folder, file), table),
    store: (file, table, mode) => sqliteStore(resources, path.resolve(folder, file), table, mode),
  };
}
