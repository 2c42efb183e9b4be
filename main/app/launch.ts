// What a start of Sluice asks for, and how a second start passes that to the first.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { app } from 'electron';
import { z } from 'zod';
import { isHandOut } from '../contract/hand-outs';

const launchSchema = z.object({ workspace: z.string().optional(), handOut: z.string().optional() });
export type Launch = z.output<typeof launchSchema>;

/** Chromium's sign, in the profile, of an instance that is running on this computer. */
const SIGN_OF_LIFE = process.platform === 'win32' ? 'lockfile' : 'SingletonSocket';

/** Linux's file managers may give a file as a URL. */
const fullPath = (given: string | undefined): string | undefined =>
  given && path.resolve(given.startsWith('file:///') ? fileURLToPath(given) : given);

export function ownLaunch(): Launch {
  const { values, positionals } = parseArgs({
    args: process.argv.slice(1),
    strict: false,
    options: { workspace: { type: 'string' } },
  });
  const { workspace } = values;
  return {
    workspace: fullPath(typeof workspace === 'string' ? workspace : process.env.SLUICE_WORKSPACE),
    handOut: fullPath(positionals.find(isHandOut)),
  };
}

/**
 * Whether a Sluice that was running has taken it over. The lock is also refused where the profile
 * is read-only, or is locked from another computer that shares the home folder.
 */
export function passOn(launch: Launch): boolean {
  return (
    !app.requestSingleInstanceLock(launch) &&
    existsSync(path.join(app.getPath('userData'), SIGN_OF_LIFE))
  );
}

export function onLaunch(listener: (launch: Launch) => void): void {
  app.on('second-instance', (_, __, ___, launch) =>
    listener(launchSchema.safeParse(launch).data ?? {}),
  );
  app.on('open-file', (event, handOut) => {
    event.preventDefault();
    listener({ handOut });
  });
}
