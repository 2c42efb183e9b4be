import assert from 'node:assert/strict';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { DuckDBDateValue } from '@duckdb/node-api';
import avro from 'avsc';
import { dump } from '../../datasets/emails/generate';
import { Package } from '../../main/formats/xlsx/package';
import { SHEET_PART } from '../../main/formats/xlsx/xlsx-parts';
import { ROOT } from '../../scripts/electron-runtime';
import { inputFile, scratchFolder } from '../inputs';
import { sideBySide, timed, type Finding } from '../measure';
import {
  byEngine,
  byHand,
  command,
  onDisk,
  runArguments,
  scriptByHand,
  withNewEngine,
} from '../runners';

const ROUNDS = 3;

const orders = (rows: number, price = 'hash(range, 2) % 100000 / 100'): string => `
  SELECT range AS id, 'customer ' || hash(range) % 50000 AS customer, ${price} AS price,
    DATE '2020-01-01' + CAST(hash(range, 3) % 1500 AS INTEGER) AS day, hash(range, 4) % 2 = 0 AS paid
  FROM range(${Math.ceil(rows)})`;

const imported = (file: string): Promise<number> =>
  withNewEngine((engine) =>
    timed(() => engine.call('table.import', { name: 't', mode: 'create', settings: { file } })),
  );

const exported = (query: string, file: string): Promise<number> =>
  withNewEngine(async (engine) => {
    await engine.call('sql.run', {
      console: 'bench',
      text: `CREATE TABLE t AS ${query}`,
      remember: false,
    });
    const time = await timed(() =>
      engine.call('table.export', { name: 't', settings: { file, ifExists: 'replace' } }),
    );
    assert.ok(existsSync(file));
    return time;
  });

async function importedBeside(name: string, file: string, from = `'${file}'`): Promise<Finding> {
  const times = await sideBySide(
    () => imported(file),
    () => onDisk((connection) => connection.run(`CREATE TABLE t AS FROM ${from}`)),
    ROUNDS,
  );
  return { name, target: { ratio: 1.75 }, ...times };
}

async function importBeside(name: string, query: string, extension: string): Promise<Finding> {
  const file = path.join(scratchFolder(), `orders.${extension}`);
  await byHand(`COPY (${query}) TO '${file}'`);
  return importedBeside(name, file);
}

/** Files as other programs save them. By hand, DuckDB is told how each is spelled. */
async function* asSaved(rows: number): AsyncIterable<Finding> {
  const spellings = [
    [
      'decimal commas and dotted dates',
      `replace(price::VARCHAR, '.', ',') AS price, strftime(day, '%d.%m.%Y') AS day`,
      `delim ';'`,
      `delim = ';', decimal_separator = ',', dateformat = '%d.%m.%Y'`,
    ],
    [
      'American dates in order',
      `strftime(DATE '2020-01-01' + (id // 2000)::INTEGER, '%-m/%-d/%Y') AS day`,
      `delim ','`,
      `dateformat = '%m/%d/%Y'`,
    ],
    [
      'NA for missing prices',
      'if(id % 20 > 0, price, NULL) AS price',
      `null 'NA'`,
      `nullstr = 'NA'`,
    ],
  ];
  for (const [name, cells, writing, reading] of spellings) {
    const file = path.join(scratchFolder(), 'orders.csv');
    await byHand(
      `COPY (SELECT * REPLACE (${cells}) FROM (${orders(rows)})) TO '${file}' (${writing})`,
    );
    yield await importedBeside(
      `Import CSV, 3M rows with ${name}`,
      file,
      `read_csv('${file}', ${reading})`,
    );
  }
  const survey = path.join(scratchFolder(), 'survey.csv');
  const answers = Array.from(
    { length: 500 },
    (_, at) => `nullif(hash(range, ${at}) % 50, 0) AS q${at}`,
  );
  await byHand(
    `COPY (SELECT ${answers.join()} FROM range(${rows / 150})) TO '${survey}' (null 'NA')`,
  );
  yield await importedBeside(
    'Import CSV, 20,000 rows of 500 columns with NA',
    survey,
    `read_csv('${survey}', nullstr = 'NA')`,
  );
  const folder = path.join(scratchFolder(), 'days');
  await byHand(
    `COPY (SELECT *, id % 1000 AS part FROM (${orders(rows)}) ORDER BY part) TO '${folder}' (FORMAT csv, PARTITION_BY part)`,
  );
  yield await importedBeside('Import CSV, 3M rows in 1,000 files', path.join(folder, '*', '*.csv'));
}

async function domains(count: number): Promise<Finding> {
  const file = await inputFile(`dump-${count}.sql`, dump(count, 104));
  const job = {
    sample: path.join(ROOT, 'datasets/emails/domains.process.json'),
    parameters: { dump: file },
    handWritten: String.raw`
      SELECT lower(split_part(address, '@', 2)) AS domain, count(*) AS count FROM (
        SELECT unnest(regexp_extract_all(line, '[\w.%+-]+@[\w.-]+\.[A-Za-z]{2,}')) AS address
        FROM read_csv('${file}', columns = {line: 'VARCHAR'}, delim = e'\n', quote = '', header = false, auto_detect = false, max_line_size = 8000000, buffer_size = 8000000)
      ) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10`,
  };
  const { rows } = JSON.parse(command(runArguments(job))) as { rows: unknown[][] };
  assert.deepEqual(
    rows.map((row) => row.map(String)),
    JSON.parse(scriptByHand(job.handWritten)),
  );
  const times = await sideBySide(
    () => byEngine(job),
    () => byHand(job.handWritten),
    ROUNDS,
  );
  return { name: 'Domains of 5M addresses', target: { ratio: 1.25 }, ...times };
}

/** Unzips and parses the sheet, and does nothing with it. */
async function parseSheet(file: string): Promise<void> {
  const archive = await Package.open(file);
  await archive.parse(SHEET_PART, { open: () => undefined });
  archive.close();
}

/** The same job as an import, by hand: decoded orders go into a table on disk. */
function appended(orderStream: () => Readable): Promise<number> {
  return onDisk(async (connection) => {
    await connection.run(
      'CREATE TABLE t (id BIGINT, customer VARCHAR, price DOUBLE, day DATE, paid BOOLEAN)',
    );
    const appender = await connection.createAppender('t');
    const append = (order: {
      id: number;
      customer: string;
      price: number;
      day: number;
      paid: boolean;
    }): void => {
      appender.appendBigInt(BigInt(order.id));
      appender.appendVarchar(order.customer);
      appender.appendDouble(order.price);
      appender.appendDate(new DuckDBDateValue(order.day));
      appender.appendBoolean(order.paid);
      appender.endRow();
    };
    await finished(orderStream().on('data', append));
    appender.closeSync();
  });
}

async function* streamed(rows: number): AsyncIterable<Finding> {
  const [workbook, container, copy] = ['a.xlsx', 'a.avro', 'b.avro'].map((name) =>
    path.join(scratchFolder(), name),
  ) as [string, string, string];
  const target = { ratio: 1.5 };
  yield {
    name: 'Export Excel, 200k rows',
    target: 'none',
    sluice: await exported(orders(rows / 5), workbook),
  };
  yield {
    name: 'Import Excel, 200k rows, beside yauzl and saxes',
    target,
    ...(await sideBySide(
      () => imported(workbook),
      () => timed(() => parseSheet(workbook)),
      ROUNDS,
    )),
  };

  await exported(orders(rows), container);
  const decoder = (): Readable => createReadStream(container).pipe(new avro.streams.BlockDecoder());
  yield {
    name: 'Import Avro, 1M rows, beside avsc decoding',
    target,
    ...(await sideBySide(
      () => imported(container),
      () => timed(() => finished(decoder().resume())),
      ROUNDS,
    )),
  };
  yield {
    name: 'Import Avro, 1M rows, beside avsc and DuckDB’s appender',
    target,
    ...(await sideBySide(
      () => imported(container),
      () => appended(decoder),
      ROUNDS,
    )),
  };
  const records: unknown[] = await decoder().toArray();
  const { meta } = avro.extractFileHeader(container) as { meta: { 'avro.schema': avro.Schema } };
  const schema = meta['avro.schema'];
  const encode = (): Promise<void> =>
    pipeline(
      Readable.from(records),
      new avro.streams.BlockEncoder(schema, { codec: 'deflate' }),
      createWriteStream(copy),
    );
  yield {
    name: 'Export Avro, 1M rows, beside avsc encoding',
    target,
    ...(await sideBySide(
      () => exported(orders(rows), container),
      () => timed(encode),
      ROUNDS,
    )),
  };
}

export async function* suite(scale: number): AsyncIterable<Finding> {
  const rows = 3_000_000 * scale;
  const computed = orders(rows, 'hash(range, 2) % 100000 / 7');
  yield await importBeside('Import CSV, 3M rows', orders(rows), 'csv');
  yield await importBeside('Import CSV, 3M rows with 17-digit doubles', computed, 'csv');
  yield* asSaved(rows);
  yield await importBeside('Import JSON Lines, 3M rows', orders(rows), 'jsonl');
  yield await importBeside('Import JSON Lines, 3M rows with 17-digit doubles', computed, 'jsonl');
  yield await importBeside('Import Parquet, 3M rows', orders(rows), 'parquet');
  yield await domains(5_000_000 * scale);
  yield* streamed(1_000_000 * scale);
}
