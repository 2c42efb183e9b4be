import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { HOST, type ServerInfo } from '../scripts/servers/launch';
import { useEngine } from '../testing/engine';
import { sqoopOn } from '../testing/sqoop';
import { connectFlags, series, useDatabase } from './support/transfers';

const sluice = useEngine();

/** Passes bytes to the server until a client sends `trigger`. From then on, nothing gets an answer. */
async function freezingAt(server: ServerInfo, trigger: RegExp) {
  const frozen = new AbortController();
  const sockets: net.Socket[] = [];
  const relay = net.createServer((near) => {
    const far = net.connect(server.address.port!, HOST);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.push(from.on('error', () => undefined));
      from.on('data', (bytes) => {
        if (from === near && trigger.test(bytes.toString('latin1'))) frozen.abort();
        if (!frozen.signal.aborted) to.write(bytes);
      });
    }
  });
  await once(relay.listen(0, HOST), 'listening');
  const close = () => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  };
  const { port } = relay.address() as net.AddressInfo;
  const flags = connectFlags({ ...server, address: { ...server.address, port } });
  return { sqoop: sqoopOn(sluice, () => flags), signal: frozen.signal, close };
}

const databases = (['postgres', 'mariadb'] as const).map((name) => ({
  name,
  db: useDatabase(sluice, name),
}));

async function cancelEach({ name, db }: (typeof databases)[number]) {
  await db.run(
    'CREATE TABLE big (id int PRIMARY KEY)',
    `INSERT INTO big SELECT seq FROM ${series(name, 60_000)}`,
    'CREATE TABLE kept (id int)',
    'INSERT INTO kept VALUES (7)',
  );
  await db.sqoop.run(`import @ --table kept -m 1 --target-dir ${name}`);
  const cases = [
    [`import @ --table big --target-dir ${name} --delete-target-dir`, /id. >= /, 'cancelled'],
    [`import @ --table kept -m 1 --target-dir ${name} --append`, /kept/, 'cancelled'],
    [`export @ --table kept --export-dir ${name}`, /COPY|LOAD DATA/, 'cancelled'],
    ['export @ --table fresh --hcatalog-table one --create-table', /COPY|LOAD DATA/, 'cancelled'],
    // Nobody knows whether this one took effect, and the message says so.
    [`export @ --table kept --export-dir ${name}`, /COMMIT/, 'connection-lost'],
  ] as const;
  await Promise.all(
    cases.map(async ([command, trigger, code]) => {
      const { sqoop, signal, close } = await freezingAt(db.server, trigger);
      onTestFinished(close);
      const stop = new AbortController();
      signal.addEventListener('abort', () => setTimeout(() => stop.abort(), 100));
      const problem = await sqoop.fails(command, { signal: stop.signal });
      expect([command, problem.code]).toEqual([command, code]);
    }),
  );
  expect([db.sqoop.text(name), await db.lines('SELECT id FROM kept')]).toEqual(['7\n', ['7']]);
  expect((await db.remote.tables()).map((table) => table.name)).not.toContain('fresh');
}

test('a cancel ends a transfer whose server has frozen, and leaves both ends as they were', async () => {
  await sluice.sql('CREATE TABLE one AS SELECT 1 AS id');
  await Promise.all(databases.map(cancelEach));
}, 40_000);
