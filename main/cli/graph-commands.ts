import type { Command } from 'commander';
import { cypherName } from '../../operators/graph/quoting';
import { type Cell, type ResultHandle } from '../contract/results';
import type { ScriptReport } from '../contract/tables';
import type { Engine } from '../engine/engine';
import { withEngine, type Context } from './context';
import { printable, printJson, printResults } from './output';
import { describeInScript, describeProblem, Reported, usageError } from './problems';
import { readScript, scriptCommand } from './script-source';
import { collect } from './setting-flags';

interface Options {
  execute?: string;
  endpoint?: string;
  param?: string[];
}

type Run = (
  context: Context,
  script: { console: string; text: string; remember: boolean },
  options: Options,
) => Promise<ScriptReport>;

/** Nodes, paths and maps are held as JSON text, and are printed as the values that it spells. */
function printNested(engine: Engine, handle: ResultHandle): Promise<void> {
  const parsed = (cell: Cell, at: number): unknown =>
    handle.columns[at]?.type === 'JSON' && typeof cell === 'string' ? JSON.parse(cell) : cell;
  return printJson(engine, handle, (row) => row.map(parsed));
}

function addLanguage(program: Command, name: string, description: string, run: Run): Command {
  return scriptCommand(program, name, description).action(
    async (file: string | undefined, options: Options, command: Command) => {
      const { text, source } = await readScript(file, options.execute);
      await withEngine(command, async (context) => {
        const { engine, json } = context;
        const { outcomes, problem } = await run(
          context,
          { console: 'command', text, remember: false },
          options,
        );
        for (const { handle, summary } of outcomes)
          if (!handle || !/^[\d,]+ rows?$/.test(summary)) console.error(printable(summary));
        for (const each of outcomes.flatMap(({ notices = [] }) => notices))
          console.error(describeProblem(each));
        const handles = outcomes.flatMap(({ handle }) => handle ?? []);
        const last = handles.at(-1);
        if (!problem || !json)
          await (json && last
            ? printNested(engine, last)
            : printResults(engine, handles, json, last));
        if (problem) throw new Reported(describeInScript(problem, text, source));
      });
    },
  );
}

/** JSON as a Cypher literal, so that 1.0 stays a float and a long integer keeps its digits. */
function parameterCommand(text: string): string {
  const [, name = '', json = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  try {
    JSON.parse(json);
  } catch {
    throw usageError(`--param takes NAME=JSON, such as n=3 or 'city="Oslo"', not ${text}`);
  }
  const literal = json.replace(
    /("(?:[^"\\]|\\.)*")(\s*:)?/g,
    (_, string: string, colon?: string) => {
      const value = JSON.parse(string) as string;
      return colon ? `${cypherName(value)}:` : JSON.stringify(value);
    },
  );
  return `:param ${cypherName(name)} => ${literal};`;
}

export function addGraphCommands(program: Command): void {
  addLanguage(
    program,
    'cypher',
    'query or change the workspace’s graph',
    async ({ engine, job }, script, { param = [] }) => {
      for (const each of param) {
        const text = parameterCommand(each);
        const { problem } = await engine.call('cypher.run', { ...script, text }, job);
        if (problem) throw usageError(`--param ${each}: ${problem.message}`);
      }
      return engine.call('cypher.run', script, job);
    },
  ).option('--param <name=json>', 'the value of a $parameter', collect);
  addLanguage(
    program,
    'sparql',
    'query or update the workspace’s triples',
    ({ engine, job }, script, { endpoint }) =>
      engine.call('sparql.run', { ...script, endpoint }, job),
  ).option('--endpoint <address>', 'send the query to this endpoint instead');
}
