import { useEffect } from 'react';
import { create } from 'zustand';
import type { RemoteTableInfo } from '../../main/contract/connections';
import type { EngineInput } from '../../main/contract/engine';
import type { ScriptReport } from '../../main/contract/tables';
import { foldName, type Column } from '../../operators/core/columns';
import { dottedName, type Connection, type RemoteName } from '../../operators/core/connection';
import { isCancelled, problemOf, SluiceError, type Problem } from '../../operators/core/problem';
import { quoted } from '../../operators/core/wording';
import { call, type CallOptions } from '../engine/client';
import { confirm } from '../ui/dialogs';
import { withSignIn } from './sign-in';

export interface Listing {
  /** Absent while the server is being asked. */
  tables?: (RemoteTableInfo & { columns?: (Column & { declared: string })[] })[];
  problem?: Problem;
}

interface Connections {
  all: Connection[];
  /** Why the saved connections cannot be read. */
  problem?: Problem;
  /** Of the connections that the user has opened. No other is ever contacted. */
  listings: ReadonlyMap<string, Listing>;
}

export const useConnections = create<Connections>(() => ({ all: [], listings: new Map() }));

export async function refreshConnections(): Promise<void> {
  useConnections.setState(
    await call('connection.list', {}).then(
      (all) => ({ all, problem: undefined }),
      (error: unknown) => ({ all: [], problem: problemOf(error) }),
    ),
  );
}

export function setListing(name: string, listing: Listing | undefined): void {
  const listings = new Map(useConnections.getState().listings);
  if (listing) listings.set(name, listing);
  else listings.delete(name);
  useConnections.setState({ listings });
}

const listingOf = (name: string): Listing | undefined =>
  useConnections.getState().listings.get(name);

export async function listTables(connection: string): Promise<void> {
  setListing(connection, { tables: listingOf(connection)?.tables });
  const listing = await withSignIn(connection, () =>
    call('connection.tables', { connection }),
  ).then(
    (tables): Listing => ({ tables }),
    (error: unknown) => (isCancelled(error) ? undefined : { problem: problemOf(error) }),
  );
  if (listingOf(connection)) setListing(connection, listing);
}

export async function describeTable(connection: string, table: RemoteName): Promise<void> {
  const { columns } = await call('connection.describe', { connection, table });
  const tables = listingOf(connection)?.tables?.map((each) =>
    dottedName(each) === dottedName(table) ? { ...each, columns } : each,
  );
  if (tables) setListing(connection, { tables });
}

/** The names that a console can complete. Columns are fetched for the tables that its text mentions. */
export function useConnectionNames(
  connection: string | undefined,
  text: string,
): { name: string; columns: Column[] }[] | undefined {
  const tables = useConnections(({ listings }) => listings.get(connection ?? '')?.tables);
  const words = new Set(tables && foldName(text.slice(0, 20_000)).match(/[\p{L}\p{N}_]+/gu));
  const wanted = tables?.find(({ name, columns }) => !columns && words.has(foldName(name)));
  useEffect(() => {
    if (connection && wanted) describeTable(connection, wanted).catch(() => undefined);
  }, [connection, wanted]);
  if (connection === undefined) return undefined;
  return (tables ?? []).map((table) => ({ name: dottedName(table), columns: table.columns ?? [] }));
}

export async function runOnConnection(
  input: EngineInput<'connection.run'>,
  options: CallOptions,
): Promise<ScriptReport> {
  const report = await withSignIn(input.connection, async () => {
    const { outcomes, problem } = await call('connection.run', input, options);
    // A problem with no place in the script arose before any of it ran.
    if (problem && !problem.span) throw SluiceError.from(problem);
    return { outcomes, problem };
  });
  const mayHaveChanged = report.outcomes.some(({ summary }) =>
    /^(CREATE|DROP|ALTER|RENAME)/.test(summary),
  );
  if (mayHaveChanged && listingOf(input.connection)) void listTables(input.connection);
  return report;
}

/** Opens the form for a connection, or for a new one. Gives the name that was saved. */
export async function editConnection(existing?: Connection): Promise<string | undefined> {
  const name = await (await import('./ConnectionDialog')).showConnectionDialog(existing);
  if (name !== undefined && existing) setListing(existing.name, undefined);
  await refreshConnections();
  return name;
}

export async function removeConnection(connection: string): Promise<void> {
  const detail = 'Its password is forgotten too. Nothing changes in the database.';
  if (!(await confirm(`Remove ${quoted(connection)}?`, detail, 'Remove'))) return;
  await call('connection.remove', { connection });
  setListing(connection, undefined);
  await refreshConnections();
}
