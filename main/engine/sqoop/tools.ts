// The tools that work on a database.
import { sameName } from '../../../operators/core/columns';
import { commandText } from '../../../operators/core/command-words';
import { dottedName } from '../../../operators/core/connection';
import {
  notice,
  problemOf,
  SluiceError,
  withHint,
  type Problem,
} from '../../../operators/core/problem';
import { counted, listed, quoted } from '../../../operators/core/wording';
import type { RemoteTable } from '../../connectors/link';
import type { RemoteSession } from '../../connectors/remote-session';
import { savedWords, usage, type Command } from '../../languages/sqoop/command';
import { exportRequest, importRequest, namesIn, required } from '../../languages/sqoop/requests';
import { requireTable } from '../../stores/tables/table-list';
import { RemoteScript } from '../connections/remote-console';
import type { Outcome } from '../console/run-statements';
import type { Bookmark } from '../transfer/database/cursor';
import { planImport, type Origin } from '../transfer/database/import';
import { folderRecords, tableRecords, type Records } from '../transfer/database/records';
import { beginReading, takeStandardStrings } from '../transfer/database/source-rows';
import { datasetOf, type Transfer } from '../transfer/database/transfer';
import { Upload } from '../transfer/database/upload';
import { withDatabase } from './database';
import { tableOutcome, type Setting } from './setting';

export interface Run extends Command {
  /** Of the saved job that this is. */
  job?: { file: string; bookmark: Bookmark };
  /** A notebook's inputs have been put into its SQL. */
  hasInputs?: boolean;
}

type Tool = (setting: Setting, run: Run) => Promise<Outcome>;

function originOf(run: Run): Origin {
  return {
    origin: run.job?.file ?? 'sqoop',
    language: 'sqoop',
    statement: commandText(savedWords(run)),
  };
}

/** PostgreSQL's list names the tables that a bare name finds without their schema. */
async function tablesIn(remote: RemoteSession, schema: string | undefined): Promise<RemoteTable[]> {
  const tables = await remote.tables();
  if (schema === undefined) return tables;
  if (remote.kind !== 'postgresql')
    throw usage('--schema is for PostgreSQL here. Name the database in the URL.');
  const own = await remote.rows(
    `SELECT table_name, (table_type = 'VIEW')::int FROM information_schema.tables WHERE table_schema = $1 ORDER BY 1`,
    [schema],
  );
  return own.map(([name, isView]) => ({ name: name ?? '', isView: isView === '1' }));
}

const importOne: Tool = (setting, run) => {
  const request = importRequest(run.flags);
  if (run.hasInputs) request.selection.hasStandardStrings = true;
  return withDatabase(setting, run.flags, false, async (transfer) => {
    await beginReading(transfer.remote, request.selection);
    const planned = await planImport(transfer, request, run.job?.bookmark);
    const { summary, notices } = await planned.run(originOf(run));
    const verbose = 'verbose' in run.flags ? [notice('sql', planned.sql)] : [];
    return { summary, notices: [...verbose, ...notices] };
  });
};

/** Every table is checked before the first is read. Each then commits by itself. */
const importAll: Tool = (setting, run) => {
  const { flags } = run;
  const { selection } = importRequest({ ...flags, table: 'each' });
  return withDatabase(setting, flags, false, async (transfer) => {
    const { remote } = transfer;
    await beginReading(remote, selection);
    const tables = (await tablesIn(remote, flags.schema)).filter(
      ({ isView, schema }) => !isView && !schema,
    );
    const excluded = namesIn(flags['exclude-tables']) ?? [];
    const stray = excluded.find((each) => !tables.some(({ name }) => sameName(name, each)));
    if (stray !== undefined)
      throw new SluiceError('missing-table', `There is no table ${quoted(stray)} to exclude.`);
    const plans = [];
    for (const { name } of tables.filter(
      (table) => !excluded.some((each) => sameName(table.name, each)),
    ))
      plans.push({
        name,
        planned: await planImport(transfer, importRequest({ ...flags, table: name })),
      });
    const [done, notices] = [[] as string[], [] as Problem[]];
    for (const { name, planned } of plans) {
      const outcome = await planned.run(originOf(run)).catch((error: unknown) => {
        const problem = problemOf(error);
        const hint = `It stopped at ${quoted(name)}, after importing ${listed(done) || 'nothing'}.`;
        throw SluiceError.from(withHint(problem, hint), error);
      });
      done.push(name);
      notices.push(notice('imported', outcome.summary), ...outcome.notices);
    }
    return { summary: `Imported ${counted(done.length, 'table')}.`, notices };
  });
};

async function workspaceRecords(transfer: Transfer, name: string): Promise<Records> {
  const table = await requireTable(transfer.session, name);
  const columns = await transfer.session.describe(table.sql);
  return tableRecords(
    transfer,
    table.sql,
    columns,
    [{ kind: 'table', name: table.name }],
    !table.isView,
  );
}

const exportRows: Tool = (setting, run) => {
  const { source, columns, write } = exportRequest(run.flags);
  const { resources, session } = setting;
  return withDatabase(setting, run.flags, write.mode === 'create', async (transfer) => {
    const records =
      'table' in source
        ? await workspaceRecords(transfer, source.table)
        : await folderRecords(transfer, source.folder, source.delimiters);
    const upload = await Upload.begin(transfer);
    try {
      const { table, ...outcome } = await upload.write(write, records, {
        columns,
        mayCreate: false,
      });
      const record = {
        ...originOf(run),
        reads: records.reads,
        target: datasetOf(resources, transfer.target, table),
      };
      await resources.workspace.writes.commit(session.unstoppable, [record], () => upload.commit());
      return outcome;
    } finally {
      await upload.discard();
    }
  });
};

/** Of several statements, the last result is shown. */
const evaluate: Tool = (setting, { flags, hasInputs }) => {
  const [{ resources, session }, sql] = [setting, required(flags, 'query')];
  return withDatabase(setting, flags, true, async ({ remote, target }) => {
    if (hasInputs) await takeStandardStrings(remote);
    const { outcomes, problem } = await new RemoteScript(resources, session, remote, {
      name: '',
      ...target,
    }).run(sql);
    const shown = problem ? undefined : outcomes.findLast(({ handle }) => handle);
    for (const { handle } of outcomes)
      if (handle && handle !== shown?.handle) resources.results.release(handle.id);
    if (problem) throw SluiceError.from(problem);
    return (
      shown ?? {
        summary:
          outcomes.length > 1
            ? `Ran ${outcomes.length} statements.`
            : (outcomes[0]?.summary ?? 'Ran nothing.'),
      }
    );
  });
};

const listDatabases: Tool = (setting, { flags }) =>
  withDatabase(setting, flags, false, async ({ remote }) =>
    tableOutcome(
      setting,
      ['database'],
      (await remote.databases()).map((name) => [name]),
    ),
  );

const listTables: Tool = (setting, { flags }) =>
  withDatabase(setting, flags, false, async ({ remote }) =>
    tableOutcome(
      setting,
      ['table'],
      (await tablesIn(remote, flags.schema)).map((table) => [dottedName(table)]),
    ),
  );

export const DATABASE_TOOLS = {
  import: importOne,
  'import-all-tables': importAll,
  export: exportRows,
  eval: evaluate,
  'list-databases': listDatabases,
  'list-tables': listTables,
};
