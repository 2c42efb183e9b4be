import path from 'node:path';
import type { Command } from 'commander';
import { listed } from '../../operators/core/wording';
import { allowTyped, interruption, withEngine } from './context';
import { printable, printJsonRows, write } from './output';
import { describeProblem } from './problems';

function save(
  file: string,
  { process: given, replace = false }: { process?: string; replace?: boolean },
  command: Command,
): Promise<void> {
  return withEngine(command, async (context) => {
    const process = given && path.resolve(given);
    await allowTyped(context, 'write', [file]);
    if (process) await allowTyped(context, 'read', [process]);
    const { parts, tags, notices } = await context.engine.call(
      'handOut.save',
      { file: path.resolve(file), process, replace },
      context.job,
    );
    for (const notice of notices) console.error(describeProblem(notice));
    console.error(printable(`Wrote ${file}.`));
    for (const { label, names } of [...parts, { label: 'Tags', names: tags }])
      if (names.length > 0) console.error(printable(`  ${label}: ${listed(names, 30)}`));
  });
}

async function open(
  file: string,
  given: string | undefined,
  _: unknown,
  command: Command,
): Promise<void> {
  const { freeFolderFor, unpack } = await import('../stores/hand-outs/unpack');
  const { workspace, json } = command.optsWithGlobals<{ workspace?: string; json?: boolean }>();
  const folder = path.resolve(given ?? workspace ?? freeFolderFor(file, '.'));
  await unpack(file, folder, interruption());
  console.error('It is a new workspace, and is not trusted. Name it with --workspace.');
  await (json
    ? printJsonRows({ workspace: 'VARCHAR' }, [[folder]])
    : write(`${printable(folder)}\n`));
}

export function addHandOutCommand(program: Command): void {
  const handOut = program.command('handout').description('save and open .sluice files');
  handOut
    .command('save')
    .description('save the workspace as one file, without its secrets and history')
    .argument('<file>', 'ending in .sluice')
    .option('--process <file>', 'only this process, with the data that it reads')
    .option('--replace', 'replace a file of that name')
    .action(save);
  handOut
    .command('open')
    .description('unpack a hand-out as a new, untrusted workspace, and print its folder')
    .argument('<file>')
    .argument('[folder]', 'which must not exist (default: one named after the file, here)')
    .action(open);
}
