import { createReadStream, statSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { SluiceError } from '../../operators/core/problem';
import { allowTyped, withEngine, type Context } from './context';
import { printable, printJsonRows, write } from './output';
import { usageError } from './problems';

type Action = (context: Context, paths: string[], flags: Set<string>) => Promise<void>;

async function list({ engine, json }: Context, paths: string[], flags: Set<string>): Promise<void> {
  const entries = [];
  const pending = paths.length ? paths : ['/'];
  for (const each of pending) {
    const found = await engine.call('files.list', { path: each });
    entries.push(...found);
    if (flags.has('-R'))
      pending.push(...found.filter(({ isFolder }) => isFolder).map((entry) => entry.path));
  }
  const rows = entries.map(
    (entry) =>
      [
        entry.path,
        entry.isFolder ? 'folder' : 'file',
        entry.bytes,
        entry.changed.slice(0, 19).replace('T', ' '),
      ] as const,
  );
  const types = { path: 'VARCHAR', kind: 'VARCHAR', bytes: 'BIGINT', changed: 'TIMESTAMP' };
  if (json) return printJsonRows(types, rows);
  await write(
    rows
      .map(
        ([name, kind, bytes, changed]) =>
          `${kind.padEnd(6)} ${String(bytes).padStart(12)}  ${changed}  ${printable(name)}\n`,
      )
      .join(''),
  );
}

async function print({ engine }: Context, paths: string[]): Promise<void> {
  for (const each of paths) {
    for (const entry of await engine.call('files.find', { path: each })) {
      if (entry.isFolder)
        throw new SluiceError('file-failed', `${entry.path} is a folder.`, {
          hint: `Try '${entry.path}/*'.`,
        });
      await pipeline(createReadStream(entry.location), process.stdout, { end: false });
    }
  }
}

/** With one path, the destination is `fallback`. With several sources it must be a folder. */
function sourcesAndTarget(paths: string[], fallback: string): [string[], string] {
  return paths.length === 1 ? [paths, fallback] : [paths.slice(0, -1), paths.at(-1) ?? fallback];
}

async function put(context: Context, paths: string[], flags: Set<string>): Promise<void> {
  const { engine, job } = context;
  const [sources, target] = sourcesAndTarget(paths, '/');
  await allowTyped(context, 'read', sources);
  for (const source of sources) {
    await engine.call(
      'files.put',
      {
        local: path.resolve(source),
        path: sources.length > 1 ? `${target}/` : target,
        replace: flags.has('-f'),
      },
      job,
    );
  }
}

async function get(context: Context, paths: string[], flags: Set<string>): Promise<void> {
  const { engine, job } = context;
  const [sources, target] = sourcesAndTarget(paths, '.');
  const entries = (
    await Promise.all(sources.map((each) => engine.call('files.find', { path: each })))
  ).flat();
  const isFolder = statSync(target, { throwIfNoEntry: false })?.isDirectory();
  if (entries.length > 1 && !isFolder)
    throw new SluiceError('file-failed', `${target} must be a folder, to take several files.`);
  for (const entry of entries) {
    const local = path.resolve(target, isFolder ? path.basename(entry.location) : '');
    await allowTyped(context, 'write', [local]);
    await engine.call('files.get', { path: entry.path, local, replace: flags.has('-f') }, job);
  }
}

async function makeFolders({ engine, job }: Context, paths: string[]): Promise<void> {
  for (const each of paths) await engine.call('files.makeFolder', { path: each }, job);
}

async function remove(
  { engine, job }: Context,
  paths: string[],
  flags: Set<string>,
): Promise<void> {
  const recursive = flags.has('-r') || flags.has('-R');
  for (const each of paths) {
    await engine.call('files.remove', { path: each, recursive }, job).catch((error: unknown) => {
      if (!(
        flags.has('-f') &&
        error instanceof SluiceError &&
        error.problem.code === 'missing-file'
      ))
        throw error;
    });
  }
}

/** Hadoop's own words, and the flags that each takes. */
const ACTIONS: Record<string, [Action, string[]]> = {
  '-ls': [list, ['-R']],
  '-cat': [print, []],
  '-put': [put, ['-f']],
  '-get': [get, ['-f']],
  '-mkdir': [makeFolders, ['-p']],
  '-rm': [remove, ['-r', '-R', '-f', '-skipTrash']],
};

export function addFsCommand(program: Command): void {
  program
    .command('fs')
    .description('work in the files area, which stands in for HDFS')
    .usage('-ls [-R] | -cat | -put [-f] | -get [-f] | -mkdir | -rm [-r] [-f]  PATH...')
    .argument('[arguments...]')
    .allowUnknownOption()
    .action(async ([word = '', ...rest]: string[], _: unknown, command: Command) => {
      const [action, known] = (Object.hasOwn(ACTIONS, word) && ACTIONS[word]) || [];
      if (!action) throw usageError(`fs takes one of ${Object.keys(ACTIONS).join(', ')}`);
      const flags = rest.filter((each) => each.startsWith('-'));
      const paths = rest.filter((each) => !each.startsWith('-'));
      const stray = flags.find((flag) => !known?.includes(flag));
      if (stray) throw usageError(`fs ${word} has no flag ${stray}`);
      if (paths.length === 0 && word !== '-ls') throw usageError(`fs ${word} needs a path`);
      await withEngine(command, (context) => action(context, paths, new Set(flags)));
    });
}
