import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { cancelled, located, notice, SluiceError } from '../../operators/core/problem';
import type { Effect, WriteFormat, WriteOptions } from '../../operators/core/services';
import { counted, listed } from '../../operators/core/wording';
import { writeCsv } from './csv/csv-writer';
import { draftOf } from './draft';
import { extensionOf, isGzipName } from './extension';
import { explainFor } from './file-errors';
import { writeJson } from './json/json-writer';
import { writeParquet } from './parquet/parquet-writer';
import { flush } from './whole-file';
import type { Writer } from './writer';

const WRITERS: Record<WriteFormat, Writer> = {
  csv: writeCsv,
  json: (writing) => writeJson(writing, true),
  jsonl: (writing) => writeJson(writing, false),
  xlsx: async (writing) => (await import('./xlsx/xlsx-writer')).writeXlsx(writing),
  parquet: writeParquet,
  avro: async (writing) => (await import('./avro/avro-writer')).writeAvro(writing),
};
const OTHER_EXTENSIONS = new Map([
  ['tsv', 'csv'],
  ['txt', 'csv'],
  ['ndjson', 'jsonl'],
]);

function formatFor(file: string, given?: WriteFormat): WriteFormat {
  const format = given ?? OTHER_EXTENSIONS.get(extensionOf(file)) ?? extensionOf(file);
  const refuse = (message: string, hint: string): never => {
    throw new SluiceError('unknown-format', message, { hint, setting: ['file'] });
  };
  if (!Object.hasOwn(WRITERS, format)) {
    const known = listed(Object.keys(WRITERS).map((each) => `.${each}`));
    refuse(
      `The name ${path.basename(file)} does not tell a format.`,
      `The extensions are ${known}.`,
    );
  }
  if (isGzipName(file) && !/^(csv|json)/.test(format))
    refuse(`A .${format} file is compressed already.`, 'Leave out .gz.');
  return format as WriteFormat;
}

/** Writes rows to a file in the format that its name or `given` tells. */
export function fileExport(
  file: string,
  given: WriteOptions,
  temporary: string,
  needsCopy = false,
): Effect {
  const write = WRITERS[formatFor(file, given.format)];
  const { replace = false, separator = extensionOf(file) === 'tsv' ? '\t' : undefined } = given;
  const options = { ...given, separator };
  return {
    target: { kind: 'file', name: file },
    replaces: true,
    async prepare(session, { sql, columns, rows }) {
      const draft = await draftOf(file, replace);
      const written = needsCopy ? path.join(temporary, randomUUID()) : draft.part;
      const discard = async (): Promise<void> => {
        await rm(written, { force: true });
        await draft.discard();
      };
      try {
        const notices = await write({
          session,
          from: sql,
          columns,
          rows,
          file: written,
          isCompressed: isGzipName(file),
          options,
          temporary,
        }).catch(explainFor(file));
        if (needsCopy)
          await pipeline(createReadStream(written), createWriteStream(draft.part)).catch(
            explainFor(file),
          );
        await flush(draft.part);
        return {
          discard,
          async commit() {
            await draft.publish().finally(discard);
            return [...notices, notice('exported', `Wrote ${counted(rows, 'row')} to ${file}.`)];
          },
        };
      } catch (error) {
        await discard();
        throw session.signal.aborted ? cancelled() : located(error, {});
      }
    },
  };
}
