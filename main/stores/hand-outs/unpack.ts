import { randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  createWriteStream,
  mkdirSync,
  openSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { openPromise, type Entry, type ZipFile } from 'yauzl';
import { cancelled, problemOf, SluiceError } from '../../../operators/core/problem';
import { broken, checkHeading } from '../../../operators/core/saved-json';
import { quoted } from '../../../operators/core/wording';
import { explainFor } from '../../formats/file-errors';
import { decodeText } from '../../formats/text-file';
import { move } from '../../formats/whole-file';
import { isTaken, namedFolders } from '../workspace/named-folders';
import { setTrusted } from '../workspace/trust';
import { MANIFEST } from '../workspace/workspace';
import {
  faultOfCount,
  faultOfNames,
  faultOfSize,
  HEADING,
  HEADING_ENTRY,
  WORKSPACE_PREFIX,
} from './format';

const AT_ONCE = 8;
const CHUNK_BYTES = 1 << 20;
/** The kinds in a Unix mode: unstated, a folder and a file. */
const ORDINARY_KINDS = new Set([0, 0o04, 0o10]);

const isSmall = ({ compressedSize, uncompressedSize }: Entry): boolean =>
  Math.max(compressedSize, uncompressedSize) <= CHUNK_BYTES;

/** An archive whose list of entries has been found harmless. */
class Archive {
  private readonly name: string;
  private readonly descriptor: number;

  constructor(
    private readonly zip: ZipFile,
    private readonly file: string,
  ) {
    this.name = path.basename(file);
    this.descriptor = openSync(file, 'r');
  }

  close(): void {
    closeSync(this.descriptor);
    this.zip.close();
  }

  /** Decides from the list alone, so a refusal is quick. Each entry is later held to its stated size. */
  async checkedEntries(): Promise<Entry[]> {
    this.refuse(faultOfCount(this.zip.entryCount));
    const all: Entry[] = [];
    for await (const entry of this.zip.eachEntry()) all.push(entry);
    const heading = all.find(({ fileName }) => fileName === HEADING_ENTRY);
    const text = heading && isSmall(heading) ? decodeText(await this.bytesOf(heading)) : 'null';
    checkHeading(text, this.name, 'hand-out', HEADING.format, HEADING.version);

    const entries = all.filter((entry) => entry !== heading);
    for (const { fileName, externalFileAttributes } of entries) {
      if (!fileName.startsWith(WORKSPACE_PREFIX))
        this.refuse(`${quoted(fileName)} is not in its folder ${WORKSPACE_PREFIX}`);
      if (!ORDINARY_KINDS.has(externalFileAttributes >>> 28))
        this.refuse(`${quoted(fileName)} is a link, or not an ordinary file`);
    }
    const names = entries.map(({ fileName }) => fileName);
    const bytes = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
    this.refuse(faultOfNames(names) ?? faultOfSize(bytes, this.zip.fileSize));
    // A folder without one could be taken for the user's own.
    if (!names.includes(WORKSPACE_PREFIX + MANIFEST)) this.refuse(`it has no ${MANIFEST}`);
    return entries;
  }

  /** Several at once, since large files are inflated on other threads. Nothing is still writing when this fails. */
  async extractAll(entries: Entry[], folder: string, signal?: AbortSignal): Promise<void> {
    const pending = entries.toReversed();
    const work = async (): Promise<void> => {
      try {
        for (let entry = pending.pop(); entry; entry = pending.pop())
          await this.extract(entry, folder, signal);
      } finally {
        pending.length = 0;
      }
    };
    for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, work)))
      if (outcome.status === 'rejected') throw outcome.reason;
  }

  /** A small file is not streamed: waiting for the thread pool would take longer than the work. */
  private async extract(entry: Entry, folder: string, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const file = path.join(folder, entry.fileName.slice(WORKSPACE_PREFIX.length));
    const isFolder = entry.fileName.endsWith('/');
    mkdirSync(isFolder ? file : path.dirname(file), { recursive: true });
    if (isFolder) return;
    if (isSmall(entry)) return writeFileSync(file, await this.bytesOf(entry), { flag: 'wx' });
    const start = await this.startOf(entry);
    const end = start + entry.compressedSize - 1;
    await pipeline(
      createReadStream(this.file, { start, end, highWaterMark: CHUNK_BYTES }),
      entry.compressionMethod ? createInflateRaw({ chunkSize: CHUNK_BYTES }) : new PassThrough(),
      (chunks: AsyncIterable<Buffer>) => this.verified(entry, chunks),
      createWriteStream(file, { flags: 'wx', highWaterMark: CHUNK_BYTES }),
      { signal },
    );
  }

  private async startOf(entry: Entry): Promise<number> {
    if (!entry.canDecodeFileData())
      this.refuse(`${quoted(entry.fileName)} is encrypted, or packed in an unknown way`);
    return (await this.zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart;
  }

  private async bytesOf(entry: Entry): Promise<Buffer> {
    const packed = Buffer.alloc(entry.compressedSize);
    readSync(this.descriptor, packed, { position: await this.startOf(entry) });
    const bytes = entry.compressionMethod
      ? inflateRawSync(packed, { maxOutputLength: CHUNK_BYTES })
      : packed;
    this.verify(entry, bytes.length, crc32(bytes));
    return bytes;
  }

  private async *verified(entry: Entry, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let [size, sum] = [0, 0];
    for await (const chunk of chunks) {
      [size, sum] = [size + chunk.length, crc32(chunk, sum)];
      if (size > entry.uncompressedSize) break;
      yield chunk;
    }
    this.verify(entry, size, sum);
  }

  private verify(
    { fileName, uncompressedSize, crc32: stated }: Entry,
    size: number,
    sum: number,
  ): void {
    if (size > uncompressedSize) this.refuse(`${quoted(fileName)} has too many bytes`);
    if (size < uncompressedSize || sum !== stated) this.refuse(`${quoted(fileName)} is damaged`);
  }

  private refuse(fault: string | undefined): void {
    if (fault) throw broken(this.name, `${fault}.`);
  }
}

/** A folder in `parent` that is named after the hand-out, and is not there yet. */
export const freeFolderFor = (file: string, parent: string): string =>
  namedFolders(parent, path.parse(file).name).free;

/** Makes `folder` a new, untrusted workspace. It appears whole or not at all. */
export async function unpack(file: string, folder: string, signal?: AbortSignal): Promise<void> {
  const refuseIfTaken = (): void => {
    if (isTaken(folder))
      throw new SluiceError('file-exists', `${folder} already exists.`, {
        hint: 'A hand-out opens as a new workspace. Choose another name.',
      });
  };
  refuseIfTaken();
  const name = path.basename(file);
  const draft = path.join(path.dirname(folder), `.sluice-${randomUUID()}.part`);
  let archive: Archive | undefined;
  try {
    const zip = await openPromise(file, { autoClose: false, strictFileNames: true }).catch(
      explainFor(file),
    );
    archive = new Archive(zip, file);
    await archive
      .extractAll(await archive.checkedEntries(), draft, signal)
      .catch(explainFor(folder));
    refuseIfTaken();
    await move(draft, folder).catch(explainFor(folder));
  } catch (error) {
    await rm(draft, { recursive: true, force: true }).catch(() => undefined);
    if (signal?.aborted) throw cancelled();
    if (error instanceof SluiceError) throw error;
    const hint = `Nothing was unpacked. The archive’s fault: ${problemOf(error).message}`;
    throw new SluiceError(
      'broken-file',
      `${name} is damaged, or is not a hand-out.`,
      { hint },
      error,
    );
  } finally {
    archive?.close();
  }
  // On some disks, a folder cannot be told from one that was in its place before.
  await setTrusted(folder, false);
}
