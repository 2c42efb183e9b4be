import path from 'node:path';
import { findColumn, namesOf } from '../../../operators/core/columns';
import { SluiceError } from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { listed, quoted } from '../../../operators/core/wording';
import { DATASET_KINDS, type Subject } from '../../contract/catalog';
import type { Entity } from '../../stores/catalog/lineage-graph';
import type { Catalog } from './catalog';

function named(catalog: Catalog, typed: string, folder: string): Entity[] {
  const { graph, workspace } = catalog;
  const prefix = DATASET_KINDS.find((kind) => typed.startsWith(`${kind}:`));
  const name = prefix ? typed.slice(prefix.length + 1) : typed;
  const found = (prefix ? [prefix] : DATASET_KINDS).flatMap(
    (kind) => graph.find({ kind, name }) ?? [],
  );
  if (found.length > 0 || (prefix ?? 'file') !== 'file') return found;
  const file = workspace.recorded({ kind: 'file', name: path.resolve(folder, name) });
  return graph.find(file) || workspace.has(file.name) ? [graph.entity(file)] : [];
}

/** The column as its table spells it. Other stores have no fixed columns, so any name will do. */
export function checkedColumn(
  catalog: Catalog,
  entity: Entity,
  column?: string,
): string | undefined {
  const table = catalog.tableOf(entity);
  if (!table || column === undefined) return column;
  const found = findColumn(table.columns, column);
  if (found) return found.name;
  throw new SluiceError(
    'missing-column',
    `${quoted(table.name)} has no column ${quoted(column)}.`,
    {
      hint: `It has ${listed(namesOf(table.columns))}.`,
    },
  );
}

/** Names may hold dots themselves, so the longest dataset's name that fits is taken. */
export function resolveName(catalog: Catalog, typed: string, folder: string): Subject {
  const ends = [...typed.matchAll(/\.(?=.)|$/g)].map(({ index }) => index).toReversed();
  for (const end of ends.filter((each) => each > 0)) {
    const all = named(catalog, typed.slice(0, end), folder);
    const live = all.filter((each) => !catalog.isDropped(each));
    if (live.length > 1)
      throw new SluiceError('ambiguous-name', `${quoted(typed)} names more than one dataset.`, {
        hint: `Write ${live.map(({ dataset }) => `${dataset.kind}:${typed}`).join(' or ')}.`,
      });
    const entity = live[0] ?? all[0];
    if (entity)
      return {
        dataset: entity.dataset,
        column: checkedColumn(catalog, entity, typed.slice(end + 1) || undefined),
      };
  }
  const names = [...catalog.graph.entities.values()].map(({ dataset }) => dataset.name);
  const similar = similarNames(typed.split('.')[0] ?? typed, names);
  throw new SluiceError('not-found', `The catalog has nothing called ${quoted(typed)}.`, {
    hint: similar.length ? `Did you mean ${listed(similar)}?` : undefined,
  });
}
