import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { failure } from '../../../testing/engine';
import { temporaryFolder } from '../../../testing/folders';
import {
  alterLastEntry,
  HEADING,
  MANIFEST,
  writeArchive,
  type Entry,
} from '../../../testing/hand-outs';
import { isInside } from '../workspace/paths';
import { isTrusted } from '../workspace/trust';
import { faultOfNames, faultOfSize } from './format';
import { freeFolderFor, unpack } from './unpack';

let [folder, file, target] = ['', '', ''];
beforeEach(() => {
  folder = temporaryFolder();
  [file, target] = [path.join(folder, 'Week 1.sluice'), path.join(folder, 'opened')];
});
afterEach(() => rmSync(folder, { recursive: true }));

const handOutOf = (...entries: Entry[]) => writeArchive(file, [HEADING, MANIFEST, ...entries]);

/** What the refusal says. It must have left nothing behind. */
async function refusal() {
  const { message, hint } = await failure(unpack(file, target));
  expect(readdirSync(folder)).toEqual(['Week 1.sluice']);
  return `${message} ${hint}`;
}

test('it becomes an untrusted workspace, with nothing in it that can be run', async () => {
  await handOutOf(['workspace/files/données.csv', 'a\n1\n', 0o104755], ['workspace/empty/']);
  await unpack(file, target);
  const data = path.join(target, 'files', 'données.csv');
  expect(readFileSync(data, 'utf8')).toBe('a\n1\n');
  expect(statSync(data).mode & 0o7111).toBe(0);
  expect(readdirSync(target).toSorted()).toEqual(['empty', 'files', 'workspace.json']);
  expect(isTrusted(target)).toBe(false);
});

test.each<[string[], string]>([
  [['workspace/../escaped.txt'], 'invalid relative path'],
  [['workspace/a/../../../escaped.txt'], 'invalid relative path'],
  [['/escaped/absolute.txt'], 'absolute path'],
  [['C:/escaped/absolute.txt'], 'absolute path'],
  [['workspace/..\\escaped.txt'], 'invalid characters'],
  [['beside-the-workspace.txt'], 'is not in its folder'],
  [['workspace//double.txt'], 'leads out of its folder'],
  [['workspace/./dot.txt'], 'leads out of its folder'],
  [['workspace/.git/config'], 'is hidden'],
  [['workspace/C:escaped.txt'], 'Windows does not allow'],
  [['workspace/a.txt:stream'], 'Windows does not allow'],
  [['workspace/a\0.txt'], 'Windows does not allow'],
  [['workspace/a /b.txt'], 'ends in a dot or a space'],
  [['workspace/workspace.json.'], 'ends in a dot or a space'],
  [['workspace/NUL'], 'is a device'],
  [['workspace/com1.csv'], 'is a device'],
  [['workspace/aux/a.csv'], 'is a device'],
  [['workspace/a.csv', 'workspace/a.csv'], 'would take the same place'],
  [['workspace/a.csv', 'workspace/A.csv'], 'would take the same place'],
  [['workspace/d/a.csv', 'workspace/D/b.csv'], 'would take the same place'],
  [['workspace/\u00e9.csv', 'workspace/e\u0301.csv'], 'would take the same place'],
  [['workspace/a', 'workspace/a/b.csv'], 'would take the same place'],
  [[`workspace/${'a'.repeat(256)}`], 'too long a name'],
  [[`workspace/${'a/'.repeat(200)}b`], 'longer than 400 characters'],
])('%j is refused: %s', async (names, reason) => {
  await handOutOf(...names.map((name): Entry => [name, 'text']));
  expect(await refusal()).toContain(reason);
});

test('a link is refused', async () => {
  await handOutOf(['workspace/door', folder, 0o120777], ['workspace/door/escaped.txt', 'text']);
  expect(await refusal()).toContain('“workspace/door” is a link');
});

test('names that pass stay inside, on Windows too', () => {
  const piece = fc.constantFrom('a', 'B', '.', '..', '/', '\\', ' ', ':', 'C:', '~');
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), (pieces) => {
      const name = pieces.join('');
      if (faultOfNames([name])) return;
      expect(isInside('/w', path.posix.resolve('/w', name))).toBe(true);
      expect(path.win32.resolve('D:\\w', name)).toMatch(/^D:\\w\\./);
    }),
    { numRuns: 2000 },
  );
});

test('too many entries, bytes or too high a ratio are refused from the list alone', async () => {
  await handOutOf(['workspace/big.csv', 'text']);
  alterLastEntry(file, 'size', 300e6);
  expect(await refusal()).toContain('more than 200 times its size');

  const bytes = readFileSync(await handOutOf());
  bytes.writeUInt16LE(50_001, bytes.length - 12);
  writeFileSync(file, bytes);
  expect(await refusal()).toContain('more than 50,000 files');

  expect(faultOfSize(10e9 + 1)).toBe('it unpacks to more than 10 GB');
  expect([faultOfSize(10e9), faultOfSize(200e6, 1000)]).toEqual([undefined, undefined]);
});

test('an entry that is larger than it says, or is damaged, stops it all', async () => {
  await handOutOf(['workspace/big.csv', Buffer.alloc(1e6)]);
  alterLastEntry(file, 'size', 10);
  expect(await refusal()).toContain('too many bytes');
  await handOutOf(['workspace/a.csv', 'text']);
  alterLastEntry(file, 'crc', 1);
  expect(await refusal()).toContain('“workspace/a.csv” is damaged');
});

test('so does one that is large enough to be streamed', async () => {
  const big: Entry = ['workspace/big.csv', Buffer.alloc(3e6, 'abc')];
  for (const [field, value, reason] of [
    ['size', 2e6, 'has too many bytes'],
    ['size', 10, 'is damaged'],
    ['size', 4e6, 'is damaged'],
    ['crc', 1, 'is damaged'],
  ] as const) {
    alterLastEntry(await handOutOf(big), field, value);
    expect(await refusal()).toContain(reason);
  }
  await unpack(await handOutOf(big), target);
  expect(readFileSync(path.join(target, 'big.csv'), 'utf8')).toBe('abc'.repeat(1e6));
});

test('other files, and newer ones, are named as such', async () => {
  writeFileSync(file, 'a,b\n');
  expect(await refusal()).toContain('Week 1.sluice is damaged, or is not a hand-out.');
  await writeArchive(file, [MANIFEST]);
  expect(await refusal()).toContain('it is not a Sluice hand-out');
  await writeArchive(file, [HEADING, ['workspace/a.csv']]);
  expect(await refusal()).toContain('it has no workspace.json');
  await writeArchive(file, [
    ['hand-out.json', '{"format":"sluice-hand-out","version":2}'],
    ['something/new'],
  ]);
  expect(await refusal()).toContain('saved by a newer Sluice');
});

test('it never takes the place of anything, and leaves nothing when cancelled', async () => {
  await handOutOf();
  expect((await failure(unpack(file, target, AbortSignal.abort()))).code).toBe('cancelled');
  expect(readdirSync(folder)).toEqual(['Week 1.sluice']);
  mkdirSync(target);
  expect((await failure(unpack(file, target))).code).toBe('file-exists');
  expect(readdirSync(target)).toEqual([]);
  for (const name of ['Week 1', 'Week 1 2']) {
    await unpack(file, freeFolderFor(file, folder));
    expect(existsSync(path.join(folder, name, 'workspace.json'))).toBe(true);
  }
});
