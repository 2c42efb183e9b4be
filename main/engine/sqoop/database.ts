// From --connect and its fellows to a session on that database.
import path from 'node:path';
import { CONNECTION_KINDS, type ConnectionKind } from '../../../operators/core/connection';
import { parseConnectionUrl } from '../../../operators/core/connection-url';
import {
  notice,
  problemOf,
  SluiceError,
  withHint,
  type Problem,
} from '../../../operators/core/problem';
import { MASK } from '../../../operators/core/redaction';
import { listed, quoted } from '../../../operators/core/wording';
import { readText } from '../../formats/text-file';
import { usage } from '../../languages/sqoop/command';
import type { Flags } from '../../contract/sqoop-flags';
import { refuseTogether, required } from '../../languages/sqoop/requests';
import type { Access } from '../../stores/workspace/confinement';
import { CONNECTIONS, type Target } from '../connections/connections';
import type { Outcome } from '../console/run-statements';
import { withTransfer, type Transfer } from '../transfer/database/transfer';
import type { Setting } from './setting';

const DRIVERS: Partial<Record<ConnectionKind, RegExp>> = {
  postgresql: /postgres/i,
  mysql: /mysql|mariadb/i,
  sqlite: /sqlite/i,
  hive: /hive|spark/i,
};

/** The flags with their files named from the workspace, so that a job means the same in any folder. */
export function anchored({ resources: { workspace }, typedIn }: Setting, flags: Flags): Flags {
  const fromWorkspace = (name: string, ...accesses: Access[]): string => {
    const file = path.resolve(typedIn ?? workspace.folder, name);
    if (typedIn) for (const access of accesses) workspace.confinement.choose(file, access);
    return workspace.nameOf(file);
  };
  const { connect, 'password-file': passwordFile } = flags;
  const address = connect === undefined ? undefined : parseConnectionUrl(connect).address;
  return {
    ...flags,
    ...(address?.kind === 'sqlite' && {
      connect: `jdbc:sqlite:${fromWorkspace(address.database ?? '', 'read', 'write')}`,
    }),
    ...(passwordFile && {
      'password-file': fromWorkspace(passwordFile.replace(/^file:(\/\/)?/, ''), 'read'),
    }),
  };
}

export async function targetOf(
  { resources, typedIn }: Setting,
  flags: Flags,
): Promise<[Target, Problem[]]> {
  refuseTogether(flags, 'connect', 'connection');
  refuseTogether(flags, 'password', 'password-file', 'P');
  const {
    address,
    password,
    ignored = [],
  } = flags.connection
    ? {
        address: await (await resources.open(CONNECTIONS)).find(flags.connection),
        password: undefined,
      }
    : parseConnectionUrl(required(flags, 'connect'));
  if (flags.driver && DRIVERS[address.kind]?.test(flags.driver) === false)
    throw usage(
      `${quoted(flags.driver)} is not a driver for ${CONNECTION_KINDS[address.kind].title}.`,
      'Leave --driver out: the drivers are built in.',
    );
  const target: Target = {
    ...address,
    user: flags.username ?? address.user,
    // A console or a notebook that was saved has a mask where its password was.
    password: flags.password === MASK ? undefined : (flags.password ?? password),
    isTyped: typedIn !== undefined && !flags.connection,
  };
  const unused = notice('unused-options', `Sluice does not use the URL’s ${listed(ignored)}.`);
  return [target, ignored.length ? [unused] : []];
}

/** A password that worked is kept until Sluice quits, for the saved jobs and consoles that lack it. */
export async function withDatabase(
  setting: Setting,
  flags: Flags,
  mayCreate: boolean,
  work: (transfer: Transfer) => Promise<Outcome>,
): Promise<Outcome> {
  const { resources, session } = setting;
  const [[target, notices], connections] = [
    await targetOf(setting, flags),
    await resources.open(CONNECTIONS),
  ];
  const { keyring } = connections;
  const file = flags['password-file'];
  if (file && target.kind !== 'sqlite') {
    connections.checkTrust(target);
    target.password = (await readText(resources.workspace.resolve(file))).replace(/\r?\n$/, '');
  }
  if ('P' in flags) target.password ??= await keyring.ask?.(target);
  const outcome = await withTransfer(
    resources,
    session,
    { ...target, mayCreate },
    async (transfer) => {
      const key = await connections.keyOf(target);
      if (target.password !== undefined && (await keyring.get(key)) === undefined)
        await keyring.set(key, target.password, false);
      return work(transfer);
    },
  ).catch((error: unknown) => {
    const problem = problemOf(error);
    const hint =
      problem.code === 'password-needed'
        ? 'Add --password, which is never saved. For a job: --exec NAME -- --password …'
        : undefined;
    // A place that the server names lies in SQL that the user has not seen.
    throw SluiceError.from({ ...withHint(problem, hint), span: undefined }, error);
  });
  return { ...outcome, notices: [...notices, ...(outcome.notices ?? [])] };
}
