import { existsSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { applyChanges } from '../../contract/lesson-format';
import { explainFor } from '../../formats/file-errors';
import { readText, saveText } from '../../formats/text-file';
import { readDocument } from '../../stores/workspace/document-files';
import { namedFolders } from '../../stores/workspace/named-folders';
import { addMark, isTrusted } from '../../stores/workspace/trust';
import { MANIFEST, MANIFEST_TEXT, type Workspace } from '../../stores/workspace/workspace';
import { lessonsFolder } from '../defaults';
import { progressFile } from './progress';
import { filesOf, kindOf, LESSONS_FOLDER, locate, type OpenLesson } from './shelf';

/** The lesson's file, and every file that setting it up reads. */
async function partsOf(open: OpenLesson): Promise<string[]> {
  const parts = [open.file];
  for (const named of filesOf(open.lesson)) parts.push(await locate(open, named));
  for (const { file, set } of open.lesson.documents) {
    const source = await locate(open, file);
    const document = await readDocument(kindOf(file), source);
    applyChanges(document, set);
    for (const { type, value } of document.parameters)
      if (type === 'file') parts.push(await locate(open, value, path.dirname(source)));
  }
  return parts;
}

const textIfAny = async (file: string): Promise<string | undefined> =>
  existsSync(file) ? readText(file) : undefined;

/** Whether this very lesson was started there, and not another of its name. */
async function hasStarted(folder: string, open: OpenLesson, text?: string): Promise<boolean> {
  const own = path.join(folder, LESSONS_FOLDER, path.basename(open.file));
  return existsSync(path.join(folder, progressFile(open.id))) && (await textIfAny(own)) === text;
}

/** The folder of a workspace for this lesson alone: the one that it had before, or a new one. */
export async function workspaceFor(workspace: Workspace, open: OpenLesson): Promise<string> {
  const isShipped = open.home !== workspace.folder;
  const text = isShipped ? undefined : await readText(open.file);
  const { taken, free } = namedFolders(lessonsFolder(), open.id);
  for (const folder of taken.toReversed()) if (await hasStarted(folder, open, text)) return folder;

  const parts = isShipped ? [] : await partsOf(open);
  // The manifest comes first, so that a copy that is cut short is not taken for the user's own.
  await saveText(path.join(free, MANIFEST), MANIFEST_TEXT);
  for (const part of parts) {
    const copy = path.join(free, path.relative(workspace.folder, part));
    await mkdir(path.dirname(copy), { recursive: true }).catch(explainFor(copy));
    await copyFile(part, copy).catch(explainFor(copy));
  }
  // Someone else's lesson gains no rights by moving. Without the mark, any lesson still runs.
  if (isShipped || isTrusted(workspace.folder)) await addMark(free, 'own').catch(() => undefined);
  return free;
}
