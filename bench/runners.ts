import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import { Engine } from '../main/engine/engine';
import { readProcess } from '../main/stores/workspace/process-files';
import type { Process } from '../operators/core/process';
import { ROOT } from '../scripts/electron-runtime';
import { scratchFolder, type SampleJob } from './inputs';
import { timed } from './measure';

/** The time of a query on a new DuckDB, with nothing cached. */
export async function byHand(sql: string): Promise<number> {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  const time = await timed(() => connection.runAndReadAll(sql));
  connection.closeSync();
  instance.closeSync();
  return time;
}

/** The time of some work on a new database file, as a workspace has. */
export async function onDisk(
  work: (connection: DuckDBConnection) => Promise<unknown>,
): Promise<number> {
  const instance = await DuckDBInstance.create(path.join(scratchFolder(), 'by-hand.duckdb'));
  const connection = await instance.connect();
  const time = await timed(() => work(connection));
  connection.closeSync();
  instance.closeSync();
  return time;
}

/** A whole Node program that runs one query. Gives the rows that it prints. */
export function scriptByHand(sql: string): string {
  const program = `require('@duckdb/node-api').DuckDBInstance.create().then((instance) => instance.connect())
    .then((connection) => connection.runAndReadAll(process.argv[1])).then((rows) => console.log(JSON.stringify(rows.getRowsJson())))`;
  return execFileSync(process.execPath, ['-e', program, sql], { cwd: ROOT, encoding: 'utf8' });
}

export async function withNewEngine<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await Engine.open({
    workspace: scratchFolder(),
    bundle: path.join(ROOT, 'dist'),
  });
  return work(engine).finally(() => engine.close());
}

export async function processFor({ sample, parameters }: SampleJob): Promise<Process> {
  const process = await readProcess(sample);
  for (const parameter of process.parameters)
    parameter.value = parameters[parameter.name] ?? parameter.value;
  return process;
}

export async function byEngine(job: SampleJob): Promise<number> {
  const input = { path: job.sample, process: await processFor(job) };
  return withNewEngine((engine) => timed(() => engine.call('process.run', input)));
}

/** Runs the built command, and gives what it prints. */
export function command(
  args: string[],
  workspace = scratchFolder(),
  env: NodeJS.ProcessEnv = {},
): string {
  const script = path.join(ROOT, 'dist', 'sluice.cjs');
  return execFileSync(process.execPath, [script, '--workspace', workspace, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    stdio: 'pipe',
    maxBuffer: 1 << 28,
  });
}

export function runArguments({ sample, parameters }: SampleJob): string[] {
  return [
    'run',
    sample,
    '--json',
    ...Object.entries(parameters).flatMap(([name, value]) => ['--set', `${name}=${value}`]),
  ];
}
