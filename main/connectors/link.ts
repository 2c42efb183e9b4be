// What each kind of SQL server implements. Everyone else uses `RemoteSession`.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Column } from '../../operators/core/columns';
import type { Address, RemoteName, SqlKind } from '../../operators/core/connection';
import type { SluiceError } from '../../operators/core/problem';

/**
 * Each value is text that DuckDB casts exactly to its column's type. Bytes are hex digits, truth
 * values are `true` and `false`, and a list is JSON.
 */
export type RemoteRow = (string | null)[];

/** A value to bind. Give decimals, dates and times as text. */
export type Bound = string | number | bigint | boolean | Uint8Array | null;

export interface RemoteColumn extends Column {
  /** A decimal whose digits only its values can tell. Until they are read, `type` is a guess. */
  unsized?: boolean;
}

export interface RemoteTable extends RemoteName {
  isView: boolean;
}

export interface DeclaredColumn {
  name: string;
  /** The type in the server's own words, such as `numeric(10,2)` or `int(10) unsigned`. */
  declared: string;
  nullable: boolean;
  /** Its place in the primary key, from 1. Otherwise 0. */
  keyPlace: number;
  /** DuckDB's type, where an empty result would not tell it. */
  type?: string;
}

export interface TableDescription extends RemoteName {
  columns: (RemoteColumn & DeclaredColumn)[];
  primaryKey: string[];
}

/** A statement gives its columns, if it has any, then its rows in batches, or else what it changed. */
export type Piece = { columns: RemoteColumn[] } | { rows: RemoteRow[] } | { changed: number };

/** Runs a catalog query. */
export type Ask = (sql: string, values?: Bound[]) => Promise<RemoteRow[]>;

/** One open connection, which runs one statement at a time. */
export interface Link {
  readonly kind: SqlKind;
  /** Such as `MariaDB 10.11.6`. */
  readonly product: string;
  readonly isOpen: boolean;
  /** As of the last statement that succeeded. */
  readonly inTransaction: boolean;
  /** Must be read to its end, or to its error. */
  execute(sql: string, values: Bound[]): AsyncIterable<Piece>;
  databases(ask: Ask): Promise<string[]>;
  tables(ask: Ask): Promise<RemoteTable[]>;
  declarations(ask: Ask, table: RemoteName): Promise<DeclaredColumn[]>;
  /** Asks the server to stop the running statement. */
  cancel(): Promise<void>;
  /** Words an error of the driver. */
  explain(error: unknown): SluiceError;
  /** Ends at once, whatever the server does. A running statement fails. */
  close(): Promise<void>;
}

/** All that a driver needs in order to connect. */
export interface Endpoint extends Omit<Address, 'tls' | 'caFile'> {
  host: string;
  port: number;
  password?: string;
  /** Absent for no encryption. */
  tls?: { rejectUnauthorized: boolean; ca?: string };
}

export const UNSIZED: Omit<RemoteColumn, 'name'> = { type: 'DECIMAL(38,10)', unsized: true };
export const WIDEST_DECIMAL = 38;

export function decimalOf(precision: number, scale: number): Omit<RemoteColumn, 'name'> {
  const fits = precision >= 1 && precision <= WIDEST_DECIMAL && scale >= 0 && scale <= precision;
  return fits ? { type: `DECIMAL(${precision},${scale})` } : UNSIZED;
}

/** The length of a varchar, or of each in an array. A server drops the spaces that run past it. */
export function lengthLimitOf(declared: string): number | undefined {
  const limit = /^(?:character varying|varchar)\((\d+)\)/.exec(declared)?.[1];
  return limit === undefined ? undefined : Number(limit);
}

/** Reads catalog rows of a name, a type, whether it may be missing (1 or 0), and a place in the key. */
export function declaredColumns(rows: RemoteRow[]): DeclaredColumn[] {
  return rows.map(([name, declared, nullable, keyPlace]) => ({
    name: name ?? '',
    declared: declared ?? '',
    nullable: nullable === '1',
    keyPlace: Number(keyPlace),
  }));
}

/** Reads catalog rows of a schema (missing for the default one), a name, and whether it is a view. */
export function remoteTables(rows: RemoteRow[]): RemoteTable[] {
  return rows.map(([schema, name, isView]) => ({
    ...(schema && { schema }),
    name: name ?? '',
    isView: isView === '1',
  }));
}

export const firstValues = (rows: RemoteRow[]): string[] => rows.map(([value]) => value ?? '');

/** Reads a result to its end, and keeps nothing. */
export function drain(source: AsyncIterable<unknown>): Promise<void> {
  return finished(Readable.from(source).resume());
}
