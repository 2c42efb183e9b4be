import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useEngine } from '../../testing/engine';
import { temporaryFolder } from '../../testing/folders';
import { pretendToBeOn } from '../../testing/platform';
import { processOf } from '../../testing/processes';
import { LineageGraph } from './catalog/lineage-graph';
import { fileOf, storedNamespaces } from './documents/collection-files';

test.each([
  ['win32', true],
  ['darwin', true],
  ['linux', false],
] as const)('on %s, two spellings are one file in the catalog: %s', (platform, isOne) => {
  pretendToBeOn(platform);
  const graph = new LineageGraph();
  const first = graph.entity({ kind: 'file', name: 'files/Caf\u00E9.csv' });
  expect(graph.entity({ kind: 'file', name: 'files/cafe\u0301.CSV' }) === first).toBe(isOne);
});

test('no collection’s file is named after a device of Windows', () => {
  const folder = temporaryFolder();
  const namespaces = ['aux.a', 'com1.a', 'config.aux'];
  const files = namespaces.map((namespace) => fileOf(folder, namespace));
  expect(files.map((file) => path.basename(file))).toEqual([
    '%61ux.a.nedb',
    '%63om1.a.nedb',
    'config.aux.nedb',
  ]);
  for (const file of files) writeFileSync(file, '');
  expect(storedNamespaces(folder)).toEqual(namespaces);
});

describe('a process', () => {
  const sluice = useEngine();
  const create = (name: string) =>
    sluice.engine.call('process.create', { name, process: processOf([], []) });

  test('never takes a name that another has in other letter case', async () => {
    await create('Übung');
    sluice.file('processes/._Übung.process.json', 'what macOS leaves on a memory stick');
    await create('übung');
    expect((await sluice.engine.call('process.list', {})).toSorted()).toEqual([
      'processes/Übung.process.json',
      'processes/übung 2.process.json',
    ]);
  });

  test('is not named after a device of Windows', async () => {
    await expect(create('Aux')).rejects.toThrow('cannot be the name of a process');
  });
});
