import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { HOST, PASSWORD, selfSigned, serverFolder } from './launch';

interface MailServer {
  address: { kind: 'smtp'; host: string; port: number; user: string };
  certificate: string;
  seen: { messages: string[]; signIns: number };
  stop: () => void;
}

/** A real SMTP server, which keeps what it is sent. */
export async function startMailServer(tls: boolean): Promise<MailServer> {
  const folder = serverFolder('smtp');
  const { certificate, key } = selfSigned(folder);
  const seen = { messages: [] as string[], signIns: 0 };
  const server = new SMTPServer({
    cert: readFileSync(certificate),
    key: readFileSync(key),
    disabledCommands: tls ? [] : ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ password }, _, done) => (
      seen.signIns++,
      password === PASSWORD ? done(null, { user: 'ann' }) : done(new Error('No'))
    ),
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith('nobody') ? new Error('Unknown') : null),
    onData: (stream, _, done) =>
      void text(stream).then((message) => (seen.messages.push(message), done())),
  });
  server.on('error', () => undefined);
  await once(server.listen(0, HOST), 'listening');
  const stop = (): void => (server.close(), rmSync(folder, { recursive: true }));
  const { port } = server.server.address() as AddressInfo;
  return { address: { kind: 'smtp', host: HOST, port, user: 'ann' }, certificate, seen, stop };
}
