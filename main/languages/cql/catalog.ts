import { sameName } from '../../../operators/core/columns';
import { locating } from '../../../operators/core/problem';
import { identifier } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { CATALOG_SCHEMA, type WriteLog } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import { requireTable } from '../../stores/tables/table-list';
import { describeKeyed, type KeyedTable } from './keyed-table';
import { fail, type Cursor, type Name } from './tokens';

/** What a console remembers between statements. */
export interface CqlState {
  keyspace: string;
  /** Describing a table takes longer than looking a key up in it. */
  known: Map<string, { version: string; table: KeyedTable }>;
}

export const newCqlState = (): CqlState => ({ keyspace: 'main', known: new Map() });

interface TableName extends Name {
  keyspace: Name;
  sql: string;
}

/** A keyspace is a schema of the workspace's tables. */
export class CqlCatalog {
  /** Those that this script has used. Its own writes of rows do not outdate them. */
  private readonly used = new Map<string, KeyedTable>();

  constructor(
    readonly session: Session,
    private readonly writes: WriteLog,
    readonly state: CqlState,
  ) {}

  async keyspaces(): Promise<string[]> {
    const rows = await this.session.cells(`SELECT schema_name FROM duckdb_schemas()
      WHERE database_name = '${DATABASE}' AND schema_name <> '${CATALOG_SCHEMA}' ORDER BY 1`);
    return rows.flat() as string[];
  }

  async findKeyspace({ name }: Name): Promise<string | undefined> {
    return (await this.keyspaces()).find((each) => sameName(each, name));
  }

  async keyspace(wanted: Name): Promise<string> {
    return (
      (await this.findKeyspace(wanted)) ??
      fail(wanted, `There is no keyspace ${quoted(wanted.name)}.`, undefined, 'not-found')
    );
  }

  /** Its `name` is the one that the rest of Sluice knows it by. */
  nameAt(cursor: Cursor): TableName {
    const first = cursor.name();
    const [keyspace, { name }] = cursor.take('.')
      ? [first, cursor.name()]
      : [{ ...first, name: this.state.keyspace }, first];
    return {
      ...cursor.since(first),
      keyspace,
      name: sameName(keyspace.name, 'main') ? name : `${keyspace.name}.${name}`,
      sql: `${DATABASE}.${identifier(keyspace.name)}.${identifier(name)}`,
    };
  }

  async table(wanted: Name): Promise<KeyedTable> {
    const table = this.used.get(wanted.name) ?? (await this.current(wanted));
    this.used.set(wanted.name, table);
    return table;
  }

  /** For a statement that may change how tables are defined. */
  forgetTables(): void {
    this.used.clear();
  }

  private async current({ name, start, end }: Name): Promise<KeyedTable> {
    const version = this.writes.versionOf({ kind: 'table', name });
    const known = this.state.known.get(name);
    if (known?.version === version) return known.table;
    const stored = await requireTable(this.session, name).catch(locating({ span: { start, end } }));
    const table = await describeKeyed(this.session, stored);
    this.state.known.set(name, { version, table });
    return table;
  }
}
