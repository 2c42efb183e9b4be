import { statSync } from 'node:fs';
import { isDoc, type Doc, type Value } from '../../../operators/core/bson/value';
import { decode } from '../../../operators/core/bson/wire';
import { OTHER_MODES } from '../../../operators/core/fixes';
import { problemOf, SluiceError, warning } from '../../../operators/core/problem';
import type { WriteMode } from '../../../operators/core/services';
import { counted, formatCount, quoted } from '../../../operators/core/wording';
import type { ImportReceipt } from '../../contract/documents';
import { documentTexts } from '../../formats/extended-json/document-texts';
import { parseExtendedJson } from '../../formats/extended-json/parse';
import { parseLiteral } from '../../languages/mongo/literal';
import { ID_INDEX } from '../../stores/documents/collection';
import { tooLarge } from '../../stores/documents/limits';
import type { DocumentStore } from '../../stores/documents/store';

export interface Source {
  file: string;
  /** What to call a line of it in a message, such as `zips.json, line`. */
  label: string;
  /** Rows that the engine wrote in the wire form, rather than a user's JSON. */
  isWire: boolean;
}

export interface IngestRequest {
  namespace: string;
  mode: WriteMode;
  sources: Source[];
  skipRejects: boolean;
}

const LISTED_REJECTS = 10;
/** After this much of a file, its whole size in memory can be foretold. */
const SAMPLE_BYTES = 8 << 20;
const REJECTS = new Set(['duplicate-key', 'mongo', 'bad-value', 'syntax', 'too-deep']);

function parse(text: string): Value {
  try {
    return parseExtendedJson(text);
  } catch (error) {
    // Text copied from the shell has ObjectId(…) and bare names.
    if (error instanceof SyntaxError) return parseLiteral(text);
    throw error;
  }
}

/** Reads files into a collection. The caller saves the result, or takes it back. */
export async function ingest(
  store: DocumentStore,
  { namespace, mode, sources, skipRejects }: IngestRequest,
): Promise<ImportReceipt> {
  if (mode === 'create' && store.has(namespace)) {
    throw new SluiceError(
      'collection-exists',
      `The collection ${quoted(namespace)} exists already.`,
      { fixes: OTHER_MODES },
    );
  }
  const { specs = [ID_INDEX], options = {} } = store.get(namespace) ?? {};
  const collection = mode === 'replace' ? store.create(namespace) : store.ensure(namespace);
  if (mode === 'replace') {
    collection.setIndexes(specs);
    collection.setOptions(options);
  }
  const updated = new Set<number>();
  const firstNew = collection.slots.length;
  const add = (doc: Doc): void => {
    if (mode === 'upsert' && doc._id === undefined)
      throw new SluiceError('no-id', 'To update documents, the input needs a column named _id.');
    const slot =
      mode === 'upsert'
        ? collection.index(specs[0] as Doc).bucket([doc._id ?? null])?.slots
        : undefined;
    // A second row with one _id would overwrite the first, so it is refused as a duplicate.
    if (typeof slot === 'number' && slot < firstNew && !updated.has(slot)) {
      collection.put(slot, { ...collection.slots[slot], ...doc });
      updated.add(slot);
    } else collection.insert(doc);
  };

  const total = sources.reduce(
    (sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  const before = collection.weight;
  const rejects: string[] = [];
  let [read, kept, bytes] = [0, 0, 0];
  const onBytes = (count: number): void => {
    store.watcher.onProgress((bytes += count) / total);
    const foretold = ((collection.weight - before) * total) / bytes;
    if (bytes > SAMPLE_BYTES && foretold > store.limit * 1.25)
      throw tooLarge(namespace, store.limit);
  };
  for (const { file, label, isWire } of sources) {
    // A failed export leaves an empty file, which must not replace a collection with nothing.
    for await (const texts of documentTexts(file, onBytes, isWire)) {
      for (const { text, line } of texts) {
        read++;
        store.tick();
        try {
          const doc = isWire ? decode(text) : parse(text);
          if (!isDoc(doc))
            throw new SluiceError('bad-value', 'This is a single value, not a document.');
          add(doc);
          kept++;
        } catch (error) {
          const { code, message } = problemOf(error);
          if (!REJECTS.has(code)) throw error;
          if (rejects.length < LISTED_REJECTS) rejects.push(`${label} ${line}: ${message}`);
        }
      }
    }
  }
  const notices = store.notices.splice(0);
  if (read === kept) return { read, kept, notices };
  const share = `${formatCount(read - kept)} of ${counted(read, 'document')}`;
  const hint = [...rejects, ...(read - kept > rejects.length ? ['…'] : [])].join('\n');
  if (skipRejects)
    return {
      read,
      kept,
      notices: [...notices, warning('rejected-documents', `Left out ${share}.`, { hint })],
    };
  throw new SluiceError('rejected-documents', `${share} cannot be stored, so nothing was.`, {
    hint,
    fixes: [{ kind: 'set', label: 'Go on without them', setting: ['onReject'], value: 'skip' }],
  });
}
