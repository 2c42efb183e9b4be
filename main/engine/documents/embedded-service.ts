import type { Doc, Value } from '../../../operators/core/bson/value';
import { encode, type Encoded } from '../../../operators/core/bson/wire';
import { SluiceError } from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { quoted } from '../../../operators/core/wording';
import type { DocumentEdit, DocumentPage, ImportReceipt } from '../../contract/documents';
import { EmbeddedBackend } from '../../stores/documents/embedded-backend';
import type { DocumentStore } from '../../stores/documents/store';
import { ingest, type IngestRequest } from './ingest';
import { DocumentService } from './service';
import { Vacancies } from './vacancies';

/** The workspace's own collections. Changes stay in memory until `save`. */
export class EmbeddedService extends DocumentService {
  private readonly vacancies: Vacancies;

  constructor(private readonly store: DocumentStore) {
    super(store, new EmbeddedBackend(store));
    this.vacancies = new Vacancies(store);
  }

  save(): Promise<void> {
    return this.store.save();
  }

  endJob(): void {
    this.store.rollBack();
    this.store.touchedSince(0);
    this.store.makeRoom();
  }

  override edit(namespace: string, edit: DocumentEdit): Encoded | undefined {
    this.vacancies.note(namespace, edit);
    return this.vacancies.restore(namespace, edit) ?? super.edit(namespace, edit);
  }

  ingest(request: IngestRequest): Promise<ImportReceipt> {
    return ingest(this.store, request);
  }

  protected checkExists(namespace: string): void {
    if (!this.store.has(namespace)) {
      const [similar] = similarNames(namespace, this.store.namespaces());
      throw new SluiceError('no-collection', `There is no collection ${quoted(namespace)}.`, {
        hint: similar && `Did you mean ${quoted(similar)}?`,
        setting: ['collection'],
      });
    }
  }

  protected pageOf(
    namespace: string,
    stages: Value[],
    offset: number,
    limit: number,
  ): DocumentPage {
    const page: Doc[] = [];
    let count = 0;
    for (const doc of this.aggregate(namespace, stages))
      if (count++ >= offset && page.length < limit) page.push(doc);
    return { count, documents: encode(page), notices: this.store.notices.splice(0) };
  }
}
