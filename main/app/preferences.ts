import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import { z } from 'zod';
import { writeWholeSync } from '../formats/whole-file';
import { makeSpareFolder } from '../stores/workspace/spare-folder';

const schema = z.object({
  version: z.literal(1).default(1),
  workspace: z.string().optional(),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  presenting: z.boolean().default(false),
  width: z.int().default(1440),
  height: z.int().default(900),
  maximized: z.boolean().default(false),
});

/** What belongs to this user on this computer, and not to any workspace. */
export type Preferences = z.output<typeof schema>;

const file = (): string => path.join(app.getPath('userData'), 'preferences.json');

/** Electron crashes without a word if it cannot make its profile, as in a read-only home folder. */
export function ensureProfile(): void {
  try {
    mkdirSync(app.getPath('userData'), { recursive: true });
  } catch {
    const spare = makeSpareFolder(app.name);
    if (spare) app.setPath('userData', spare);
  }
}

export function readPreferences(): Preferences {
  try {
    return schema.parse(JSON.parse(readFileSync(file(), 'utf8')));
  } catch {
    return schema.parse({});
  }
}

export function updatePreferences(changes: Partial<Preferences>): void {
  try {
    writeWholeSync(file(), JSON.stringify({ ...readPreferences(), ...changes }, null, 2));
  } catch {
    // Where the profile is read-only, the window must still close or change its workspace.
  }
}
