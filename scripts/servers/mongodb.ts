import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { MongoClient } from 'mongodb';
import { condaPrefix } from '../conda';
import { freePort } from '../free-port';
import {
  HOST,
  launch,
  listens,
  PASSWORD,
  selfSigned,
  serverFolder,
  type Server,
  type ServerOptions,
} from './launch';

export async function startMongodb({
  tls,
  onDeath,
}: ServerOptions & { onDeath?: () => void } = {}): Promise<Server> {
  const programs = path.join(condaPrefix('mongodb=8.0'), 'bin');
  const [folder, port] = [serverFolder('mongod'), await freePort()];
  const keys = tls ? selfSigned(folder) : undefined;
  const args = [
    '--dbpath',
    folder,
    '--bind_ip',
    HOST,
    '--port',
    `${port}`,
    '--nounixsocket',
    '--auth',
  ];
  if (keys) {
    appendFileSync(keys.key, readFileSync(keys.certificate));
    args.push(
      '--tlsMode=requireTLS',
      `--tlsCertificateKeyFile=${keys.key}`,
      `--tlsCAFile=${keys.certificate}`,
      '--tlsAllowConnectionsWithoutCertificates',
    );
  }
  const stop = await launch(path.join(programs, 'mongod'), args, {
    folder,
    isReady: () => listens(port),
    onDeath,
  });
  // Until it has a user, the server lets this computer create one.
  const client = await MongoClient.connect(
    `mongodb://${HOST}:${port}`,
    keys && { tls: true, tlsCAFile: keys.certificate },
  );
  await client.db('admin').command({ createUser: 'sluice', pwd: PASSWORD, roles: ['root'] });
  await client.close();
  return {
    address: { kind: 'mongodb', host: HOST, port, user: 'sluice', authSource: 'admin' },
    password: PASSWORD,
    programs,
    certificate: keys?.certificate,
    stop,
  };
}
