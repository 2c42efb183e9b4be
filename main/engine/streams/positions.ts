import { randomUUID } from 'node:crypto';
import { foldName } from '../../../operators/core/columns';
import { notice, SluiceError, type Problem } from '../../../operators/core/problem';
import { literal } from '../../../operators/core/sql';
import { CATALOG_SCHEMA } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import { listTables } from '../../stores/tables/table-list';
import type { ProcessJob } from '../planning/process-job';
import type { Parcel } from './intake';

const VERSION = 1;
const STREAMS = `${DATABASE}.${CATALOG_SCHEMA}.streams`;
const POSITIONS = `${DATABASE}.${CATALOG_SCHEMA}.stream_positions`;

/** Whose position it is. */
interface Reader {
  operator: string;
  /** What it reads, and how. Another file or topic has another position. */
  source: string;
  /** The tables that the stream fills. The position means nothing without them. */
  tables: string[];
}

interface Saved {
  id: string;
  version: number;
  origin: string;
  tables: string[];
}

/** How far a source has got. It is kept beside the tables, so that both commit together. */
export class Position {
  private isRegistered = false;

  private constructor(
    private readonly id: string,
    private readonly origin: string,
    private readonly reader: Reader,
    readonly parts: ReadonlyMap<string, unknown>,
    /** The tables that hold the messages before it. */
    readonly continued: readonly string[],
    readonly notices: Problem[],
  ) {}

  static async find(job: ProcessJob, reader: Reader, restarts: boolean): Promise<Position> {
    const { session, origin, resources } = job;
    const tables = reader.tables.map(foldName);
    await session.run(`
      CREATE TABLE IF NOT EXISTS ${STREAMS} (
        id VARCHAR, version INTEGER, origin VARCHAR, operator VARCHAR, source VARCHAR,
        tables VARCHAR[], started_at TIMESTAMPTZ
      );
      CREATE TABLE IF NOT EXISTS ${POSITIONS} (
        stream VARCHAR, part VARCHAR, position VARCHAR, PRIMARY KEY (stream, part)
      )`);
    const candidates = await session.rows<Saved>(`
      SELECT id, version, origin, tables FROM ${STREAMS}
      WHERE operator = ${literal(reader.operator)} AND source = ${literal(reader.source)}
      ORDER BY started_at DESC`);
    const saved = candidates.find((each) => {
      const sharesTable = each.tables.some((table) => tables.includes(table));
      // A process that was renamed or moved is known by its tables.
      return each.origin === origin
        ? sharesTable || each.tables.length + tables.length === 0
        : sharesTable && resources.workspace.lacks(each.origin);
    });
    if (saved && saved.version > VERSION)
      throw new SluiceError('newer-position', 'A newer Sluice saved this stream’s position.', {
        hint: 'Update Sluice to go on from it.',
      });
    const make = (
      parts: Map<string, unknown>,
      continued: string[],
      ...notices: Problem[]
    ): Position =>
      new Position(
        saved?.id ?? randomUUID(),
        origin,
        { ...reader, tables },
        parts,
        continued,
        notices,
      );
    if (!saved || restarts) return make(new Map(), []);

    const existing = (await listTables(session)).map(({ name }) => foldName(name));
    const continued = saved.tables.filter(
      (table) => tables.includes(table) && existing.includes(table),
    );
    if (tables.length > 0 && continued.length === 0)
      return make(
        new Map(),
        [],
        notice('restarted', 'Its table is gone, so the stream starts anew.'),
      );
    const rows = await session.rows<{ part: string; position: string }>(
      `SELECT part, position FROM ${POSITIONS} WHERE stream = ${literal(saved.id)} ORDER BY rowid`,
    );
    const parts = new Map(
      rows.map(({ part, position }) => [part, JSON.parse(position) as unknown]),
    );
    return make(
      parts,
      continued,
      ...(parts.size ? [notice('resumed', 'It goes on where it stopped.')] : []),
    );
  }

  /** Call inside each transaction that writes rows, with the parcels of this source that it holds. */
  async save(session: Session, parcels: readonly Parcel[]): Promise<void> {
    const id = literal(this.id);
    if (!this.isRegistered) {
      const { operator, source, tables } = this.reader;
      if (this.parts.size === 0) await session.run(`DELETE FROM ${POSITIONS} WHERE stream = ${id}`);
      await session.run(`
        DELETE FROM ${STREAMS} WHERE id = ${id};
        INSERT INTO ${STREAMS} VALUES (${id}, ${VERSION}, ${[this.origin, operator, source].map(literal).join(', ')},
          [${tables.map(literal).join(', ')}], now())`);
      this.isRegistered = true;
    }
    const latest = new Map(
      parcels.flatMap(({ position }) => (position ? [[position.part, position.value]] : [])),
    );
    const forgotten = [...latest].flatMap(([part, value]) => (value === null ? literal(part) : []));
    if (forgotten.length)
      await session.run(
        `DELETE FROM ${POSITIONS} WHERE stream = ${id} AND part IN (${forgotten.join(', ')})`,
      );
    const rows = [...latest]
      .filter(([, value]) => value !== null)
      .map(([part, value]) => `(${id}, ${literal(part)}, ${literal(JSON.stringify(value))})`);
    if (rows.length)
      await session.run(`INSERT OR REPLACE INTO ${POSITIONS} VALUES ${rows.join(', ')}`);
  }
}
