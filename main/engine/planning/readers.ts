import { portKey } from '../../../operators/core/ports';
import type { FlatProcess, PortRef } from './flat-process';

/** How many queries read each output. One that several read is worth computing only once. */
export function countReaders(process: FlatProcess): Map<string, number> {
  const sourceOf = (port: PortRef): string => process.findSource(port) ?? '';
  const working = process.working().map(({ operator, ports }) => ({
    sources: ports.inputs.map(({ id }) =>
      sourceOf({ side: 'inputs', key: portKey(operator.id, id) }),
    ),
    outputs: ports.outputs.map(({ id }) => portKey(operator.id, id)),
  }));
  const shown = process.results.map(sourceOf);
  const used = new Set([...shown, ...working.flatMap((each) => each.sources)]);

  const readers = new Map<string, number>();
  const add = (source: string, count: number): unknown =>
    readers.set(source, (readers.get(source) ?? 0) + count);
  for (const source of shown) add(source, 1);
  for (const { sources, outputs } of working) {
    const queries = Math.max(1, outputs.filter((output) => used.has(output)).length);
    for (const source of sources) add(source, queries);
  }
  return readers;
}
