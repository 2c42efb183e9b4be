import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline as piped } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { SluiceError } from '../../operators/core/problem';
import { escapeGlob, literal } from '../../operators/core/sql';
import { quoted } from '../../operators/core/wording';
import { errorCode, explainFor } from './file-errors';
import { wrongEncoding } from './rejects';

const CHUNK_BYTES = 1 << 20;
/** A smaller file is simply loaded: that takes no time, and serves every later edit. */
const LARGE_FILE_BYTES = 1 << 22;

/** A file's path for DuckDB, which would take some characters for a pattern of names. */
export const fileSql = (file: string): string => literal(escapeGlob(file));

/** Runs `read` on a temporary file that holds the content. */
export async function withTemporaryFile<T>(
  folder: string,
  content: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  signal: AbortSignal,
  read: (file: string) => Promise<T>,
): Promise<T> {
  const file = path.join(folder, randomUUID());
  try {
    await pipeline(content, createWriteStream(file), { signal });
    return await read(file);
  } finally {
    await rm(file, { force: true });
  }
}

/** A file to be read. Its bytes are those inside it, if it is compressed with gzip. */
export class Source {
  private constructor(
    readonly file: string,
    /** Changes whenever the file might have. */
    readonly stamp: string,
    readonly size: number,
    readonly isCompressed: boolean,
    readonly temporary: string,
  ) {}

  static async open(file: string, temporary: string): Promise<Source> {
    const stats = await stat(file, { bigint: true }).catch(explainFor(file));
    if (!stats.isFile()) throw new SluiceError('not-a-file', 'it is not an ordinary file.');
    const start = await buffer(createReadStream(file, { end: 1 })).catch(explainFor(file));
    const stamp = JSON.stringify([file, `${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`]);
    return new Source(file, stamp, Number(stats.size), start.toString('hex') === '1f8b', temporary);
  }

  get isLarge(): boolean {
    return this.size >= (this.isCompressed ? LARGE_FILE_BYTES / 4 : LARGE_FILE_BYTES);
  }

  /** Whether a query can read the file where it is. */
  isPlain(encoding: string): boolean {
    return !this.isCompressed && encoding === 'utf-8';
  }

  /** Whether that pays. */
  allowsShortcut(encoding = 'utf-8'): boolean {
    return this.isLarge && this.isPlain(encoding);
  }

  async *bytes(chunkBytes = CHUNK_BYTES): AsyncGenerator<Buffer> {
    const raw = createReadStream(this.file, { highWaterMark: chunkBytes });
    try {
      // An error in either stream also ends the loop over the last.
      yield* this.isCompressed
        ? piped(raw, createGunzip({ chunkSize: chunkBytes }), () => undefined)
        : raw;
    } catch (error) {
      if (!errorCode(error)?.startsWith('Z_')) explainFor(this.file)(error);
      throw new SluiceError(
        'damaged-file',
        `its gzip data is cut short or damaged, before byte ${raw.bytesRead}.`,
      );
    }
  }

  /** At least the first `length` bytes, unless there are fewer. */
  async head(length: number): Promise<{ bytes: Buffer; isWhole: boolean }> {
    const chunks: Buffer[] = [];
    let total = 0;
    for await (const chunk of this.bytes(Math.min(length, CHUNK_BYTES))) {
      if (total >= length) return { bytes: Buffer.concat(chunks), isWhole: false };
      chunks.push(chunk);
      total += chunk.length;
    }
    return { bytes: Buffer.concat(chunks), isWhole: true };
  }

  /** What the byte-order mark says, or else the user, or else UTF-8. */
  async encoding(named?: string): Promise<string> {
    const { bytes } = await this.head(1024);
    const encoding = normalizeEncoding(getBOMEncoding(bytes) ?? named ?? 'utf-8');
    if (encoding && encoding !== 'replacement') return encoding;
    throw new SluiceError('bad-setting', `There is no encoding ${quoted(named ?? '')}.`, {
      setting: ['encoding'],
    });
  }

  async *text(encoding: string): AsyncGenerator<string> {
    const decoder = new TextDecoder(encoding, { fatal: true });
    try {
      for await (const chunk of this.bytes()) yield decoder.decode(chunk, { stream: true });
      yield decoder.decode();
    } catch (error) {
      throw error instanceof TypeError ? wrongEncoding(`it is not ${encoding} text.`) : error;
    }
  }

  /** Runs `read` on the file or, if need be, on a copy that is unpacked and in UTF-8. */
  withPlainFile<T>(
    signal: AbortSignal,
    read: (file: string) => Promise<T>,
    encoding = 'utf-8',
  ): Promise<T> {
    if (this.isPlain(encoding)) return read(this.file);
    const content = encoding === 'utf-8' ? this.bytes() : this.text(encoding);
    return withTemporaryFile(this.temporary, content, signal, read);
  }
}
