import { sameName } from '../../../operators/core/columns';
import { remoteDataset, type Connection } from '../../../operators/core/connection';
import { problemOf, SluiceError, type Problem } from '../../../operators/core/problem';
import { MASK, refuseMaskedPassword, withoutPasswords } from '../../../operators/core/redaction';
import { codeTokens, type Statement } from '../../../operators/core/tokens';
import { counted } from '../../../operators/core/wording';
import { fillTable } from '../../connectors/fill-table';
import type { Link } from '../../connectors/link';
import { RemoteSession, type RemoteResult } from '../../connectors/remote-session';
import type { ScriptReport } from '../../contract/tables';
import { remoteWrite, splitRemoteScript } from '../../languages/remote/script';
import type { WriteRecord } from '../../stores/catalog/write-log';
import type { Session } from '../../stores/tables/session';
import { consoleBusy } from '../console/consoles';
import { verbOf } from '../console/execute';
import { rolledBack, runStatements, type Outcome } from '../console/run-statements';
import type { Opener, Resources } from '../resources';
import type { Tracing } from '../results/results';
import { runSqlite } from '../sqlite/script';
import { CONNECTIONS } from './connections';
import { traceRemote } from './remote-reads';

const LONGEST_RECORD = 100_000;
const CHANGES_ROWS = /^(INSERT|UPDATE|DELETE|MERGE|REPLACE|LOAD|COPY|WITH)$/;

/** A server's syntax error quotes the statement, and a run's record keeps the error. */
function withoutEcho(error: unknown, statement: string): unknown {
  const kept = withoutPasswords(statement);
  if (kept === statement) return error;
  const problem = problemOf(error);
  const hidden = codeTokens(statement).filter(
    ({ text }) => /^E?['"]/i.test(text) && !kept.includes(text),
  );
  const message = hidden.reduce(
    (said, { text }) => said.replaceAll(text.replace(/^E?.|.$/gis, '') || MASK, MASK),
    problem.message,
  );
  return SluiceError.from({ ...problem, message });
}

/** Runs one script on a server, and records what it wrote there. */
export class RemoteScript {
  /** Writes that count only once their transaction has committed. */
  private pending: WriteRecord[] = [];
  private openedBy: Statement | undefined;

  constructor(
    private readonly resources: Resources,
    private readonly session: Session,
    private readonly remote: RemoteSession,
    private readonly connection: Connection,
  ) {}

  async run(script: string): Promise<ScriptReport> {
    const { outcomes, problem } = await runStatements(
      this.resources.results,
      splitRemoteScript(this.remote.kind, script),
      (statement) => this.runStatement(statement),
    );
    return { outcomes, problem: await this.closeTransaction(problem) };
  }

  /** One that was left open would hold the server's locks unseen, and lose its changes on quitting. */
  private async closeTransaction(problem: Problem | undefined): Promise<Problem | undefined> {
    const { remote, openedBy } = this;
    if (!remote.link.isOpen || !(openedBy || remote.link.inTransaction)) return problem;
    await remote.unstoppable.run('ROLLBACK').catch(() => remote.close());
    return rolledBack(problem, openedBy);
  }

  private async runStatement(statement: Statement): Promise<Outcome> {
    const { remote, resources, session } = this;
    const { text } = statement;
    refuseMaskedPassword(text);
    const record = await this.recordOf(text);
    const trace = traceRemote(resources, remote.link, this.connection, text);
    const outcome = await remote
      .stream(text, [], (result) => this.outcomeOf(text, result, trace))
      .catch((error: unknown) => {
        throw withoutEcho(error, text);
      });
    if (record) this.pending.push(record);
    this.openedBy = remote.link.inTransaction ? (this.openedBy ?? statement) : undefined;
    const records = this.openedBy ? [] : this.pending.splice(0);
    if (records.length > 0 && !/^(ROLLBACK|ABORT)$/.test(verbOf(text)))
      await resources.workspace.writes.commit(session.unstoppable, records, async () => undefined);
    return outcome;
  }

  private async outcomeOf(text: string, result: RemoteResult, trace: Tracing): Promise<Outcome> {
    const { session, resources } = this;
    if (!result.columns) {
      const [verb, { changed }] = [verbOf(text), result];
      const counts = changed !== undefined && (changed > 0 || CHANGES_ROWS.test(verb));
      return { summary: `${verb}: ${counts ? counted(changed, 'row') : 'done'}` };
    }
    const columns = [...result.columns];
    const notices: Problem[] = [];
    const fill = async (table: string): Promise<void> => {
      const filled = await fillTable(session, table, result, resources.workspace.temporary);
      columns.splice(0, Infinity, ...filled.columns);
      notices.push(...filled.notices);
    };
    const provenance = { columns, reads: [], trace, statement: withoutPasswords(text) };
    const handle = await resources.results.from(session, fill, provenance);
    return { summary: counted(handle.rows, 'row'), handle, notices };
  }

  private async recordOf(text: string): Promise<WriteRecord | undefined> {
    const { remote, connection } = this;
    const { target, mentions = [] } = remoteWrite(remote.kind, text) ?? {};
    if (!target) return undefined;
    const tables = mentions.length > 0 ? await remote.tables() : [];
    const reads = tables.filter((table) =>
      mentions.some(
        ({ schema, name }) =>
          sameName(name, table.name) && (!table.schema || sameName(table.schema, schema ?? '')),
      ),
    );
    return {
      origin: 'console',
      language: remote.kind,
      statement: withoutPasswords(text).slice(0, LONGEST_RECORD),
      reads: reads.map((table) => remoteDataset(connection, table)),
      target: remoteDataset(connection, target),
    };
  }
}

/** One lasting session for each console, which holds its temporary tables and settings. */
class RemoteConsoles {
  private readonly links = new Map<string, { link: Link; definition: string }>();
  private readonly busy = new Set<string>();

  constructor(private readonly resources: Resources) {}

  async run(id: string, name: string, session: Session, script: string): Promise<ScriptReport> {
    if (this.busy.has(id)) throw consoleBusy();
    this.busy.add(id);
    try {
      return await this.runOn(id, name, session, script);
    } catch (error) {
      return { outcomes: [], problem: problemOf(error) };
    } finally {
      this.busy.delete(id);
    }
  }

  async end(id: string): Promise<void> {
    const { link } = this.links.get(id) ?? {};
    this.links.delete(id);
    await link?.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.links.keys()].map((id) => this.end(id)));
  }

  private async runOn(
    id: string,
    name: string,
    session: Session,
    script: string,
  ): Promise<ScriptReport> {
    const { resources } = this;
    const connections = await resources.open(CONNECTIONS);
    const connection = await connections.find(name);
    if (connection.kind === 'sqlite')
      return runSqlite(resources, session, connections.fileOf(connection), script);
    connections.checkTrust(connection);
    const definition = JSON.stringify(connection);
    if (this.links.get(id)?.definition !== definition) await this.end(id);
    const held = this.links.get(id)?.link;
    if (held && !held.isOpen) {
      // Going on in a new session could send the script to another database than the one in USE.
      await this.end(id);
      const hint = 'Its temporary tables and settings are gone. Run again to start a new one.';
      throw new SluiceError(
        'session-ended',
        'The server has ended this console’s session, so nothing was run.',
        { hint },
      );
    }
    const link = held ?? (await connections.open(connection, session.signal)).link;
    this.links.set(id, { link, definition });
    const remote = new RemoteSession(link, session.signal);
    const report = await new RemoteScript(resources, session, remote, connection).run(script);
    if (!link.isOpen || report.problem?.code === 'connection-lost') await this.end(id);
    return report;
  }
}

export const REMOTE_CONSOLES: Opener<RemoteConsoles> = async (resources) =>
  new RemoteConsoles(resources);
