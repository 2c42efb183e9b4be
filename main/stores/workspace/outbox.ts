import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { z } from 'zod';
import { jsonText, parseWith } from '../../../operators/core/saved-json';
import { readText, saveText } from '../../formats/text-file';
import { writeWhole } from '../../formats/whole-file';
import { type Workspace } from './workspace';

const FOLDER = 'outbox';
const MOST_LISTED = 200;
const letterSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  to: z.array(z.string()),
  subject: z.string(),
  text: z.string(),
  attachments: z.array(z.string()),
});
type Letter = z.output<typeof letterSchema>;

/** Keeps a message as a `.eml` file, with what the window shows of it beside that. */
export async function keepInOutbox(
  workspace: Workspace,
  letter: Omit<Letter, 'version' | 'at'>,
  raw: Buffer,
): Promise<void> {
  const at = Date.now();
  const stem = workspace.resolve(
    FOLDER,
    `${new Date(at).toISOString().replace(/[:.]/g, '-')}-${randomUUID().slice(0, 8)}`,
  );
  await saveText(`${stem}.json`, jsonText({ version: 1, at, ...letter }));
  await writeWhole(`${stem}.eml`, raw);
}

/** The latest first. */
export async function readOutbox(workspace: Workspace): Promise<(Letter & { file: string })[]> {
  const folder = workspace.resolve(FOLDER);
  const names = existsSync(folder)
    ? (await readdir(folder)).filter((name) => /^[^.].*\.eml$/.test(name))
    : [];
  const letters = [];
  for (const name of names.toSorted().toReversed().slice(0, MOST_LISTED)) {
    const file = workspace.resolve(FOLDER, name);
    const summary = file.replace(/eml$/, 'json');
    if (existsSync(summary))
      letters.push({
        ...parseWith(letterSchema, JSON.parse(await readText(summary)), summary),
        file,
      });
  }
  return letters;
}
