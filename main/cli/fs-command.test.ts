import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { commandIn } from '../../testing/command';
import { temporaryFolder, writeInto } from '../../testing/folders';

let folder = '';
const fs = (...args: string[]) => commandIn(folder)(['fs', ...args]);
beforeEach(() => {
  folder = temporaryFolder();
  writeInto(folder, 'a.csv', 'one\n');
  writeInto(folder, 'b.csv', 'two\n');
});

test('puts, lists, prints, gets and removes', () => {
  fs('-put', 'a.csv', 'b.csv', '/data');
  expect(
    fs('-ls', '-R', '--json')
      .json()
      .rows.map((row: unknown[]) => row.slice(0, 3)),
  ).toEqual([
    ['/data', 'folder', 0],
    ['/data/a.csv', 'file', 4],
    ['/data/b.csv', 'file', 4],
  ]);
  expect(fs('-cat', 'hdfs://namenode/data/*.csv').stdout).toBe('one\ntwo\n');
  expect(fs('-put', 'b.csv', 'data/a.csv').stderr).toContain('is there already');
  expect(fs('-get', 'data/b.csv', 'a.csv').status).toBe(1);
  fs('-get', '-f', 'data/b.csv', 'a.csv');
  expect(readFileSync(path.join(folder, 'a.csv'), 'utf8')).toBe('two\n');
  expect(fs('-rm', 'data').stderr).toContain('Add -r');
  fs('-rm', '-r', 'data');
  expect(fs('-ls').stdout).toBe('');
});

test('no path leads out of the area', () => {
  fs('-mkdir', 'inside');
  symlinkSync(folder, path.join(folder, 'workspace/files/link'));
  symlinkSync(path.join(folder, 'new.csv'), path.join(folder, 'workspace/files/dangling'));
  for (const args of [
    ['-cat', '../workspace.json'],
    ['-cat', 'link/a.csv'],
    ['-put', 'a.csv', 'link/c.csv'],
    ['-put', '-f', 'a.csv', 'dangling'],
    ['-rm', '-r', 'inside/../..'],
  ]) {
    expect(fs(...args)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('outside the workspace’s files area'),
    });
  }
  expect(fs('-ls', '--json').json().rows).toHaveLength(1);
});
