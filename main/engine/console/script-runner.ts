import { type Problem } from '../../../operators/core/problem';
import { splitStatements, type Statement } from '../../../operators/core/tokens';
import type { ScriptReport } from '../../contract/tables';
import { effectOf } from '../../languages/sql/statement-effect';
import type { WriteRecord } from '../../stores/catalog/write-log';
import type { Session } from '../../stores/tables/session';
import { exposeCollections } from '../documents/sql-views';
import type { Resources } from '../resources';
import { ConsoleLineage } from './console-lineage';
import { execute } from './execute';
import { refuseHarm } from './refuse-harm';
import { rolledBack, runStatements, type Outcome } from './run-statements';

/** Runs a script's statements as the user typed them, and sends every write through the log. */
export class ScriptRunner {
  private openedBy: Statement | undefined;
  /** A file stays written whatever becomes of its transaction, which may be read-only or another database's. */
  private readonly exports: WriteRecord[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly session: Session,
  ) {}

  async run(script: string): Promise<ScriptReport> {
    const { outcomes, problem } = await runStatements(
      this.resources.results,
      splitStatements(script),
      (statement) => this.runStatement(statement),
    );
    const last = await this.closeTransaction(problem);
    await this.recordExports();
    return { outcomes, problem: last };
  }

  private async recordExports(): Promise<void> {
    if (this.exports.length === 0) return;
    const { writes } = this.resources.workspace;
    await writes.record(this.session.unstoppable, this.exports.splice(0));
    writes.invalidateAll(true);
  }

  /** A transaction left open would hold its changes back unseen, and lose them on quitting. */
  private async closeTransaction(problem: Problem | undefined): Promise<Problem | undefined> {
    ConsoleLineage.of(this.resources.workspace, this.session).rollBack();
    if (!this.openedBy) return problem;
    await this.session.unstoppable.run('ROLLBACK');
    return rolledBack(problem, this.openedBy);
  }

  private async runStatement(statement: Statement): Promise<Outcome> {
    const { resources, session } = this;
    const { text } = statement;
    const collections = await exposeCollections(resources, session, text);
    const { kind } = effectOf(text);
    await refuseHarm(session, text);
    const lineage = ConsoleLineage.of(resources.workspace, session);
    lineage.see(collections.reads);
    const meant = await lineage.meant(session, text);
    const run = async (): Promise<Outcome> => ({
      ...(await execute(resources, session, text, { reads: [], trace: lineage.later(meant) })),
      notices: collections.notices,
    });
    if (kind === 'read')
      return { ...(await run()), query: /^(DESC|SHOW|EXPLAIN)/i.test(text) ? undefined : text };
    const { writes } = resources.workspace;
    const records: WriteRecord[] = [];
    const work = (): Promise<Outcome> =>
      lineage.observe(
        session,
        text,
        (written) =>
          (written.target.kind === 'file' ? this.exports : records).push({
            origin: 'console',
            language: 'sql',
            statement: text,
            ...written,
          }),
        run,
      );
    if (kind === 'end') this.openedBy = undefined;
    try {
      const isWhole = kind === 'write' && !this.openedBy;
      const outcome = await (isWhole ? writes.commit(session, records, work) : work());
      if (!isWhole) await writes.record(session, records);
      if (!this.openedBy) await this.recordExports();
      if (kind === 'begin') this.openedBy = statement;
      return outcome;
    } finally {
      if (/\bTRIGGER\b/i.test(text) || kind === 'end') resources.workspace.writes.forgetTriggers();
      // Free SQL can reach tables that it does not name, through a rename, a trigger or a macro.
      writes.invalidateAll(kind === 'write' && !this.openedBy);
    }
  }
}
