import { existsSync } from 'node:fs';
import { z } from 'zod';
import { jsonText } from '../../../operators/core/saved-json';
import { readText, saveText } from '../../formats/text-file';
import { move } from '../../formats/whole-file';
import { type Workspace } from './workspace';

const STATE_VERSION = 1;
const stateSchema = z.object({ version: z.literal(STATE_VERSION), value: z.unknown() });

/** What the window remembers under a name: open tabs, console texts, history. */
export async function readState(workspace: Workspace, name: string): Promise<unknown> {
  const file = workspace.resolve('state', `${name}.json`);
  if (!existsSync(file)) return undefined;
  const text = await readText(file);
  try {
    return stateSchema.parse(JSON.parse(text)).value;
  } catch {
    // It may hold the user's typing, so the next save must not overwrite it.
    await move(file, `${file}.unreadable-${Date.now()}`);
    return undefined;
  }
}

export function writeState(workspace: Workspace, name: string, value: unknown): Promise<void> {
  const text = jsonText({ version: STATE_VERSION, value });
  return saveText(workspace.resolve('state', `${name}.json`), text);
}
