import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { byName } from '../../../operators/core/name-order';
import { cancelled, SluiceError } from '../../../operators/core/problem';
import type { EngineInput } from '../../contract/engine';
import { HAND_OUT_SUFFIX, isHandOut, type HandOutSummary } from '../../contract/hand-outs';
import { alreadyExists, draftOf } from '../../formats/draft';
import { explainFor } from '../../formats/file-errors';
import { pack, type Content } from '../../stores/hand-outs/pack';
import { DATABASE } from '../../stores/tables/database';
import { NOTEBOOKS } from '../../stores/workspace/notebook-files';
import { PROCESSES } from '../../stores/workspace/process-files';
import { MANIFEST } from '../../stores/workspace/workspace';
import { appendAudit } from '../catalog/audit';
import { CATALOG, type Catalog } from '../catalog/catalog';
import { tagsWithin } from '../catalog/result-tags';
import { StoreThread } from '../threads/store-thread';
import type { Job } from '../job';
import type { Resources } from '../resources';
import type { CompactApi } from './compact.worker';
import { planHandOut, type Plan } from './plan';
import { isKeptRecord } from './records';
import { copyTables, isOurs, type Definition } from './tables';

/** The files that the stores keep, each in the folder of the store's name. */
const STORE_FILE = /^(documents\/[^/]+\.nedb|graph\/graph\.log|rdf\/triples\.log)$/;
const GRAPHS: Record<string, string> = {
  'graph/graph.log': 'property graph',
  'rdf/triples.log': 'triples',
};

export class HandOut {
  constructor(
    private readonly resources: Resources,
    private readonly job: Job,
  ) {}

  async plan(process?: string): Promise<HandOutSummary> {
    return this.summaryOf(await this.planOf(process));
  }

  async save({
    process,
    file: named,
    replace,
  }: EngineInput<'handOut.save'>): Promise<HandOutSummary> {
    const { workspace } = this.resources;
    const file = workspace.writable(named);
    if (!isHandOut(file))
      throw new SluiceError('unknown-format', `A hand-out’s name must end in ${HAND_OUT_SUFFIX}.`);
    if (!replace && existsSync(file)) throw alreadyExists(file);
    const plan = await this.planOf(process);
    const summary = await this.summaryOf(plan);
    const draft = await draftOf(file, replace);
    const scratch = path.join(workspace.temporary, randomUUID());
    try {
      await mkdir(scratch);
      if (plan.records || plan.definitions.length > 0) {
        const from = path.join(scratch, `${DATABASE}.duckdb`);
        await this.writeTables(plan, from);
        plan.contents.entries.set(path.basename(from), { from });
      }
      const entries = await this.withFreshStores(plan.contents.entries, scratch);
      await pack(entries, draft.part, this.job.signal).catch(explainFor(file));
      await draft.publish();
    } catch (error) {
      throw this.job.signal.aborted ? cancelled() : error;
    } finally {
      await draft.discard();
      await rm(scratch, { recursive: true, force: true });
    }
    const { tags } = summary;
    const destination = workspace.nameOf(file);
    const entry = { at: Date.now(), action: 'Published', subject: 'a hand-out', destination, tags };
    if (tags.length > 0)
      await (await this.catalog()).inTurn((session) => appendAudit(session, [entry]));
    return summary;
  }

  private async catalog(): Promise<Catalog> {
    return (await this.resources.open(CATALOG)).withLog();
  }

  private planOf(process?: string): Promise<Plan> {
    const { workspace } = this.resources;
    return workspace.database.withSession(this.job, (session) =>
      planHandOut(workspace, session, process),
    );
  }

  private writeTables({ definitions, records }: Plan, file: string): Promise<void> {
    const isKept = (each: Definition): boolean =>
      isOurs(each)
        ? !!records && isKeptRecord(each)
        : definitions.some(
            ({ kind, fullName }) => kind === each.kind && fullName === each.fullName,
          );
    return this.resources.workspace.database.withSession(this.job, (session) =>
      copyTables(session, file, isKept, (table) =>
        isOurs(table) ? records?.rowsOf(table) : undefined,
      ),
    );
  }

  private async summaryOf({ contents, definitions, collections }: Plan): Promise<HandOutSummary> {
    const tables = definitions
      .filter(({ kind }) => !kind.startsWith('MACRO'))
      .map(({ fullName }) => fullName);
    const catalog = await this.catalog();
    const tags = [
      ...tables.flatMap((name) => tagsWithin(catalog, 'table', name)),
      ...collections.flatMap((name) => tagsWithin(catalog, 'collection', name)),
    ];
    const files = [...contents.entries.keys()].filter((name) => !name.endsWith('/'));
    const titles = ({ suffix }: { suffix: string }): string[] =>
      files.filter((name) => name.endsWith(suffix)).map((name) => path.basename(name, suffix));
    const isOther = (name: string): boolean =>
      name !== MANIFEST &&
      !STORE_FILE.test(name) &&
      ![PROCESSES, NOTEBOOKS].some(({ suffix }) => name.endsWith(suffix));
    const parts = Object.entries({
      Processes: titles(PROCESSES),
      Notebooks: titles(NOTEBOOKS),
      Tables: tables,
      Collections: collections,
      Graphs: files.flatMap((name) => (Object.hasOwn(GRAPHS, name) ? (GRAPHS[name] ?? []) : [])),
      Files: files.filter(isOther),
    }).flatMap(([label, names]) =>
      names.length > 0 ? [{ label, names: names.toSorted(byName) }] : [],
    );
    return { parts, tags: [...new Set(tags)], notices: contents.notices };
  }

  private async withFreshStores(
    given: ReadonlyMap<string, Content>,
    scratch: string,
  ): Promise<Map<string, Content>> {
    const { options, workspace } = this.resources;
    const entries = new Map(given);
    const thread = new StoreThread<CompactApi>(path.join(options.bundle, 'compact.worker.cjs'), {
      folder: workspace.folder,
      temporary: scratch,
    });
    try {
      for (const [name, { from }] of given) {
        if (!from || !STORE_FILE.test(name)) continue;
        const copy = path.join(scratch, path.basename(name));
        await copyFile(from, copy).catch(explainFor(from));
        const store = path.dirname(name) as keyof CompactApi;
        await thread.exclusively(this.job.signal, (ask) => ask(store, copy));
        entries.set(name, { from: copy });
      }
    } finally {
      await thread.close();
    }
    return entries;
  }
}
