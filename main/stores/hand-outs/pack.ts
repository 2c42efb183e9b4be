import { createWriteStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { SluiceError } from '../../../operators/core/problem';
import {
  faultOfCount,
  faultOfNames,
  faultOfSize,
  HEADING,
  HEADING_ENTRY,
  WORKSPACE_PREFIX,
} from './format';

/** A file to copy, a text to write or, with neither, a folder, whose name ends in a slash. */
export interface Content {
  from?: string;
  text?: string;
}

/** Below the usual level, since someone is waiting. */
const COMPRESSION_LEVEL = 3;
const COMPRESSED = /\.(gz|zip|xlsx|parquet|png|jpe?g)$/i;

/** What could not be opened is not saved. */
function refuse(fault: string | undefined): void {
  if (fault)
    throw new SluiceError('cannot-hand-out', `This cannot be a hand-out: ${fault}.`, {
      hint: 'Rename or remove what is in the way, or hand out one process.',
    });
}

/** Writes the archive. The contents are named by their paths in the workspace. */
export async function pack(
  contents: ReadonlyMap<string, Content>,
  file: string,
  signal: AbortSignal,
): Promise<void> {
  const names = Array.from(contents.keys(), (name) => WORKSPACE_PREFIX + name);
  let bytes = 0;
  for (const { from, text = '' } of contents.values())
    bytes += from ? statSync(from).size : Buffer.byteLength(text);
  refuse(faultOfCount(names.length + 1) ?? faultOfNames(names) ?? faultOfSize(bytes));

  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  zip.addBuffer(Buffer.from(`${JSON.stringify(HEADING)}\n`), HEADING_ENTRY);
  for (const [name, { from, text }] of contents) {
    const compressionLevel = COMPRESSED.test(name) ? 0 : COMPRESSION_LEVEL;
    if (from) zip.addFile(from, WORKSPACE_PREFIX + name, { compressionLevel });
    else if (text === undefined) zip.addEmptyDirectory(WORKSPACE_PREFIX + name);
    else zip.addBuffer(Buffer.from(text), WORKSPACE_PREFIX + name);
  }
  zip.end();
  await pipeline(output, createWriteStream(file, { flush: true }), { signal });
  refuse(faultOfSize(bytes, statSync(file).size));
}
