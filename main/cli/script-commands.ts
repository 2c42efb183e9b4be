import path from 'node:path';
import { Option, type Command } from 'commander';
import { LANGUAGES } from '../../operators/core/languages';
import type { ScriptReport } from '../contract/tables';
import { allowTyped, withEngine, type Context } from './context';
import { printResults } from './output';
import { PASSWORD_FILE } from './passwords';
import { describeInScript, describeProblem, Reported } from './problems';
import { readScript, scriptCommand, type Script } from './script-source';

/** Prints a script's results, and fails if the script did. */
export async function printReport(
  { engine, json }: Context,
  { outcomes, problem }: ScriptReport,
  { text, source }: Script,
): Promise<void> {
  for (const { handle, summary, notices = [] } of outcomes) {
    if (!handle) console.error(summary);
    for (const notice of notices) console.error(describeProblem(notice));
  }
  const handles = outcomes.flatMap(({ handle }) => handle ?? []);
  if (!problem || !json) await printResults(engine, handles, json, handles.at(-1));
  if (problem) throw new Reported(describeInScript(problem, text, source));
}

/** A command for each language of the tables. */
export function addScriptCommands(program: Command): void {
  for (const id of ['sql', 'hive', 'cql'] as const) {
    const { title, call } = LANGUAGES[id];
    const added = scriptCommand(program, id, `run ${title} on the workspace’s tables`);
    if (id === 'sql')
      added
        .option('--sqlite <file>', 'run on this SQLite file instead, in its own dialect')
        .addOption(
          new Option(
            '--connection <name>',
            'run on this saved connection, in its server’s dialect',
          ).conflicts('sqlite'),
        )
        .option(...PASSWORD_FILE);
    added.action(
      async (
        file: string | undefined,
        options: { execute?: string; sqlite?: string; connection?: string },
        command: Command,
      ) => {
        const script = await readScript(file, options.execute);
        const input = { console: 'command', text: script.text, remember: false };
        await withEngine(command, async (context) => {
          const { engine, job } = context;
          const { sqlite, connection } = options;
          if (sqlite) await allowTyped(context, 'read', [sqlite]);
          const run = (): Promise<ScriptReport> => {
            if (connection !== undefined)
              return engine.call('connection.run', { ...input, connection }, job);
            if (sqlite)
              return engine.call('sqlite.run', { ...input, file: path.resolve(sqlite) }, job);
            return engine.call(call, input, job);
          };
          await printReport(context, await run(), script);
        });
      },
    );
  }
}
