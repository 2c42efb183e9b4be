import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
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

const SERVER = '/usr/sbin/mariadbd';
const PROGRAMS = '/usr/bin';

export async function startMariadb({ tls }: ServerOptions = {}): Promise<Server> {
  // The core package starts no service of its own.
  needDebian(SERVER, ['mariadb-server-core', 'mariadb-client']);
  const [folder, port] = [serverFolder('mariadb'), await freePort()];
  const common = ['--no-defaults', `--datadir=${folder}/data`, '--skip-name-resolve'];
  execFileSync(path.join(PROGRAMS, 'mariadb-install-db'), [...common, '--skip-test-db'], {
    ...UNPRIVILEGED,
    cwd: folder,
    stdio: 'pipe',
  });
  const setup = path.join(folder, 'setup.sql');
  writeFileSync(
    setup,
    `SET NAMES utf8mb4;
    CREATE DATABASE sluice;
    GRANT ALL ON *.* TO sluice@'${HOST}' IDENTIFIED BY '${PASSWORD}' WITH GRANT OPTION;\n`,
  );
  const keys = tls ? selfSigned(folder) : undefined;
  const settings = {
    'bind-address': HOST,
    port,
    socket: path.join(folder, 'socket'),
    'init-file': setup,
    'character-set-server': 'utf8mb4',
    'default-time-zone': '+00:00',
    'innodb-flush-log-at-trx-commit': 0,
    ...(keys && {
      'ssl-cert': keys.certificate,
      'ssl-key': keys.key,
      'require-secure-transport': 1,
    }),
  };
  const stop = await launch(
    SERVER,
    [...common, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    {
      ...UNPRIVILEGED,
      folder,
      isReady: () =>
        readFileSync(path.join(folder, 'server.log'), 'utf8').includes('ready for connections'),
    },
  );
  return {
    address: { kind: 'mysql', host: HOST, port, user: 'sluice', database: 'sluice' },
    password: PASSWORD,
    programs: PROGRAMS,
    certificate: keys?.certificate,
    stop,
  };
}
