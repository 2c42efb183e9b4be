import { MongoClient } from 'mongodb';
import { startMongodb } from '../scripts/servers/mongodb';

/** A real MongoDB of your own, and the official driver signed in to it. */
export async function startMongod(): Promise<{ client: MongoClient; stop: () => Promise<void> }> {
  // Closed at its death, or each later command would wait half a minute for the server to come back.
  const { address, password, stop } = await startMongodb({ onDeath: () => void client.close() });
  const client: MongoClient = await MongoClient.connect(
    `mongodb://${address.host}:${address.port}`,
    {
      auth: { username: address.user, password },
    },
  );
  return { client, stop: () => client.close().finally(stop) };
}
