import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { chmod, link, mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { cancelled, located, notice, SluiceError, type Fix } from '../../operators/core/problem';
import type { Effect, WriteFormat, WriteOptions } from '../../operators/core/services';
import { counted, listed } from '../../operators/core/wording';
import { writeCsv } from './csv/csv-writer';
import { extensionOf, isGzipName } from './extension';
import { errorCode, explainFor } from './file-errors';
import { writeJson } from './json/json-writer';
import { writeParquet } from './parquet/parquet-writer';
import { flush, move } from './whole-file';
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

export const REPLACE_EXPORTED: Fix = {
  kind: 'set',
  label: 'Replace it',
  setting: ['ifExists'],
  value: 'replace',
};

export function alreadyExists(file: string): SluiceError {
  return new SluiceError('file-exists', `${file} already exists.`, {
    hint: 'Replace it, or choose another name.',
    setting: ['file'],
    fixes: [REPLACE_EXPORTED],
  });
}

/** Gives the finished file its name. A link, unlike a rename, fails if that was taken meanwhile. */
export async function publish(part: string, file: string, replace: boolean): Promise<void> {
  if (replace) return move(part, file);
  await link(part, file).catch(async (error: unknown) => {
    // Some disks, such as memory sticks, have no links.
    if (errorCode(error) === 'EEXIST' || (await stat(file).catch(() => undefined)))
      throw alreadyExists(file);
    await move(part, file);
  });
}

/** A file that is written under another name, so that it appears whole or not at all. */
interface Draft {
  /** Where to write. It is there already, and empty. */
  part: string;
  /** Gives it its name. `flush` it first. */
  publish(this: void): Promise<void>;
  discard(this: void): Promise<void>;
}

/** A file that is replaced keeps its permissions, and a link to it stays a link. */
export async function draftOf(file: string, replace: boolean): Promise<Draft> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new SluiceError('not-a-file', `${file} is not an ordinary file.`, { setting: ['file'] });
  if (existing && !replace) throw alreadyExists(file);
  const target = existing ? await realpath(file) : file;
  const folder = path.dirname(target);
  await mkdir(folder, { recursive: true }).catch(explainFor(folder));
  const part = path.join(folder, `.sluice-${randomUUID()}.part`);
  const discard = (): Promise<void> => rm(part, { force: true });
  try {
    await writeFile(part, '', { flag: 'wx' });
    if (existing) await chmod(part, existing.mode | 0o600);
  } catch (error) {
    await discard().catch(() => undefined);
    explainFor(file)(error);
  }
  return { part, discard, publish: () => publish(part, target, replace).catch(explainFor(file)) };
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
