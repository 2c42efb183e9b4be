import { sameName } from '../../../operators/core/columns';
import {
  CONNECTION_KINDS,
  hostOf,
  isThisComputer,
  portOf,
  type Address,
  type Connection,
} from '../../../operators/core/connection';
import { inNameOrder } from '../../../operators/core/name-order';
import { located, problemOf, SluiceError } from '../../../operators/core/problem';
import { Turns } from '../../../operators/core/waiting';
import { listed, quoted } from '../../../operators/core/wording';
import { dial, type Dialer } from '../../connectors/connect';
import type { Endpoint, Link, RemoteTable } from '../../connectors/link';
import type { MongoLink } from '../../connectors/mongodb/link';
import { RemoteSession } from '../../connectors/remote-session';
import type { SmtpLink } from '../../connectors/smtp/link';
import { SqliteLink } from '../../connectors/sqlite/link';
import { readText } from '../../formats/text-file';
import { readConnections, writeConnections } from '../../stores/workspace/connection-file';
import { isTrusted } from '../../stores/workspace/trust';
import type { Opener, Resources } from '../resources';
import { memoryKeyring, passwordKey, type Keyring } from './keyring';

/** What to connect to: a saved connection, or an address such as `parseConnectionUrl` gives. */
export interface Target extends Address {
  /** Of a saved connection. */
  name?: string;
  /** Used instead of any that is kept. */
  password?: string;
  /** The user has just typed this address, so the workspace, trusted or not, has had no say in it. */
  isTyped?: boolean;
  /** A SQLite file that is not there is made by the first write. */
  mayCreate?: boolean;
}

/** Each driver is loaded when it is first needed. */
const DIALERS: Record<string, (() => Promise<Dialer<Link>>) | undefined> = {
  postgresql: async () => (await import('../../connectors/postgres/link')).PostgresLink.open,
  mysql: async () => (await import('../../connectors/mysql/link')).MysqlLink.open,
  hive: async () => (await import('../../connectors/hive/link')).HiveLink.open,
};

/** The workspace's saved connections, and the only way to a server. */
export class Connections {
  readonly keyring: Keyring;
  private readonly edits = new Turns();

  constructor(private readonly resources: Resources) {
    this.keyring = resources.options.keyring ?? memoryKeyring();
  }

  list(): Promise<Connection[]> {
    return readConnections(this.resources.workspace);
  }

  async find(name: string): Promise<Connection> {
    const all = await this.list();
    const found = all.find((each) => sameName(each.name, name));
    if (found) return found;
    throw new SluiceError('missing-connection', `There is no connection ${quoted(name)}.`, {
      hint: all.length
        ? `The workspace has ${listed(all.map((each) => each.name))}.`
        : 'Add it in the repository, or with: sluice connection add',
    });
  }

  /** Adds a connection, or puts it in the place of the one that it is `replacing`. */
  save(connection: Connection, replacing?: string): Promise<void> {
    return this.edit((all) => {
      const others = all.filter(({ name }) => !sameName(name, replacing ?? ''));
      if (others.some(({ name }) => sameName(name, connection.name)))
        throw new SluiceError(
          'connection-exists',
          `There is already a connection ${quoted(connection.name)}.`,
        );
      return inNameOrder([...others, this.portable(connection)]);
    });
  }

  remove(name: string): Promise<void> {
    return this.edit((all) => all.filter((each) => !sameName(each.name, name)));
  }

  async keyOf(address: Address): Promise<string> {
    return passwordKey(address, await this.authorityOf(address));
  }

  /** A session of its own, which the caller closes. Any number may be open at once. */
  async open(target: Target, signal: AbortSignal): Promise<RemoteSession> {
    if (target.kind === 'sqlite') {
      const { bundle } = this.resources.options;
      const link = await SqliteLink.open(this.fileOf(target), bundle, target.mayCreate);
      return new RemoteSession(link, signal);
    }
    const dialer = await DIALERS[target.kind]?.();
    if (!dialer)
      throw new SluiceError(
        'not-sql',
        `A ${CONNECTION_KINDS[target.kind].title} connection does not take SQL.`,
      );
    return new RemoteSession(await this.connect(target, dialer, signal), signal);
  }

  async openMongo(target: Target, signal: AbortSignal): Promise<MongoLink> {
    if (target.kind !== 'mongodb')
      throw new SluiceError(
        'not-mongodb',
        `${quoted(target.name ?? '')} is not a MongoDB connection.`,
      );
    const { MongoLink: Driver } = await import('../../connectors/mongodb/link');
    return this.connect(target, Driver.open, signal);
  }

  /** The tables of a connection, or its collections. */
  async tablesOf(target: Target, signal: AbortSignal): Promise<RemoteTable[]> {
    if (target.kind !== 'mongodb')
      return withRemote(this.resources, target, signal, (remote) => remote.tables());
    const link = await this.openMongo(target, signal);
    return link.collections().finally(() => link.close());
  }

  /** A SQLite connection's file. */
  fileOf(target: Target): string {
    return this.resources.workspace.writable(target.database ?? '');
  }

  async openMail(target: Target, signal: AbortSignal): Promise<SmtpLink> {
    if (target.kind !== 'smtp')
      throw new SluiceError('not-smtp', `${quoted(target.name ?? '')} is not a mail connection.`);
    const { SmtpLink: Driver } = await import('../../connectors/smtp/link');
    return this.connect(target, Driver.open, signal);
  }

  /** Dials a server with the right password and TLS. */
  async connect<T>(target: Target, dialer: Dialer<T>, signal: AbortSignal): Promise<T> {
    this.checkTrust(target);
    const { keyring } = this;
    const { tls: mode = 'auto' } = target;
    const ca = await this.authorityOf(target);
    const key = passwordKey(target, ca);
    const verified = { rejectUnauthorized: mode !== 'unverified', ...(ca && { ca }) };
    const mayBePlain = mode === 'off' || (mode === 'auto' && !ca && isThisComputer(hostOf(target)));
    const attempt = async (endpoint: Endpoint): Promise<T> => {
      try {
        return await dial(dialer, endpoint, signal);
      } catch (error) {
        const { code } = problemOf(error);
        if (code === 'tls-required' && mode === 'auto' && !endpoint.tls)
          return attempt({ ...endpoint, tls: verified });
        if (code !== 'password-needed') throw error;
        const password = await keyring.ask?.(target);
        if (password === undefined) throw located(error, { hint: keyring.hint });
        const connected = await attempt({ ...endpoint, password });
        await keyring.set(key, password, false);
        return connected;
      }
    };
    return attempt({
      ...target,
      host: hostOf(target),
      port: portOf(target),
      password: target.password ?? (await keyring.get(key)),
      tls: mayBePlain ? undefined : verified,
    });
  }

  close(): void {}

  checkTrust({ isTyped }: Target): void {
    if (isTyped || isTrusted(this.resources.workspace.folder)) return;
    throw new SluiceError(
      'untrusted',
      'Connections open only in a workspace that you have trusted.',
      {
        hint: 'If you know where its connections lead, click one in the repository, or run: sluice trust',
      },
    );
  }

  private async authorityOf({ caFile }: Address): Promise<string | undefined> {
    return caFile ? readText(this.resources.workspace.resolve(caFile)) : undefined;
  }

  /** A file inside the workspace is recorded from its top, so that both can move. */
  private portable(connection: Connection): Connection {
    const { workspace } = this.resources;
    const recorded = (file?: string): string | undefined => file && workspace.nameOf(file);
    const { kind, database, caFile } = connection;
    return {
      ...connection,
      database: kind === 'sqlite' ? recorded(database) : database,
      caFile: recorded(caFile),
    };
  }

  private async keysOf(all: Connection[]): Promise<string[]> {
    const keys = await Promise.allSettled(all.map((each) => this.keyOf(each)));
    return keys.flatMap((key) => (key.status === 'fulfilled' ? key.value : []));
  }

  /** Also forgets each password that no connection uses any more. */
  private edit(change: (all: Connection[]) => Connection[]): Promise<void> {
    return this.edits.take(async () => {
      const before = await this.list();
      const after = change(before);
      await writeConnections(this.resources.workspace, after);
      const used = await this.keysOf(after);
      for (const key of await this.keysOf(before))
        if (!used.includes(key)) await this.keyring.set(key, undefined, false);
    });
  }
}

export const CONNECTIONS: Opener<Connections> = async (resources) => new Connections(resources);

/** Gives `work` a session on a saved connection, by its name, or on any target, and closes it after. */
export async function withRemote<T>(
  resources: Resources,
  target: string | Target,
  signal: AbortSignal,
  work: (remote: RemoteSession) => Promise<T>,
): Promise<T> {
  const connections = await resources.open(CONNECTIONS);
  const found = typeof target === 'string' ? await connections.find(target) : target;
  const remote = await connections.open(found, signal);
  try {
    return await work(remote);
  } finally {
    await remote.close();
  }
}
