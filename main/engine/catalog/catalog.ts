import { sameName } from '../../../operators/core/columns';
import { collectionName } from '../../../operators/core/bson/namespace';
import { SluiceError } from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import { Turns } from '../../../operators/core/waiting';
import { quoted } from '../../../operators/core/wording';
import type { AuditEntry } from '../../contract/catalog';
import { keyOf, LineageGraph, type Entity } from '../../stores/catalog/lineage-graph';
import { readNotes, saveNotes, type Notes } from '../../stores/catalog/notes';
import { countWrites, readWrites } from '../../stores/catalog/read-log';
import { byDataset, TagFlow } from '../../stores/catalog/tag-flow';
import { DOCUMENTS_FOLDER, storedNamespaces } from '../../stores/documents/collection-files';
import { UNWATCHED, type Session } from '../../stores/tables/session';
import type { Workspace } from '../../stores/workspace/workspace';
import type { Opener } from '../resources';
import { appendAudit, auditReleases } from './audit';
import { TableIndex, type ListedTable } from './table-index';

/** The lineage and the notes of a workspace. Writes cost it nothing: it catches up when it is asked. */
export class Catalog {
  graph = new LineageGraph();
  flow!: TagFlow;
  descriptions!: Map<string, Notes['descriptions']>;
  private tables = new TableIndex();
  private collections = new Set<string>();
  private isBehind = { log: true, stores: true };
  private readonly turns = new Turns();
  readonly close: () => void;

  constructor(
    readonly workspace: Workspace,
    public notes: Notes,
  ) {
    this.close = workspace.writes.onChange(() => (this.isBehind = { log: true, stores: true }));
    this.applyNotes();
  }

  /** Takes in the writes made since the last time, which is all that tags need. */
  withLog(): Promise<this> {
    return this.inTurn((session) => this.readLog(session));
  }

  /** Also learns which tables and collections exist. */
  withStores(): Promise<this> {
    return this.inTurn(async (session) => {
      await this.readLog(session);
      await this.once('stores', async () => {
        await this.tables.refresh(session, this.graph, this.workspace.writes.unnamedChanges);
        const keyFor = (dataset: Dataset): string => keyOf(this.graph.entity(dataset).dataset);
        this.collections = new Set(
          storedNamespaces(this.workspace.resolve(DOCUMENTS_FOLDER)).map((each) =>
            keyFor({ kind: 'collection', name: collectionName(each) }),
          ),
        );
      });
    });
  }

  /** Releases are audited first, so that each is listed with the tags of its own time. */
  change(edit: (notes: Notes) => Omit<AuditEntry, 'at'> | void): Promise<this> {
    return this.inTurn(async (session) => {
      await this.readLog(session);
      await auditReleases(session, this);
      const notes = structuredClone(this.notes);
      const entry = edit(notes);
      await saveNotes(this.workspace, notes);
      this.notes = notes;
      this.applyNotes();
      if (entry) await appendAudit(session, [{ ...entry, at: Date.now() }]);
    });
  }

  /** One piece of work at a time reads the log or changes the notes. */
  async inTurn(work: (session: Session) => Promise<unknown>): Promise<this> {
    await this.turns.take(() => this.workspace.database.withSession(UNWATCHED, work));
    return this;
  }

  require(dataset: Dataset): Entity {
    const entity = this.graph.find(dataset);
    if (entity) return entity;
    throw new SluiceError(
      'not-found',
      `The catalog has no ${dataset.kind} ${quoted(dataset.name)}.`,
    );
  }

  tableOf(entity: Entity): ListedTable | undefined {
    return this.graph.find(entity.dataset) === entity
      ? this.tables.get(keyOf(entity.dataset))
      : undefined;
  }

  isDropped(entity: Entity): boolean {
    const { dataset } = entity;
    if (dataset.kind === 'table') return !this.tableOf(entity);
    if (dataset.kind === 'file') return this.workspace.lacks(dataset.name);
    return (
      entity.isDropped || (dataset.kind === 'collection' && !this.collections.has(keyOf(dataset)))
    );
  }

  descriptionOf({ dataset }: Entity, column?: string): string {
    const notes = this.descriptions.get(keyOf(dataset));
    return notes?.find((note) => sameName(note.column ?? '', column ?? ''))?.text ?? '';
  }

  private async once(part: keyof Catalog['isBehind'], work: () => Promise<void>): Promise<void> {
    if (!this.isBehind[part]) return;
    // Cleared first, since a write may commit meanwhile.
    this.isBehind[part] = false;
    await work().catch((error: unknown) => {
      this.isBehind[part] = true;
      throw error;
    });
  }

  private readLog(session: Session): Promise<void> {
    return this.once('log', async () => {
      const { graph: before } = this;
      const { renamings } = before;
      // A long transaction can commit a write whose id has already been passed.
      const isWhole = (await countWrites(session, before.lastWrite)) === before.writes;
      const graph = isWhole ? before : new LineageGraph();
      const writes = await readWrites(session, graph.lastWrite);
      graph.add(writes);
      if (!isWhole) this.tables = new TableIndex();
      this.tables.note(writes);
      this.graph = graph;
      if (writes.length > 0) this.isBehind.stores = true;
      if (!isWhole || graph.renamings !== renamings) this.applyNotes();
    });
  }

  private applyNotes(): void {
    this.flow = new TagFlow(this.graph, this.notes);
    this.descriptions = byDataset(this.graph, this.notes.descriptions);
  }
}

export const CATALOG: Opener<Catalog> = async ({ workspace }) =>
  new Catalog(workspace, await readNotes(workspace));
