// The operators Read Database and Write Database.
import { distinctlyNamed, type Column } from '../../../../operators/core/columns';
import { placeOf } from '../../../../operators/core/connection';
import { locating, notice, withoutSpan } from '../../../../operators/core/problem';
import type { Effect, Load } from '../../../../operators/core/services';
import type { DatabaseWrite, Selection } from '../../../../operators/core/transfer-services';
import { counted } from '../../../../operators/core/wording';
import { createFromText } from '../../../connectors/fill-table';
import type { Session } from '../../../stores/tables/session';
import { CONNECTIONS, withRemote, type Target } from '../../connections/connections';
import type { Opener, Resources } from '../../resources';
import { pull } from './pull';
import { tableRecords } from './records';
import { remoteNameOf } from './remote-names';
import { beginReading, SourceRows } from './source-rows';
import { datasetOf, openTransfer, withTransfer, type Transfer } from './transfer';
import { Upload } from './upload';

const COLUMNS_FRESH_MS = 30_000;
const STUDY_TIMEOUT_MS = 60_000;

/** So that checking a process on each key stroke does not ask the server anew. A run always does. */
const KNOWN_COLUMNS: Opener<{
  found: Map<string, { at: number; columns: Column[] }>;
  close(): void;
}> = async ({ workspace }) => {
  const found = new Map();
  return { found, close: workspace.writes.onChange(() => found.clear()) };
};

async function targetNamed(resources: Resources, connection: string): Promise<Target> {
  return (await resources.open(CONNECTIONS))
    .find(connection)
    .catch(locating({ setting: ['connection'] }));
}

async function columnsOf(
  resources: Resources,
  target: Target,
  selection: Selection,
): Promise<Column[]> {
  const { found } = await resources.open(KNOWN_COLUMNS);
  const key = JSON.stringify([target, selection]);
  for (const [each, { at }] of found) if (Date.now() - at > COLUMNS_FRESH_MS) found.delete(each);
  const known = found.get(key);
  if (known) return known.columns;
  const columns = await withRemote(
    resources,
    target,
    AbortSignal.timeout(STUDY_TIMEOUT_MS),
    async (remote) => {
      await beginReading(remote, selection);
      const source = await SourceRows.study(remote, selection);
      if ('where' in selection && selection.where) await remote.run(`${source.sql([])} LIMIT 0`);
      return distinctlyNamed(source.shown);
    },
  ).catch((error: unknown) => {
    throw withoutSpan(error);
  });
  found.set(key, { at: Date.now(), columns });
  return columns;
}

export async function readDatabase(
  resources: Resources,
  connection: string,
  selection: Selection,
  parts: number,
): Promise<Load> {
  const target = await targetNamed(resources, connection);
  return {
    reads: [
      datasetOf(resources, target, 'table' in selection ? remoteNameOf(selection) : { name: '' }),
    ],
    columns: { out: await columnsOf(resources, target, selection) },
    notices: [],
    keepsNames: 'table' in selection,
    fill: (session, tableFor) =>
      withTransfer(resources, session as Session, target, async (transfer) => {
        await beginReading(transfer.remote, selection);
        const source = await SourceRows.study(transfer.remote, selection);
        const key = parts > 1 ? source.table?.primaryKey[0] : undefined;
        const { all, columns } = await pull(
          transfer,
          source,
          [],
          key === undefined ? key : { parts, place: source.placeOf(key) },
        );
        const table = tableFor('out');
        const { notices } = await createFromText(
          session,
          table,
          all,
          columns.slice(0, source.shown.length),
        );
        return [
          ...notices,
          notice(
            'retrieved',
            `Read ${counted(await transfer.session.count(table), 'row')} from ${connection}.`,
          ),
        ];
      }),
  };
}

/** A run's writes to one database share a transaction. On two, the second could wait for the first for ever. */
export type Uploads = Map<string, { transfer: Transfer; upload: Upload }>;

export async function writeDatabase(
  resources: Resources,
  uploads: Uploads,
  connection: string,
  write: DatabaseWrite,
): Promise<Effect> {
  const target = { ...(await targetNamed(resources, connection)), mayCreate: true };
  const place = placeOf(target);
  const end = async (commits: boolean): Promise<void> => {
    const open = uploads.get(place);
    uploads.delete(place);
    try {
      if (commits) await open?.upload.commit();
    } finally {
      await open?.upload.discard();
      await open?.transfer.close();
    }
  };
  return {
    target: datasetOf(resources, target, remoteNameOf(write)),
    part: write.table,
    replaces: write.mode === 'create' || write.mode === 'replace',
    async prepare(session, { sql, columns }) {
      const transfer =
        uploads.get(place)?.transfer ?? (await openTransfer(resources, session as Session, target));
      try {
        const upload = uploads.get(place)?.upload ?? (await Upload.begin(transfer));
        uploads.set(place, { transfer, upload });
        const records = tableRecords(transfer, sql, columns, []);
        const { summary, notices } = await upload.write(write, records, {
          mayCreate: write.mode !== 'update',
        });
        return {
          commit: async () => (await end(true), [...notices, notice('exported', summary)]),
          discard: () => end(false),
        };
      } catch (error) {
        await (uploads.has(place) ? end(false) : transfer.close());
        throw error;
      }
    },
  };
}
