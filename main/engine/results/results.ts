import { randomUUID } from 'node:crypto';
import { distinctlyNamed, namesOf, type Column } from '../../../operators/core/columns';
import { conditionSql } from '../../../operators/core/conditions';
import type { ColumnLineage } from '../../../operators/core/lineage';
import { SluiceError } from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import { identifier, numbered, ROW_NUMBER, select } from '../../../operators/core/sql';
import type { Cell, GridFilter, GridSort, ResultHandle } from '../../contract/results';
import { distinct } from '../../languages/sql/lineage/trace';
import type { Session } from '../../stores/tables/session';
import type { CachedTable, StepCache } from '../step-cache';

export interface Lineage {
  reads: Dataset[];
  /** One for each column, in order. Absent where only `reads` is known. */
  columns?: ColumnLineage[];
}

/** Works out a lineage when it is asked for, given the names of the columns. */
export type Tracing = (session: Session, names: string[]) => Promise<Lineage>;

/** What is known of a result besides its rows. */
export interface Provenance {
  /** Ask `Results.lineage`, which also knows what `trace` adds. */
  reads: Dataset[];
  trace?: Tracing;
  /** The columns as the user sees them, where a table cannot hold their names: two called `name`. */
  columns?: Column[];
  statement?: string;
}

export interface OpenResult extends Provenance {
  table: CachedTable;
  release: () => void;
}

interface Held {
  /** A result of a few rows has no table until something needs one. */
  result: Promise<OpenResult> | (() => Promise<OpenResult>);
  rows?: Cell[][];
  release: () => void;
}

/** The results that the window or the command line is looking at. */
export class Results {
  private readonly results = new Map<string, Held>();

  constructor(private readonly cache: StepCache) {}

  open(result: OpenResult): ResultHandle {
    const id = randomUUID();
    this.results.set(id, { result: Promise.resolve(result), release: result.release });
    return { id, columns: result.columns ?? result.table.columns, rows: result.table.rows };
  }

  /** Making a table takes longer than a small query, so a few rows are paged without one. */
  openFew(columns: Column[], rows: Cell[][], make: () => Promise<OpenResult>): ResultHandle {
    const id = randomUUID();
    const held: Held = {
      result: make,
      rows,
      release() {
        if (held.result instanceof Promise)
          held.result.then(
            ({ release }) => release(),
            () => undefined,
          );
      },
    };
    this.results.set(id, held);
    return { id, columns, rows: rows.length };
  }

  /** A result on a table that `create` makes, under the name that it is given. */
  async make(
    session: Session,
    create: (table: string) => Promise<void>,
    provenance: Provenance,
  ): Promise<OpenResult> {
    return { ...provenance, ...(await this.cache.scratch(session, create)) };
  }

  async from(...given: Parameters<Results['make']>): Promise<ResultHandle> {
    return this.open(await this.make(...given));
  }

  fromQuery(session: Session, query: string, provenance: Provenance): Promise<ResultHandle> {
    return this.from(
      session,
      (table) => session.run(`CREATE TABLE ${table} AS ${query}`),
      provenance,
    );
  }

  async get(id: string): Promise<OpenResult> {
    const held = this.results.get(id);
    if (!held)
      throw new SluiceError('result-gone', 'This result is no longer held.', {
        hint: 'Run it again.',
      });
    if (typeof held.result === 'function') held.result = held.result();
    return held.result;
  }

  /** Where a result's columns come from, under names made distinct. */
  async lineage(session: Session, id: string): Promise<Lineage> {
    const { table, reads, trace, columns = table.columns } = await this.get(id);
    const traced = await trace?.(session, namesOf(distinctlyNamed(columns)));
    return { ...traced, reads: distinct([...reads, ...(traced?.reads ?? [])]) };
  }

  /** The page, if it can be had without a session. */
  pageAtHand(id: string, offset: number, limit: number): Cell[][] | undefined {
    return this.results.get(id)?.rows?.slice(offset, offset + limit);
  }

  async page(session: Session, id: string, offset: number, limit: number): Promise<Cell[][]> {
    const { table } = await this.get(id);
    return session.cells(`FROM ${table.sql} LIMIT ${limit} OFFSET ${offset}`);
  }

  async view(
    session: Session,
    id: string,
    sort: GridSort[],
    filters: GridFilter[],
  ): Promise<ResultHandle> {
    const { table, reads, trace, statement, columns = table.columns } = await this.get(id);
    const fields = namesOf(table.columns).map(identifier);
    const conditions = filters.map(({ column, test, value }) =>
      conditionSql(columns[column] as Column, test, value, fields[column]),
    );
    const keys = sort.map(
      ({ column, descending }) => `${fields[column]} ${descending ? 'DESC' : 'ASC'} NULLS LAST`,
    );
    const query = select(
      fields,
      keys.length ? numbered(table.sql) : table.sql,
      conditions.length ? `WHERE ${conditions.join(' AND ')}` : '',
      keys.length ? `ORDER BY ${keys.join(', ')}, ${ROW_NUMBER}` : '',
    );
    return this.fromQuery(session, query, { reads, trace, columns, statement });
  }

  release(id: string): void {
    this.results.get(id)?.release();
    this.results.delete(id);
  }
}
