// Tables and columns by the names that people type: in any case, unless the exact one exists.
import { namesOf, sameName, type Column } from '../../../../operators/core/columns';
import { dottedName, type RemoteName } from '../../../../operators/core/connection';
import { problemOf, SluiceError } from '../../../../operators/core/problem';
import { similarNames } from '../../../../operators/core/similar-names';
import { listed, quoted } from '../../../../operators/core/wording';
import type { TableDescription } from '../../../connectors/link';
import type { RemoteSession } from '../../../connectors/remote-session';

interface Wanted {
  table: string;
  schema?: string;
}

export function remoteNameOf({ table, schema }: Wanted): RemoteName {
  const dot = schema ? -1 : table.indexOf('.');
  return dot < 0
    ? { schema, name: table }
    : { schema: table.slice(0, dot), name: table.slice(dot + 1) };
}

export async function findRemoteTable(
  remote: RemoteSession,
  wanted: Wanted,
): Promise<TableDescription | undefined> {
  const described = (name: RemoteName): Promise<TableDescription | undefined> =>
    remote.describe(name).catch((error: unknown) => {
      if (problemOf(error).code === 'missing-table') return undefined;
      throw error;
    });
  const name = remoteNameOf(wanted);
  const tables = await remote.tables();
  const known =
    tables.find((each) => dottedName(each) === dottedName(name)) ??
    tables.find((each) => sameName(dottedName(each), dottedName(name)));
  // The list names a table of the default schema without it.
  return described(known ? { schema: known.schema, name: known.name } : name);
}

export async function missingTable(remote: RemoteSession, wanted: Wanted): Promise<SluiceError> {
  const [name, names] = [dottedName(remoteNameOf(wanted)), (await remote.tables()).map(dottedName)];
  const similar = similarNames(name, names);
  return new SluiceError('missing-table', `The database has no table ${quoted(name)}.`, {
    hint: `It has ${listed([...new Set([...similar, ...names])]) || 'none'}.`,
    setting: ['table'],
  });
}

/** `owner` begins a sentence, as in “The query”. */
export function columnNamed<Each extends Column>(
  columns: Each[],
  name: string,
  owner: string,
): Each {
  const found =
    columns.find((each) => each.name === name) ??
    columns.find((each) => sameName(each.name, name)) ??
    columns.find((each) => sameName(each.name, name.replace(/^.*\.|["`]/g, '')));
  if (found) return found;
  throw new SluiceError('missing-column', `${owner} has no column ${quoted(name)}.`, {
    hint: `It has ${listed(namesOf(columns), 20)}.`,
  });
}
