// Which of the catalog's tables a query to a server reads, so that its result carries their tags.
import { foldName, sameName } from '../../../operators/core/columns';
import {
  remoteDataset,
  type Connection,
  type RemoteName,
} from '../../../operators/core/connection';
import type { Link } from '../../connectors/link';
import { remoteReads } from '../../languages/remote/script';
import { CATALOG } from '../catalog/catalog';
import type { Resources } from '../resources';
import type { Tracing } from '../results/results';

/** What a session has done that the catalog has no record of. */
interface Unrecorded {
  /** What went into each temporary table, by its folded name. */
  filled: Map<string, RemoteName[]>;
  hasChangedDatabase: boolean;
}

const sessions = new WeakMap<Link, Unrecorded>();

/** Call it for each of a session's statements, in order. Only the datasets are known. */
export function traceRemote(
  resources: Resources,
  link: Link,
  connection: Connection,
  statement: string,
): Tracing {
  const session = sessions.get(link) ?? {
    filled: new Map<string, RemoteName[]>(),
    hasChangedDatabase: false,
  };
  sessions.set(link, session);
  const { mentions, fills, isTemporary } = remoteReads(link.kind, statement);
  const names = mentions.flatMap((each) => [
    each,
    ...(session.filled.get(foldName(each.name)) ?? []),
  ]);
  const key = foldName(fills ?? '');
  if (isTemporary || session.filled.has(key))
    session.filled.set(key, [...new Set([...(session.filled.get(key) ?? []), ...names])]);
  const hasChangedDatabase = (session.hasChangedDatabase ||= /^USE\b/i.test(statement));
  const server = remoteDataset({ ...connection, database: '' }, { name: '' }).name.slice(0, -1);

  const isRead = (dataset: string): boolean => {
    const [database = '', table = ''] = dataset.slice(server.length).split(/\/(.*)/s);
    const isHere = database === (connection.database ?? '');
    return names.some(({ schema, name }) => {
      if (schema && sameName(table, `${schema}.${name}`)) return true;
      // A bare name may be found in any schema of the search path.
      if (!schema && foldName(table).endsWith(foldName(`.${name}`)))
        return isHere || hasChangedDatabase;
      if (!sameName(table, name)) return false;
      if (link.kind === 'postgresql') return isHere;
      return schema ? sameName(schema, database || 'default') : isHere || hasChangedDatabase;
    });
  };
  return async () => {
    const { graph } = await (await resources.open(CATALOG)).withLog();
    const reads = [...graph.entities.values()].flatMap(({ dataset, isDropped }) =>
      dataset.kind === 'remote' &&
      !isDropped &&
      dataset.name.startsWith(server) &&
      isRead(dataset.name)
        ? dataset
        : [],
    );
    return { reads };
  };
}
