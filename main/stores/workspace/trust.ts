import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { SluiceError } from '../../../operators/core/problem';
import { explainFor } from '../../formats/file-errors';
import { makeSpareFolder, spareFolder } from './spare-folder';

/** `own` is a workspace that Sluice created here, in a folder that held nobody else's work. */
type Level = 'own' | 'trusted';

/** The user's own settings, which are in no workspace. */
export function settingsFolder(): string {
  return process.env.SLUICE_HOME ?? path.join(os.homedir(), '.sluice');
}

/**
 * Trust is a file in the user's own settings, so no workspace can declare itself trusted. It is
 * named after the folder's place and identity, so another folder put in that place does not get it.
 */
function markOf(workspace: string, level: Level): string {
  const folder = realpathSync(workspace);
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  const name = createHash('sha256').update(`${folder} ${ino} ${birthtimeNs}`).digest('hex');
  return path.join(level, `${name}.json`);
}

function marksOf(workspace: string, level: Level): string[] {
  const mark = markOf(workspace, level);
  return [settingsFolder(), spareFolder(settingsFolder())]
    .flatMap((folder) => (folder ? path.join(folder, mark) : []))
    .filter((file) => existsSync(file));
}

/** Whether a workspace may reach other folders and the network, and keep schedules. */
export function isTrusted(workspace: string): boolean {
  return mayRunShell(workspace) || marksOf(workspace, 'own').length > 0;
}

/** Needs the user's word even in their own workspace, where they may open someone else's notebook. */
export function mayRunShell(workspace: string): boolean {
  return marksOf(workspace, 'trusted').length > 0;
}

/** A refusal. `otherwise` says how to do without trust. */
export function untrusted(message: string, otherwise?: string): SluiceError {
  const how = 'trust the workspace: choose Trust in the window, or run sluice trust.';
  const hint = `${otherwise ? `${otherwise} Or, if` : 'If'} you know what it does, ${how}`;
  return new SluiceError('untrusted', message, { hint });
}

/** `what` completes “It is not trusted to”. */
export function requireTrust(workspace: string, what: string, otherwise?: string): void {
  if (!isTrusted(workspace))
    throw untrusted(`This workspace is not trusted to ${what}.`, otherwise);
}

export async function addMark(workspace: string, level: Level): Promise<void> {
  const writeIn = async (folder: string): Promise<void> => {
    const mark = path.join(folder, markOf(workspace, level));
    await mkdir(path.dirname(mark), { recursive: true });
    await writeFile(mark, `${JSON.stringify({ version: 1, workspace })}\n`);
  };
  await writeIn(settingsFolder())
    .catch(async (error: unknown) => {
      const spare = makeSpareFolder(settingsFolder());
      if (!spare) throw error;
      await writeIn(spare);
    })
    .catch(explainFor(settingsFolder()));
}

export async function setTrusted(workspace: string, trusted: boolean): Promise<void> {
  if (trusted) return addMark(workspace, 'trusted');
  for (const mark of [...marksOf(workspace, 'own'), ...marksOf(workspace, 'trusted')])
    await rm(mark).catch(explainFor(mark));
}
