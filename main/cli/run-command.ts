import path from 'node:path';
import type { Command } from 'commander';
import { catalogue } from '../../operators/catalogue';
import { problemOf, type Problem } from '../../operators/core/problem';
import { allOperators, type Process } from '../../operators/core/process';
import { titleOf } from '../../operators/core/wiring';
import { listed } from '../../operators/core/wording';
import { readDocument } from '../stores/workspace/document-files';
import { NOTEBOOKS } from '../stores/workspace/notebook-files';
import { readProcess } from '../stores/workspace/process-files';
import { allowTyped, withEngine, type Context } from './context';
import { runNotebook } from './run-notebook';
import { printResults } from './output';
import { describeProblem, Reported, usageError } from './problems';
import { collect } from './setting-flags';
import { followingStream } from './stream-progress';

/** Gives the path that was typed, if the parameter is a file. */
function setParameter({ parameters }: Pick<Process, 'parameters'>, assignment: string): string[] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined)
    throw usageError(`--set takes NAME=VALUE, not ${assignment}`);
  const parameter = parameters.find((each) => each.name === name);
  if (!parameter) {
    const known = listed(
      parameters.map((each) => each.name),
      30,
    );
    throw usageError(
      `the file has no parameter ${name}. ${known ? `It has ${known}.` : 'It has none.'}`,
    );
  }
  // A path typed here is relative to the current folder; one saved in the process, to the process.
  parameter.value = parameter.type === 'file' ? path.resolve(value) : value;
  return parameter.type === 'file' ? [value] : [];
}

function describeInProcess(problem: Problem, document: Process): string {
  const operator = allOperators(document).find(({ id }) => id === problem.operator);
  return describeProblem(problem, operator && `${titleOf(operator, catalogue)} (${operator.id})`);
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a process or a notebook, and print its results')
    .argument('<file>', 'a .process.json or .notebook.json file')
    .option('--set <name=value>', 'give a parameter a value; may be repeated', collect)
    .action(async (file: string, options: { set?: string[] }, command: Command) => {
      const withTyped = (
        document: Pick<Process, 'parameters'>,
        work: (context: Context) => Promise<void>,
      ): Promise<void> => {
        const typed = (options.set ?? []).flatMap((each) => setParameter(document, each));
        return withEngine(command, async (context) => {
          await allowTyped(context, 'read', [file, ...typed]);
          await work(context);
        });
      };
      if (file.endsWith(NOTEBOOKS.suffix)) {
        const notebook = await readDocument(NOTEBOOKS, file);
        return withTyped(notebook, (context) => runNotebook(context, path.resolve(file), notebook));
      }
      const document = await readProcess(file);
      await withTyped(document, async ({ engine, job, json }) => {
        const report = await engine
          .call(
            'process.run',
            { path: path.resolve(file), process: document, trigger: 'command' },
            followingStream(job, document, (problem) => describeInProcess(problem, document)),
          )
          .catch((error: unknown) => {
            throw new Reported(describeInProcess(problemOf(error), document));
          });
        for (const notice of report.notices) console.error(describeInProcess(notice, document));
        const handles = report.results.map(({ handle }) => handle);
        await printResults(engine, handles, json, handles[0]);
      });
    });
}
