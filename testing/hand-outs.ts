import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach } from 'vitest';
import { ZipFile } from 'yazl';
import { unpack } from '../main/stores/hand-outs/unpack';
import { TestEngine, useEngine } from './engine';
import { temporaryFolder } from './folders';
import { contentsOf } from './outside';

export type Entry = [name: string, content?: string | Buffer, mode?: number];

export const HEADING: Entry = ['hand-out.json', '{"format":"sluice-hand-out","version":1}'];
export const MANIFEST: Entry = [
  'workspace/workspace.json',
  '{"format":"sluice-workspace","version":1}',
];

/** A zip archive with exactly these entries, even under names that yazl would refuse. */
export async function writeArchive(file: string, entries: Entry[]) {
  const zip = new ZipFile();
  const standIns = entries.map(([name], at) =>
    String.fromCharCode(65 + at).repeat(Buffer.byteLength(name)),
  );
  for (const [at, [, content = '', mode = 0o100644]] of entries.entries())
    zip.addBuffer(Buffer.from(content), standIns[at]!, { mode });
  zip.end();
  let text = (await buffer(zip.outputStream)).toString('latin1');
  for (const [at, [name]] of entries.entries())
    text = text.split(standIns[at]!).join(Buffer.from(name).toString('latin1'));
  writeFileSync(file, text, 'latin1');
  return file;
}

/** Changes the last entry's record in an archive's list of entries. */
export function alterLastEntry(file: string, field: 'crc' | 'size', value: number) {
  const bytes = readFileSync(file);
  bytes.writeUInt32LE(value, bytes.lastIndexOf('PK\x01\x02') + { crc: 16, size: 24 }[field]);
  writeFileSync(file, bytes);
}

/** A teacher's engine, and a student's that `handOut` opens on what the teacher has saved. */
export function useHandOut() {
  const [teacher, student] = [useEngine(), new TestEngine()];
  const post = { folder: '', file: '' };
  beforeEach(() => {
    post.folder = temporaryFolder();
    post.file = path.join(post.folder, 'a.sluice');
    student.folder = path.join(post.folder, 'opened');
  });
  afterEach(async () => {
    await student.engine?.close();
    Object.assign(student, { engine: undefined });
    rmSync(post.folder, { recursive: true });
  });
  async function handOut(process?: string) {
    const input = { file: post.file, process, replace: false };
    const { parts, ...rest } = await teacher.engine.call('handOut.save', input);
    await unpack(post.file, student.folder);
    const files = contentsOf(student.folder);
    await student.open();
    return {
      ...rest,
      files,
      parts: Object.fromEntries(parts.map(({ label, names }) => [label, names])),
      messages: rest.notices.map(({ message }) => message),
      names: Object.keys(files).toSorted(),
      everyByte: Object.values(files).join(),
    };
  }
  return { teacher, student, post, handOut };
}
