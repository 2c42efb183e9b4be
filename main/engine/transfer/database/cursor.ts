// Where an incremental import left off. A value alone cannot say that, since a later row may have
// the same one. So the rows from that value up are remembered too, each by a digest.
import { familyOf, isInteger } from '../../../../operators/core/columns';
import { NUMBER } from '../../../../operators/core/parameters';
import { SluiceError } from '../../../../operators/core/problem';
import { literal } from '../../../../operators/core/sql';
import { quoted } from '../../../../operators/core/wording';
import { temporaryName } from '../../../formats/temporary-tables';
import type { Increment } from '../../../languages/sqoop/requests';
import { CATALOG_SCHEMA } from '../../../stores/catalog/write-log';
import { DATABASE } from '../../../stores/tables/database';
import { UNWATCHED } from '../../../stores/tables/session';
import type { Opener } from '../../resources';
import type { Pulled } from './pull';
import { type SourceRows } from './source-rows';
import { orderedSql } from './split';
import type { Transfer } from './transfer';

// Beside the write log, so that a cursor moves in the same transaction as its rows.
const CURSORS = `${DATABASE}.${CATALOG_SCHEMA}.import_cursors_v1`;
const SEEN = `${DATABASE}.${CATALOG_SCHEMA}.import_seen_v1`;

export interface Bookmark {
  id: string;
  /** Go on from what is remembered. Otherwise that counts only if it is for the last value given. */
  resumes: boolean;
}

interface Memory {
  value: string | null;
  /** How often it has been saved. */
  turn: number;
}

const TABLES: Opener<void> = ({ workspace }) =>
  workspace.database.withSession(UNWATCHED, (session) =>
    session.run(`
      CREATE TABLE IF NOT EXISTS ${CURSORS} (id VARCHAR, value VARCHAR, turn INTEGER);
      CREATE TABLE IF NOT EXISTS ${SEEN} (id VARCHAR, digest UHUGEINT)`),
  );

export async function remembered(
  { resources, session }: Pick<Transfer, 'resources' | 'session'>,
  id: string,
): Promise<Memory | undefined> {
  await resources.open(TABLES);
  return (
    await session.rows<Memory>(`SELECT value, turn FROM ${CURSORS} WHERE id = ${literal(id)}`)
  )[0];
}

async function lastValueSql(
  { session, remote }: Transfer,
  type: string,
  value: string,
): Promise<string> {
  const family = familyOf(type);
  if (family === 'number' && NUMBER.test(value)) return value;
  // MySQL would compare with whatever it could make of a malformed date.
  const [[isDate] = []] = await session.cells(
    `SELECT TRY_CAST(${literal(value)} AS TIMESTAMP) IS NOT NULL`,
  );
  if (family === 'text' || (family === 'date' && isDate)) return remote.spelling.text(value);
  const wanted = family === 'date' ? 'a date or time such as 2024-03-01 09:30:00' : 'a number';
  throw new SluiceError('usage', `--last-value must be ${wanted}, not ${quoted(value)}.`);
}

export class Cursor {
  /** For the server. */
  readonly conditions: string[] = [];
  private readonly place: number;
  /** The columns that tell one row from another. None, if the check column itself does. */
  private readonly identity: number[];
  private isRemembered = false;
  private turn = 0;
  private readonly nextSeen = temporaryName();
  /** The last value: of the import before, and after `advance` of this one. */
  value: string | undefined;

  constructor(
    private readonly transfer: Transfer,
    private readonly source: SourceRows,
    private readonly increment: Increment,
    private readonly bookmark: Bookmark,
  ) {
    this.place = source.placeOf(increment.column);
    const { name, type } = source.columnAt(this.place);
    const appends = increment.mode === 'append';
    // SQLite keeps dates as text or as numbers.
    const allowed =
      transfer.remote.kind === 'sqlite' ? /number|text/ : appends ? /number|date/ : /date/;
    if (!allowed.test(familyOf(type)))
      throw new SluiceError(
        'wrong-type',
        `The check column ${quoted(name)} must hold ${appends ? 'numbers or dates' : 'dates or timestamps'}.`,
      );
    const keys = source.table?.primaryKey.map((key) => source.placeOf(key)) ?? [];
    // A date is none, even as the key: rows dated in the future stay above the last value.
    const isRowId = keys.length
      ? keys.every((at) => at === this.place) && familyOf(type) === 'number'
      : !source.table && isInteger(type);
    const telling = appends && keys.length ? keys : source.shown.keys();
    this.identity = appends && isRowId ? [] : [...telling, this.place];
  }

  async open(): Promise<void> {
    const { transfer, source, place, bookmark, increment } = this;
    const memory = await remembered(transfer, bookmark.id);
    this.turn = memory?.turn ?? 0;
    this.isRemembered = !!memory && (bookmark.resumes || memory.value === increment.lastValue);
    this.value = this.isRemembered ? (memory?.value ?? undefined) : increment.lastValue;
    if (this.value === undefined) return;
    const last = await lastValueSql(transfer, source.columnAt(place).type, this.value);
    this.conditions.push(`${source.nameAt(place)} ${this.identity.length ? '>=' : '>'} ${last}`);
  }

  /** Moves on past the rows that were read, and gives those that are new. */
  async advance(pulled: Pulled): Promise<Pulled> {
    const { session } = this.transfer;
    const [text, before] = [`c${this.place}`, this.value];
    const ordered = (sql: string): string =>
      orderedSql(sql, pulled.columns[this.place] ?? { name: '', type: '' });
    // One row dated in the future must not hide all that are written until then.
    const [[highest] = []] = await session.cells(`
      SELECT arg_max(${text}, ${ordered(text)}) FROM ${pulled.all}
      WHERE (TRY_CAST(${text} AS TIMESTAMP) > timezone('UTC', now())) IS NOT TRUE`);
    this.value = (highest as string | null) ?? before;
    if (this.identity.length === 0) return pulled;

    const digest = `md5_number(CAST(json_array(${this.identity.map((at) => `c${at}`).join(', ')}) AS VARCHAR))`;
    const compared = (test: string, value: string): string =>
      `${ordered(text)} ${test} ${ordered(literal(value))}`;
    await session.run(`CREATE TEMP TABLE ${this.nextSeen} AS SELECT ${digest} AS digest FROM ${pulled.all}
      WHERE ${this.value === undefined ? 'true' : compared('>=', this.value)}`);
    const only = (from: string): Pulled => ({ ...pulled, all: from, parts: [from] });
    if (!this.isRemembered)
      return before === undefined || this.increment.mode === 'lastmodified'
        ? pulled
        : only(`(FROM ${pulled.all} WHERE ${compared('>', before)})`);
    const [seen, twins] = [temporaryName(), temporaryName()];
    await session.run(`CREATE TEMP TABLE ${seen} AS
      SELECT digest, count(*) AS times FROM ${SEEN} WHERE id = ${literal(this.bookmark.id)} GROUP BY digest`);
    // A table without a key may have gained a twin of a row that was seen.
    await session.run(`CREATE TEMP TABLE ${twins} AS SELECT * EXCLUDE (digest, times) FROM ${pulled.all}
      JOIN ${seen} ON digest = ${digest}
      QUALIFY row_number() OVER (PARTITION BY digest) > times`);
    return only(
      `(FROM ${twins} UNION ALL FROM ${pulled.all} WHERE ${digest} NOT IN (SELECT digest FROM ${seen}))`,
    );
  }

  /** Call it in the transaction that records the import. */
  async save(): Promise<void> {
    const { transfer, bookmark, turn } = this;
    const [session, id] = [transfer.session, literal(bookmark.id)];
    if (((await remembered(transfer, bookmark.id))?.turn ?? 0) !== turn)
      throw new SluiceError(
        'rival-writes',
        'The same import has just run elsewhere, so this one was left out.',
      );
    await session.run(`DELETE FROM ${CURSORS} WHERE id = ${id}; DELETE FROM ${SEEN} WHERE id = ${id};
      INSERT INTO ${CURSORS} VALUES (${id}, ${literal(this.value ?? null)}, ${turn + 1})`);
    if (this.identity.length)
      await session.run(`INSERT INTO ${SEEN} SELECT ${id}, digest FROM ${this.nextSeen}`);
  }
}
