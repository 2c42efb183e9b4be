import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { decodeText, readText } from '../formats/text-file';
import { usageError } from './problems';

export interface Script {
  text: string;
  /** What to call it in an error. */
  source: string;
}

/** A command whose script `readScript` finds. */
export function scriptCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('[file]', 'a script; without it or -e, standard input')
    .option('-e, --execute <text>', 'the script itself');
}

/** A script from `-e`, from a file, or else from standard input. */
export async function readScript(
  file: string | undefined,
  inline: string | undefined,
): Promise<Script> {
  if (file !== undefined && inline !== undefined) throw usageError('give a file or -e, not both');
  if (inline !== undefined) return { text: inline, source: '-e' };
  if (file !== undefined && file !== '-') return { text: await readText(file), source: file };
  // On Windows, Electron puts an empty stream in the place of `process.stdin`.
  const input = process.platform === 'win32' ? createReadStream('', { fd: 0 }) : process.stdin;
  return { text: decodeText(await buffer(input)), source: 'standard input' };
}
