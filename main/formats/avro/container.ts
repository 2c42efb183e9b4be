import { crc32, inflateRawSync } from 'node:zlib';
import avro, { type Schema, type Type } from 'avsc';
import { Decompress } from 'fzstd';
import { uncompress } from 'snappyjs';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import { quoted } from '../../../operators/core/wording';

// The framing of an Avro file. avsc's own decoder ends quietly when a file is cut short.

const LARGEST_BLOCK_BYTES = 1 << 29;
const marker = (name: string, size: number): Schema => ({ type: 'fixed', name, size });

export const HEADER = avro.Type.forSchema({
  type: 'record',
  name: 'Header',
  fields: [
    { name: 'magic', type: marker('Magic', 4) },
    { name: 'meta', type: { type: 'map', values: 'bytes' } },
    { name: 'sync', type: marker('Sync', 16) },
  ],
});
export const BLOCK = avro.Type.forSchema({
  type: 'record',
  name: 'Block',
  fields: [
    { name: 'count', type: 'long' },
    { name: 'data', type: 'bytes' },
    { name: 'sync', type: marker('Sync', 16) },
  ],
});

/** Longs as BigInt, which is slower than avsc's numbers but exact. */
const EXACT_LONG = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: (value: bigint | number) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'bigint' || typeof value === 'number',
  compare: (left: bigint, right: bigint) => Math.sign(Number(left - right)),
});

export function typeOf(
  schema: Schema,
  { wrapUnions, isExact }: { wrapUnions: boolean; isExact: boolean },
): Type {
  const typeHook = (each: unknown): Type | undefined =>
    isExact && (each === 'long' || (each as { type?: unknown }).type === 'long')
      ? EXACT_LONG
      : undefined;
  return avro.Type.forSchema(schema, { wrapUnions, typeHook });
}

/** avsc's own numbers lose a long's sign or last digits from here on. */
export const INEXACT = 2 ** 52;

const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function unzstd(data: Buffer, most: number): Buffer {
  const pieces: Buffer[] = [];
  let size = 0;
  new Decompress((piece) => {
    if ((size += piece.length) > most) throw new RangeError('too large');
    pieces.push(Buffer.from(piece));
  }).push(data, true);
  return Buffer.concat(pieces);
}

const CODECS = new Map<string, (data: Buffer, most: number) => Buffer>([
  ['null', (data) => data],
  ['deflate', (data, most) => inflateRawSync(data, { maxOutputLength: most })],
  ['zstandard', unzstd],
  [
    'snappy',
    (data, most) => {
      const bytes = asBuffer(uncompress(data.subarray(0, -4), most));
      if (crc32(bytes) !== data.readUInt32BE(data.length - 4)) throw new Error('wrong checksum');
      return bytes;
    },
  ],
]);

export interface Block {
  /** The writer's schema, as JSON. */
  schema: string;
  count: number;
  data: Buffer;
  /** The byte at which it begins. */
  position: number;
}

export function damagedAt(position: number, cause?: unknown): SluiceError {
  return new SluiceError(
    'damaged-file',
    `it is cut short or damaged, in the block at byte ${position}.`,
    {},
    cause,
  );
}

const tooLargeAt = (position: number, most: number): SluiceError =>
  new SluiceError(
    'too-long',
    `its block at byte ${position} is damaged, or larger than ${most / 2 ** 20} MB.`,
  );

function unpacked(
  unpack: (data: Buffer, most: number) => Buffer,
  data: Buffer,
  position: number,
  most: number,
): Buffer {
  try {
    return unpack(data, most);
  } catch (error) {
    throw /large|too big/.test(messageOf(error)) ? tooLargeAt(position, most) : error;
  }
}

/** The blocks of a file, unpacked. The first stands for the header, and has no records. */
export async function* blocksOf(
  chunks: AsyncIterator<Buffer> & AsyncIterable<Buffer>,
  largest = LARGEST_BLOCK_BYTES,
): AsyncIterable<Block> {
  let held: Buffer = Buffer.alloc(0);
  let position = 0;
  const next = async <T>(type: Type): Promise<T | undefined> => {
    for (;;) {
      const { value, offset } = type.decode(held);
      if (offset >= 0) {
        [held, position] = [held.subarray(offset), position + offset];
        return value as T;
      }
      if (held.length > largest) throw tooLargeAt(position, largest);
      // It doubles, or a block of many chunks would be copied again for each.
      const pieces = [held];
      for (let added = 0; added <= held.length;) {
        const chunk = await chunks.next();
        if (chunk.done) break;
        added += chunk.value.length;
        pieces.push(chunk.value);
      }
      if (pieces.length === 1 && held.length === 0) return undefined;
      if (pieces.length === 1) throw damagedAt(position);
      held = Buffer.concat(pieces);
    }
  };
  let start = 0;
  try {
    const header = await next<{ meta: Record<string, Buffer | undefined>; sync: Buffer }>(HEADER);
    const schema = header?.meta['avro.schema']?.toString();
    if (!header || !schema) throw damagedAt(0);
    const codec = header.meta['avro.codec']?.toString() ?? 'null';
    const unpack = CODECS.get(codec);
    if (!unpack) {
      throw new SluiceError('unsupported', `its compression ${quoted(codec)} is not supported.`, {
        hint: 'Write it with deflate, snappy or zstandard.',
      });
    }
    yield { schema, count: 0, data: Buffer.alloc(0), position: 0 };
    for (;;) {
      start = position;
      const block = await next<{ count: number; data: Buffer; sync: Buffer }>(BLOCK);
      if (!block) return;
      if (!block.sync.equals(header.sync)) throw damagedAt(start);
      yield {
        schema,
        count: block.count,
        data: unpacked(unpack, block.data, start, largest),
        position: start,
      };
    }
  } catch (error) {
    throw error instanceof SluiceError ? error : damagedAt(start, error);
  } finally {
    await chunks.return?.();
  }
}
