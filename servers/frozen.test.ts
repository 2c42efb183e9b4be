import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { HOST, type ServerInfo } from '../scripts/servers/launch';
import { COMMAND } from '../testing/command';
import { useEngine } from '../testing/engine';
import { temporaryFolder } from '../testing/folders';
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
  return { sqoop: sqoopOn(sluice, () => flags), flags, signal: frozen.signal, close };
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

async function interruptCommand({ db }: (typeof databases)[number]) {
  const { flags, signal, close } = await freezingAt(db.server, /frozen/);
  onTestFinished(close);
  const workspace = ['--workspace', temporaryFolder()];
  const child = spawn(process.execPath, [
    COMMAND,
    ...workspace,
    'sqoop',
    'import',
    ...flags,
    '--table',
    'frozen',
  ]);
  onTestFinished(() => void child.kill('SIGKILL'));
  signal.addEventListener('abort', () => child.kill('SIGINT'));
  const [said, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([status, said]).toEqual([1, expect.stringMatching(/cancel/i)]);
}

test('a cancel ends a transfer whose server has frozen, and leaves both ends as they were', async () => {
  await sluice.sql('CREATE TABLE one AS SELECT 1 AS id');
  await Promise.all([...databases.map(cancelEach), ...databases.map(interruptCommand)]);
}, 40_000);
