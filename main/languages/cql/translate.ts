import { quoted } from '../../../operators/core/wording';
import type { Translation } from '../sql/translation';
import type { CqlCatalog } from './catalog';
import { insert, remove, truncate, update } from './changes';
import {
  alterTable,
  createIndex,
  createKeyspace,
  createTable,
  dropKeyspace,
  dropTable,
} from './definitions';
import { describe } from './describe';
import { selectRows } from './select';
import { Cursor, refuse } from './tokens';

type Translator = (cursor: Cursor, catalog: CqlCatalog) => Promise<Translation>;

const CHANGES: Record<string, Translator> = {
  'INSERT INTO': insert,
  UPDATE: update,
  DELETE: remove,
};

function opening(cursor: Cursor, known: Record<string, Translator>): Translator | undefined {
  return Object.entries(known).find(([words]) => cursor.take(words))?.[1];
}

async function batch(cursor: Cursor, catalog: CqlCatalog): Promise<Translation> {
  const parts: Translation[] = [];
  if (!cursor.take('UNLOGGED')) cursor.take('COUNTER');
  cursor.need('BATCH');
  while (!cursor.take('APPLY BATCH')) {
    const change =
      opening(cursor, CHANGES) ?? cursor.unexpected('INSERT, UPDATE, DELETE or APPLY BATCH');
    parts.push(await change(cursor, catalog));
    cursor.take(';');
  }
  return {
    changes: parts.flatMap(({ changes = [] }) => changes),
    targets: [...new Set(parts.flatMap(({ targets = [] }) => targets))],
  };
}

async function use(cursor: Cursor, catalog: CqlCatalog): Promise<Translation> {
  catalog.state.keyspace = await catalog.keyspace(cursor.name());
  return {};
}

const STATEMENTS: Record<string, Translator> = {
  SELECT: selectRows,
  ...CHANGES,
  BEGIN: batch,
  TRUNCATE: truncate,
  USE: use,
  'CREATE KEYSPACE': createKeyspace,
  'CREATE TABLE': createTable,
  'CREATE INDEX': createIndex,
  'ALTER TABLE': alterTable,
  'DROP KEYSPACE': dropKeyspace,
  'DROP TABLE': dropTable,
  DESCRIBE: describe,
  DESC: describe,
};

/** One statement in DuckDB's terms. Only USE takes effect here. */
export async function translateCql(text: string, catalog: CqlCatalog): Promise<Translation> {
  const cursor = new Cursor(text);
  const start = text.split(/\s+/, /^(CREATE|ALTER|DROP)\b/i.test(text) ? 2 : 1).join(' ');
  const hint = /^COPY/i.test(text)
    ? 'Import the file on the canvas, and Store it by key.'
    : undefined;
  const translator =
    opening(cursor, STATEMENTS) ??
    refuse(cursor.peek(), `the statement ${quoted(start.slice(0, 30))}`, hint);
  const translation = await translator(cursor, catalog);
  if (cursor.peek().text) cursor.unexpected('the end of the statement');
  if (![selectRows, batch, ...Object.values(CHANGES)].includes(translator)) catalog.forgetTables();
  return translation;
}
