import { inNameOrder } from '../../../operators/core/name-order';
import type { sqliteCalls } from '../../contract/sqlite';
import type { Resources } from '../resources';
import { runSqlite } from '../sqlite/script';
import { sqliteTables } from '../sqlite/services';
import type { Handlers } from './handlers';

export function sqliteHandlers(resources: Resources): Handlers<typeof sqliteCalls> {
  const { workspace, history } = resources;
  return {
    'sqlite.tables': async ({ file }) => {
      const location = workspace.resolve(file);
      return {
        file: workspace.nameOf(location),
        location,
        tables: inNameOrder(await sqliteTables(resources, location)),
      };
    },
    'sqlite.run': async ({ file, text, remember }, job) => {
      const report = await workspace.database.withSession(job, (session) =>
        runSqlite(resources, session, workspace.resolve(file), text),
      );
      if (remember) await history.add(text, report.problem !== undefined);
      return report;
    },
  };
}
