import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import type { Feed } from '../../../../operators/core/stream-services';
import { temporaryFolder } from '../../../../testing/folders';
import { eventually } from '../../../../testing/streams';
import type { Message } from '../intake';
import { watchFolder } from './folder';
import { readMessages } from './read';

let folder: string;
beforeEach(() => void (folder = temporaryFolder()));
afterEach(() => rmSync(folder, { recursive: true }));
const at = (name: string) => path.join(folder, name);

/** Reads a feed again and again from its last position, as runs of a stream do. */
function readerOf(feed: Feed) {
  const [lines, codes, positions] = [[] as string[], [] as string[], new Map<string, unknown>()];
  const read = (follow = false, signal = new AbortController().signal) =>
    readMessages({ ...feed, follow } as Feed, {
      signal,
      positions: new Map(positions),
      report: ({ code }) => codes.push(code),
      put: async ({ content, position }) => {
        for (const { text, isLines } of content as Message[])
          lines.push(...(isLines ? text.split('\n').filter(Boolean) : [text]));
        positions.set(position!.part, JSON.parse(JSON.stringify(position!.value)));
      },
    });
  const follow = () => {
    const stop = new AbortController();
    const reading = read(true, stop.signal);
    return () => (stop.abort(), reading);
  };
  return { lines, codes, read, follow };
}

describe('Tail File', () => {
  const tailOf = (file: string) => readerOf({ kind: 'tail', file, follow: false });

  test('waits for a half-written line, even half a character', async () => {
    const bytes = Buffer.from('one\ntwé\n');
    writeFileSync(at('a.log'), bytes.subarray(0, 7));
    const reader = tailOf(at('a.log'));
    await reader.read();
    expect([reader.lines, reader.codes]).toEqual([['one'], ['unfinished-line']]);
    appendFileSync(at('a.log'), bytes.subarray(7));
    await reader.read();
    expect(reader.lines).toEqual(['one', 'twé']);
  });

  test('while it runs: follows a rename, a late write to the old file, an editor’s save and a truncation', async () => {
    writeFileSync(at('a.log'), 'one\n');
    const reader = tailOf(at('a.log'));
    const stop = reader.follow();
    const hasRead = (count: number) => eventually(() => reader.lines.length).toBe(count);
    await hasRead(1);
    renameSync(at('a.log'), at('a.old'));
    writeFileSync(at('a.log'), '');
    appendFileSync(at('a.old'), 'two\nthree');
    await hasRead(2);
    appendFileSync(at('a.log'), 'four\n');
    await hasRead(4);
    writeFileSync(at('saved'), 'four\nfive\n');
    renameSync(at('saved'), at('a.log'));
    await hasRead(5);
    writeFileSync(at('a.log'), 'six, and longer than before\n');
    await hasRead(6);
    await stop();
    expect(reader.lines).toEqual([
      'one',
      'two',
      'three',
      'four',
      'five',
      'six, and longer than before',
    ]);
    expect(reader.codes).toEqual(['file-replaced']);
  });

  test('gives each line once and in order, however writes, rotations and restarts fall', async () => {
    const steps = fc.array(fc.constantFrom('write', 'write', 'rotate', 'read'), { maxLength: 16 });
    await fc.assert(
      fc.asyncProperty(steps, fc.boolean(), async (chosen, copies) => {
        const file = path.join(mkdtempSync(at('case')), 'app.log');
        // Until a line has been read, a copy of the file cannot be told from any other.
        const [written, reader] = [copies ? ['first'] : [], tailOf(file)];
        writeFileSync(file, copies ? 'first\n' : '');
        await reader.read();
        for (const step of [...chosen, 'read']) {
          if (step === 'read') await reader.read();
          else if (step === 'write')
            appendFileSync(file, `${written[written.push(`line ${written.length}`) - 1]}\n`);
          else {
            for (let age = 16; age > 0; age--)
              if (existsSync(`${file}.${age}`)) renameSync(`${file}.${age}`, `${file}.${age + 1}`);
            (copies ? copyFileSync : renameSync)(file, `${file}.1`);
            if (copies) truncateSync(file);
            else writeFileSync(file, '');
          }
        }
        expect(reader.lines).toEqual(written);
      }),
      { numRuns: 60 },
    );
  });
});

describe('Watch Folder', () => {
  const watch = (more = {}) =>
    readerOf({ kind: 'folder', folder, pattern: '*', wholeFiles: false, follow: false, ...more });
  const drop = (name: string, text: string, age: number) => {
    appendFileSync(at(name), text);
    utimesSync(at(name), Date.now() / 1000 - age, Date.now() / 1000 - age);
  };

  test('reads oldest first, once: also what is added, renamed or rewritten later', async () => {
    drop('b.TXT', 'one\ntwo', 20);
    drop('a.txt', 'three\n', 10);
    for (const name of ['.hidden.txt', 'c.txt.part', 'd.csv']) drop(name, 'no\n', 10);
    const reader = watch({ pattern: '*.txt*' });
    await reader.read();
    renameSync(at('a.txt'), at('e.txt'));
    drop('e.txt', 'four\n', 9);
    writeFileSync(at('b.TXT'), 'five\n');
    await reader.read();
    await reader.read();
    expect(reader.lines).toEqual(['one', 'two', 'three', 'four', 'five']);
    expect(reader.codes).toEqual(['file-replaced']);
  });

  test('a file that was read to its end and then rotated, or saved anew, is not read again', async () => {
    drop('a.log', 'one\n', 9);
    const reader = watch();
    await reader.read();
    renameSync(at('a.log'), at('a.log.1'));
    drop('a.log', 'two\n', 8);
    await reader.read();
    drop('.saved', 'two\nthree\n', 7);
    renameSync(at('.saved'), at('a.log'));
    await reader.read();
    await reader.read();
    expect([reader.lines, reader.codes]).toEqual([['one', 'two', 'three'], []]);
  });

  test('a folder whose files come and go is remembered only so far', async () => {
    const [lines, positions] = [[] as string[], new Map<string, unknown>()];
    const read = () =>
      watchFolder(
        { kind: 'folder', folder, pattern: '*', wholeFiles: false, follow: false },
        {
          signal: new AbortController().signal,
          positions: new Map(positions),
          report: () => undefined,
          put: async ({ content, position }) => {
            lines.push(...(content as Message[]).map(({ text }) => text.trim()));
            if (position!.value) positions.set(position!.part, position!.value);
            else positions.delete(position!.part);
          },
        },
        3,
      );
    drop('stays', 'kept\n', 9);
    for (let n = 0; n < 10; n++) {
      drop(`f${n}`, `${n}\n`, 8);
      await read();
      rmSync(at(`f${n}`));
    }
    expect([...positions.values()].map((mark: any) => mark.name)).toEqual([
      'stays',
      'f6',
      'f7',
      'f8',
      'f9',
    ]);
    drop('f8', '8\n', 7);
    await read();
    expect(lines.join()).toBe('kept,0,1,2,3,4,5,6,7,8,9');
  });

  test('waits for JSON that a slow writer has cut off', async () => {
    drop('a.json', '{\n"n": 1', 10);
    drop('b.json', '{"n": 2}', 5);
    const reader = watch({ wholeFiles: true });
    const stop = reader.follow();
    await eventually(() => reader.lines).toEqual(['{"n": 2}']);
    drop('a.json', '}', 3);
    await eventually(() => reader.lines).toHaveLength(2);
    await stop();
    expect(reader.lines).toEqual(['{"n": 2}', '{\n"n": 1}']);
  });
});
