import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { explainFor } from './file-errors';
import { writeWhole } from './whole-file';

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** A script or a JSON document. */
export async function readText(file: string): Promise<string> {
  return decodeText(await readFile(file).catch(explainFor(file)));
}

/** Makes its folder too. A crash leaves the old text or the new. */
export async function saveText(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true }).catch(explainFor(file));
  await writeWhole(file, text).catch(explainFor(file));
}
