import os from 'node:os';
import path from 'node:path';
import type { EngineOptions } from './resources';

export function defaultWorkspace(): string {
  return path.join(os.homedir(), 'Sluice');
}

/** Where the window unpacks hand-outs. The file's own folder may be read-only, or a mail program's. */
export function handOutsFolder(): string {
  return process.env.SLUICE_HAND_OUTS ?? path.join(os.homedir(), 'Sluice hand-outs');
}

/** Where a lesson gets a workspace of its own. */
export function lessonsFolder(): string {
  return process.env.SLUICE_LESSONS ?? path.join(os.homedir(), 'Sluice lessons');
}

/** The options of an installed engine. `bundle` is the folder of the running script. */
export function engineOptions(workspace: string, bundle: string): EngineOptions {
  return {
    workspace,
    bundle,
    memoryLimit: process.env.SLUICE_MEMORY_LIMIT,
  };
}
