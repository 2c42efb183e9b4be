import { Command, CommanderError } from 'commander';
import { problemOf } from '../../operators/core/problem';
import { version } from '../../package.json';
import { errorCode } from '../formats/file-errors';
import { addCatalogCommands } from './catalog-commands';
import { addConnectionCommand } from './connection-command';
import { addDocumentCommands } from './document-commands';
import { addExportCommand } from './export-command';
import { addFsCommand } from './fs-command';
import { addGraphCommands } from './graph-commands';
import { addHandOutCommand } from './hand-out-command';
import { addImportCommand } from './import-command';
import { addLessonCommand } from './lesson-command';
import { describeProblem, Reported } from './problems';
import { addRunCommand } from './run-command';
import { addSqoopCommand } from './sqoop-command';
import { addScriptCommands } from './script-commands';
import { addTrustCommand } from './trust-command';

const program = new Command('sluice')
  .description('Sluice, the offline data studio, on the command line.')
  .version(version)
  .option(
    '--workspace <folder>',
    'created if new (default: $SLUICE_WORKSPACE, or Sluice in your home folder)',
  )
  .option('--json', 'print one result as JSON')
  .configureHelp({ showGlobalOptions: true })
  // What follows a mistaken option may be a password.
  .configureOutput({
    outputError: (text, write) =>
      write(text.replace(/(unknown option '(?:-[^-]|--[^=]*(?==)))[^]*'/, "$1'")),
  })
  .exitOverride();
addRunCommand(program);
addImportCommand(program);
addExportCommand(program);
addScriptCommands(program);
addDocumentCommands(program);
addGraphCommands(program);
addSqoopCommand(program);
addFsCommand(program);
addCatalogCommands(program);
addConnectionCommand(program);
addLessonCommand(program);
addHandOutCommand(program);
addTrustCommand(program);

/** Runs one command line, and gives its exit code. */
export async function runCommandLine(args: string[]): Promise<number> {
  // A reader such as `head` may stop early. Every write has been committed by the time rows print.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));
  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    console.error(error instanceof Reported ? error.message : describeProblem(problemOf(error)));
    return error instanceof Reported ? error.exitCode : 1;
  }
}
