import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

const made: string[] = [];

/** Under Vitest, it is removed after the file's last test. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'sluice-test-')));
  made.push(folder);
  return folder;
}

export function removeTemporaryFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export function writeInto(folder: string, name: string, content: string | Uint8Array) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** The public data that the conformance suites read. It is not part of this repository. */
const SHARED = path.resolve(process.env.SLUICE_SHARED ?? path.join(ROOT, '..', 'shared'));
export const hasShared = existsSync(path.join(SHARED, 'data'));
export const SHARED_ABSENT = `The conformance data is not at ${SHARED}, so nothing was checked against it. Set SLUICE_SHARED.`;
export const shared = (file: string) => path.join(SHARED, file);
