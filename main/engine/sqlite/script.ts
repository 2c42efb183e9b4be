import { problemOf, SluiceError } from '../../../operators/core/problem';
import { statementsAt } from '../../../operators/core/tokens';
import { counted } from '../../../operators/core/wording';
import type { ScriptReport } from '../../contract/tables';
import { SqliteFile } from '../../connectors/sqlite/sqlite-file';
import { columnsFor } from '../../connectors/sqlite/types';
import type { Session } from '../../stores/tables/session';
import { verbOf } from '../console/execute';
import { runStatements } from '../console/run-statements';
import type { Resources } from '../resources';
import { fillTable } from './tables';

/** Runs a script in SQLite's own dialect. What succeeded is saved to the file at the end, in one step. */
export async function runSqlite(
  { workspace, results, options }: Resources,
  session: Session,
  location: string,
  script: string,
): Promise<ScriptReport> {
  const dataset = workspace.recorded({ kind: 'file', name: location });
  try {
    const file = await SqliteFile.read(location);
    const { outcomes, failure, bytes } = await file.run(options.bundle, { script }, session.signal);
    if (bytes) {
      const record = {
        origin: 'console',
        language: 'sqlite',
        statement: script,
        reads: [],
        target: dataset,
      };
      await workspace.writes.commit(session.unstoppable, [record], async () => file.save(bytes));
    }
    const pending = [...outcomes];
    const statements = statementsAt(
      script,
      outcomes.map(({ span }) => span),
    );
    const report = await runStatements(results, statements, async ({ text }) => {
      const { names = [], rows = [], changes = 0 } = pending.shift() ?? {};
      if (names.length === 0)
        return { summary: `${verbOf(text)}: ${changes ? counted(changes, 'row') : 'done'}` };
      const columns = columnsFor(names, rows);
      const fields = columns.map(({ type }, at) => ({ name: `c${at}`, type }));
      const handle = await results.from(
        session,
        (table) => fillTable(session, table, fields, rows),
        { columns, reads: [dataset], statement: text },
      );
      return { summary: counted(rows.length, 'row'), handle };
    });
    return {
      outcomes: report.outcomes.map((outcome, at) => ({
        ...outcome,
        milliseconds: outcomes[at]?.milliseconds ?? 0,
      })),
      problem:
        report.problem ??
        (failure &&
          new SluiceError('query-failed', failure.message, { span: failure.span }).problem),
    };
  } catch (error) {
    return { outcomes: [], problem: problemOf(error) };
  }
}
