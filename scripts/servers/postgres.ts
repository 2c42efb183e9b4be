import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { freePort } from '../free-port';
import {
  HOST,
  launch,
  needDebian,
  PASSWORD,
  selfSigned,
  serverFolder,
  UNPRIVILEGED,
  type Server,
  type ServerOptions,
} from './launch';

const findServer = (): string =>
  globSync('*/bin/postgres', { cwd: '/usr/lib/postgresql', absolute: true }).toSorted().at(-1) ??
  '';

export async function startPostgres({ tls }: ServerOptions = {}): Promise<Server> {
  needDebian(findServer(), ['postgresql']);
  const programs = path.dirname(findServer());
  const [folder, port] = [serverFolder('postgres'), await freePort()];
  const [data, passwordFile] = [path.join(folder, 'data'), path.join(folder, 'password')];
  writeFileSync(passwordFile, PASSWORD);
  execFileSync(
    path.join(programs, 'initdb'),
    [
      '-D',
      data,
      '-U',
      'sluice',
      '--pwfile',
      passwordFile,
      '-E',
      'UTF8',
      '--locale=C.UTF-8',
      '--no-sync',
    ],
    { ...UNPRIVILEGED, cwd: folder, stdio: 'pipe' },
  );
  const rule = `${tls ? 'hostssl' : 'host'} all all ${HOST}/32 scram-sha-256\n`;
  writeFileSync(path.join(data, 'pg_hba.conf'), rule);
  const keys = tls ? selfSigned(folder) : undefined;
  const settings = {
    listen_addresses: HOST,
    port,
    unix_socket_directories: '',
    fsync: 'off',
    timezone: 'UTC',
    ...(keys && { ssl: 'on', ssl_cert_file: keys.certificate, ssl_key_file: keys.key }),
  };
  const stop = await launch(
    findServer(),
    ['-D', data, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    {
      ...UNPRIVILEGED,
      folder,
      // SIGKILL would leave the sessions' processes running.
      killSignal: 'SIGQUIT',
      isReady: () =>
        spawnSync(path.join(programs, 'pg_isready'), ['-h', HOST, '-p', `${port}`]).status === 0,
    },
  );
  return {
    address: { kind: 'postgresql', host: HOST, port, user: 'sluice', database: 'postgres' },
    password: PASSWORD,
    programs,
    certificate: keys?.certificate,
    stop,
  };
}
