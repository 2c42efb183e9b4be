import type { Command } from 'commander';
import { withEngine } from './context';
import { printMongoReport } from './mongo-output';
import { PASSWORD_FILE } from './passwords';
import { describeInScript, Reported } from './problems';
import { readScript, scriptCommand } from './script-source';

export function addDocumentCommands(program: Command): void {
  scriptCommand(program, 'mongo', 'run a MongoDB shell script on the workspace’s collections')
    .option('--connection <name>', 'run on this saved MongoDB connection instead')
    .option(...PASSWORD_FILE)
    .action(
      async (
        file: string | undefined,
        options: { execute?: string; connection?: string },
        command: Command,
      ) => {
        const { text, source } = await readScript(file, options.execute);
        await withEngine(command, async ({ engine, job, json }) => {
          const report = await engine.call(
            'mongo.run',
            { console: 'command', text, remember: false, connection: options.connection },
            job,
          );
          await printMongoReport(engine, report, json);
          if (report.problem) throw new Reported(describeInScript(report.problem, text, source));
        });
      },
    );
}
