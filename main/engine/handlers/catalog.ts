import type { catalogCalls } from '../../contract/catalog';
import { appendAudit, readAudit } from '../catalog/audit';
import { CATALOG, type Catalog } from '../catalog/catalog';
import { entityPage } from '../catalog/entity-page';
import { ancestorsOf, dependentsOf, lineageOf } from '../catalog/lineage';
import { openListing } from '../catalog/listing';
import { resolveName } from '../catalog/names';
import { openLineageOf } from '../catalog/open-lineage';
import { tagsOfPorts } from '../catalog/port-tags';
import { planRebuild, rebuild } from '../catalog/rebuild';
import { maskResult, tagsOfResult, tagsWithin } from '../catalog/result-tags';
import { tagsOfScript } from '../catalog/script-tags';
import { search } from '../catalog/search';
import { changeTag, deleteTag, describe, findTagged, saveTag } from '../catalog/tagging';
import type { Resources } from '../resources';
import type { AnyCall, Handlers } from './handlers';

export function catalogHandlers(
  resources: Resources,
  call: AnyCall,
): Handlers<typeof catalogCalls> {
  const { workspace } = resources;
  const forTags = async (): Promise<Catalog> => (await resources.open(CATALOG)).withLog();
  /** The window asks these with every result and run. Without a tag, a long log need not be read. */
  const ifTagged = async (): Promise<Catalog> => {
    const catalog = await resources.open(CATALOG);
    return catalog.notes.marks.length > 0 ? catalog.withLog() : catalog;
  };
  const whole = async (): Promise<Catalog> => (await resources.open(CATALOG)).withStores();
  return {
    'catalog.search': async ({ query, limit }) => search(await whole(), query, limit),
    'catalog.resolve': async ({ name, folder }) => resolveName(await whole(), name, folder),
    'catalog.entity': async ({ dataset }, job) => entityPage(await whole(), dataset, call, job),
    'catalog.describe': async ({ text, ...subject }) => describe(await whole(), subject, text),
    'catalog.lineage': async ({ limit, ...subject }) => lineageOf(await whole(), subject, limit),
    'catalog.ancestors': async (subject, job) =>
      openListing(resources, ancestorsOf(await whole(), subject), job),
    'catalog.dependents': async ({ dataset }) =>
      dependentsOf(await whole(), workspace.recorded(dataset)),
    'catalog.planRebuild': async ({ dataset }, job) =>
      (await planRebuild(await whole(), dataset, call, job)).map(({ process: _, ...step }) => step),
    'catalog.rebuild': async ({ dataset, writes }, job) =>
      rebuild(await whole(), dataset, writes, call, job),
    'catalog.openLineage': async ({ dataset, write }) =>
      openLineageOf(await whole(), dataset, write),

    'tag.list': async () => (await resources.open(CATALOG)).notes.tags,
    'tag.save': async (tag) => saveTag(await forTags(), tag),
    'tag.delete': async ({ name }) => deleteTag(await forTags(), name),
    'tag.change': async ({ tag, change, ...subject }) =>
      changeTag(await whole(), subject, tag, change),
    'tag.find': async ({ tag }, job) => openListing(resources, findTagged(await whole(), tag), job),
    'tag.audit': async ({ limit }) => readAudit(await forTags(), limit),
    'tag.ofResult': async ({ id }, job) => tagsOfResult(await ifTagged(), resources, id, job),
    'tag.within': async ({ kind, name }) => tagsWithin(await ifTagged(), kind, name),
    'tag.ofPorts': async (source, job) => tagsOfPorts(await ifTagged(), resources, source, job),
    'tag.ofScript': async ({ text }) => tagsOfScript(await ifTagged(), text),
    'tag.published': async ({ file, ...entry }) => {
      const published = {
        ...entry,
        at: Date.now(),
        action: 'Published',
        destination: workspace.nameOf(file),
      };
      await (await forTags()).inTurn((session) => appendAudit(session, [published]));
    },
    'result.mask': ({ id, columns }, job) => maskResult(resources, id, columns, job),
  };
}
