import { onTestFinished } from 'vitest';
import { startMailServer } from '../scripts/servers/mail';

/** A real SMTP server that lasts for one test. */
export async function mailServer(tls: boolean) {
  const server = await startMailServer(tls);
  onTestFinished(server.stop);
  return server;
}
