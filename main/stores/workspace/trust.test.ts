import { chmodSync, cpSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { isTrusted, mayRunShell, setTrusted } from './trust';
import { Workspace } from './workspace';

const sluice = useEngine();
const rights = (folder: string) => [isTrusted(folder), mayRunShell(folder)];
afterEach(() => vi.unstubAllEnvs());

test('a workspace that Sluice created may connect, but runs no shell until it is trusted', async () => {
  expect(rights(sluice.folder)).toEqual([true, false]);
  await sluice.engine.call('workspace.trust', { trusted: true });
  expect(rights(sluice.folder)).toEqual([true, true]);
  await sluice.engine.call('workspace.trust', { trusted: false });
  await sluice.reopen();
  expect(rights(sluice.folder)).toEqual([false, false]);
});

test('a folder that came with anything in it is someone else’s', async () => {
  const bare = path.dirname(sluice.file('bare/connections.json', '{}'));
  const copy = path.join(sluice.folder, 'copy');
  cpSync(path.join(sluice.folder, 'workspace.json'), path.join(copy, 'workspace.json'));
  for (const folder of [bare, copy]) {
    await (await Workspace.open(folder)).close();
    expect(rights(folder)).toEqual([false, false]);
  }
});

test('where the settings cannot be written, trust is kept in a private temporary folder', async () => {
  const [temporary, folder] = [path.join(sluice.folder, 'tmp'), path.join(sluice.folder, 'new')];
  mkdirSync(temporary);
  vi.stubEnv('TMPDIR', temporary);
  vi.stubEnv('SLUICE_HOME', path.join(sluice.file('not a folder', ''), 'home'));
  await (await Workspace.open(folder)).close();
  expect(rights(folder)).toEqual([true, false]);
  await setTrusted(folder, false);
  expect(rights(folder)).toEqual([false, false]);
  await setTrusted(folder, true);
  expect(rights(folder)).toEqual([true, true]);

  // Anyone could have put the mark there now.
  chmodSync(path.join(temporary, readdirSync(temporary)[0]!), 0o777);
  expect(rights(folder)).toEqual([false, false]);
  expect((await failure(setTrusted(folder, true))).message).toContain('not a folder');
});
