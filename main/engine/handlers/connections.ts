import type { connectionCalls } from '../../contract/connections';
import { CONNECTIONS, withRemote } from '../connections/connections';
import { quickTest } from '../connections/quick-test';
import { REMOTE_CONSOLES } from '../connections/remote-console';
import type { Resources } from '../resources';
import type { Handlers } from './handlers';

export function connectionHandlers(resources: Resources): Handlers<typeof connectionCalls> {
  const { workspace, history } = resources;
  return {
    'connection.list': async () => (await resources.open(CONNECTIONS)).list(),
    'connection.save': async ({ connection, replacing, password, lasting = false }) => {
      const connections = await resources.open(CONNECTIONS);
      const key = await connections.keyOf(connection);
      await connections.save(connection, replacing);
      if (password !== undefined) await connections.keyring.set(key, password, lasting);
    },
    'connection.remove': async ({ connection }) => {
      const connections = await resources.open(CONNECTIONS);
      await connections.remove((await connections.find(connection)).name);
    },
    'connection.hasPassword': async ({ connection }) => {
      const connections = await resources.open(CONNECTIONS);
      const key = await connections.keyOf(await connections.find(connection));
      return (await connections.keyring.get(key)) !== undefined;
    },
    'connection.test': async ({ address, password }, { signal }) =>
      quickTest(await resources.open(CONNECTIONS), { ...address, password }, signal),
    'connection.tables': async ({ connection }, { signal }) => {
      const connections = await resources.open(CONNECTIONS);
      return connections.tablesOf(await connections.find(connection), signal);
    },
    'connection.describe': ({ connection, table }, { signal }) =>
      withRemote(resources, connection, signal, (remote) => remote.describe(table)),
    'connection.run': async ({ connection, console: id, text, remember }, job) => {
      const consoles = await resources.open(REMOTE_CONSOLES);
      const report = await workspace.database.withSession(job, (session) =>
        consoles.run(id, connection, session, text),
      );
      if (remember) await history.add(text, report.problem !== undefined);
      return report;
    },
    'connection.close': async ({ console: id }) => (await resources.open(REMOTE_CONSOLES)).end(id),
  };
}
