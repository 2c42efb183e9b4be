import { collectionName, onServer, splitServer } from '../../../operators/core/bson/namespace';
import { briefText } from '../../../operators/core/bson/shell-text';
import { decode } from '../../../operators/core/bson/wire';
import { refuseMaskedPassword, withoutPasswords } from '../../../operators/core/redaction';
import type { documentCalls } from '../../contract/documents';
import type { WriteRecord } from '../../stores/catalog/write-log';
import {
  DOCUMENTS_FOLDER,
  fileOf,
  storedCount,
  storedNamespaces,
} from '../../stores/documents/collection-files';
import { History } from '../console/history';
import { askDocuments, type DocumentClient } from '../documents/client';
import { documentsOn, locate } from '../documents/server-client';
import { withActions } from '../documents/record-actions';
import { createTable } from '../documents/tables';
import type { Resources } from '../resources';
import type { Handlers } from './handlers';

const LONGEST_STATEMENT = 100_000;
const QUERY = /\.(find|findOne|aggregate|distinct)\(/;
const UPDATE = /\b(update\w*|findOneAndUpdate|findAndModify|bulkWrite)\(/;
/** A rename, or a field's name as a value. */
const MOVES_VALUES = /\$rename\b|[:,[]\s*['"]\$\$?[a-z_][^'"]*['"](?!\s*:)/i;

function recordOf(
  client: DocumentClient,
  origin: string,
  statement: string,
  namespace: string,
  reads: string[] = [],
  held: string[] = [],
): WriteRecord {
  // A collection is its own source only where values may move within it.
  const sources = reads.filter((each) => each !== namespace || QUERY.test(statement));
  if (UPDATE.test(statement) && MOVES_VALUES.test(statement)) sources.push(namespace);
  return {
    origin,
    language: 'mongo',
    statement: withoutPasswords(statement).slice(0, LONGEST_STATEMENT),
    reads: [...new Set([...sources, ...held])].map((each) => client.datasetOf(each)),
    target: client.datasetOf(namespace),
  };
}

export function documentHandlers(resources: Resources): Handlers<typeof documentCalls> {
  const { workspace, results } = resources;
  const folder = workspace.resolve(DOCUMENTS_FOLDER);
  const history = new History(workspace, 'mongo-history');
  return {
    'mongo.run': async ({ console: id, text, remember, connection, mostShown }, job) => {
      refuseMaskedPassword(text);
      const client = await documentsOn(resources, connection);
      const done = await client.write(job, async (ask) => {
        const { report, writers } = await ask('run', id, text, mostShown);
        for (const { cursor } of report.outcomes)
          if (cursor?.id) cursor.id = onServer(connection, cursor.id);
        const records = writers.flatMap(({ start, end, reads, held, writes }) =>
          withActions(
            writes.map((each) =>
              recordOf(client, 'console', text.slice(start, end), each, reads, held),
            ),
          ),
        );
        return { result: report, records };
      });
      if (remember) await history.add(text, done.problem !== undefined);
      return done;
    },
    'mongo.page': async ({ id, offset, limit }, job) => {
      const { connection, name } = splitServer(id);
      return (await documentsOn(resources, connection)).asking(job)('page', name, offset, limit);
    },
    'mongo.release': async ({ ids }, job) => {
      for (const { connection, name } of ids.map(splitServer))
        await (await documentsOn(resources, connection)).asking(job)('release', [name]);
    },
    'mongo.close': ({ console: id }, job) => askDocuments(resources, job)('closeConsole', id),
    'mongo.history': () => history.list(),

    'documents.list': () =>
      Promise.all(
        storedNamespaces(folder).map(async (each) => ({
          name: collectionName(each),
          count: await storedCount(fileOf(folder, each)).catch(() => undefined),
        })),
      ),
    'documents.find': async ({ name, query, offset, limit }, job) => {
      const { client, namespace } = await locate(resources, name);
      return client.asking(job)('find', namespace, query, offset, limit);
    },
    'documents.explain': async ({ name, query }, job) => {
      const { client, namespace } = await locate(resources, name);
      return client.asking(job)('explain', namespace, query);
    },
    'documents.schema': async ({ name, filter }, job) => {
      const { client, namespace } = await locate(resources, name);
      return client.asking(job)('schema', { namespace, query: filter });
    },
    'documents.preview': async ({ name, stages, offset, limit }, job) => {
      const { client, namespace } = await locate(resources, name);
      return client.asking(job)('preview', namespace, stages, offset, limit);
    },

    'documents.edit': async (edit, job) => {
      const { client, namespace } = await locate(resources, edit.name);
      return client.write(job, async (ask) => {
        const result = await ask('edit', namespace, edit);
        const verb =
          edit.before === undefined
            ? 'insertOne'
            : result === undefined
              ? 'deleteOne'
              : 'replaceOne';
        const statement = `${verb}(${briefText(decode(result ?? edit.before ?? 'null'))})`;
        return { result, records: [recordOf(client, 'window', statement, namespace)] };
      });
    },
    'documents.method': async ({ name, method, args }, job) => {
      const { client, namespace } = await locate(resources, name);
      return client.write(job, async (ask) => {
        const { value, writes } = await ask('method', namespace, method, args);
        const statement = `${method}(${args.join(', ')})`;
        return {
          result: value,
          records: withActions(writes.map((each) => recordOf(client, 'window', statement, each))),
        };
      });
    },

    'documents.import': async (request, job) =>
      (await import('../documents/transfer')).importFiles(resources, request, job),
    'documents.export': async (request, job) =>
      (await import('../documents/transfer')).exportJson(resources, request, job),
    'documents.table': ({ name, filter, flat }, job) =>
      workspace.database.withSession(job, async (session) => {
        const { client, namespace } = await locate(resources, name);
        const selection = { namespace, query: filter };
        const create = async (table: string): Promise<void> => {
          await createTable(
            resources,
            session,
            `CREATE TABLE ${table}`,
            selection,
            flat,
            client.asking(job),
          );
        };
        return results.from(session, create, { reads: [client.datasetOf(namespace)] });
      }),
  };
}
