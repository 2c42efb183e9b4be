import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { z } from 'zod';
import { byName } from '../../../operators/core/name-order';
import { SluiceError } from '../../../operators/core/problem';
import type { Parameter } from '../../../operators/core/process';
import { broken, checkHeading } from '../../../operators/core/saved-json';
import { listed, quoted } from '../../../operators/core/wording';
import {
  LESSON_FORMAT,
  LESSON_SUFFIX,
  LESSON_VERSION,
  lessonSchema,
  type Lesson,
} from '../../contract/lesson-format';
import { readText } from '../../formats/text-file';
import type { DocumentKind } from '../../stores/workspace/document-files';
import { NOTEBOOKS } from '../../stores/workspace/notebook-files';
import { isInside } from '../../stores/workspace/paths';
import { PROCESSES } from '../../stores/workspace/process-files';
import type { Resources } from '../resources';

export const LESSONS_FOLDER = 'lessons';

/** Where a lesson's file is. */
export interface Shelved {
  id: string;
  file: string;
  /** The folder that all its data must lie in. */
  home: string;
}

export interface OpenLesson extends Shelved {
  lesson: Lesson;
}

/** The names of the files in a folder that have this suffix, without it. */
export async function namesIn(folder: string, suffix: string): Promise<string[]> {
  const files = existsSync(folder) ? await readdir(folder) : [];
  return files
    .filter((file) => file.endsWith(suffix) && !file.startsWith('.'))
    .map((file) => file.slice(0, -suffix.length))
    .toSorted(byName);
}

async function shelvedIn(folder: string, home: string): Promise<Shelved[]> {
  const ids = await namesIn(folder, LESSON_SUFFIX);
  return ids.map((id) => ({ id, file: path.join(folder, id + LESSON_SUFFIX), home }));
}

/** The workspace's lessons, and then those of Sluice's own that they do not replace. */
export async function shelvedLessons({ workspace, options }: Resources): Promise<Shelved[]> {
  const datasets = path.join(options.bundle, '..', 'datasets');
  const folders = (await readdir(datasets, { withFileTypes: true })).filter((entry) =>
    entry.isDirectory(),
  );
  const [own, ...shipped] = await Promise.all([
    shelvedIn(workspace.resolve(LESSONS_FOLDER), workspace.folder),
    ...folders.map(({ name }) => shelvedIn(path.join(datasets, name), datasets)),
  ]);
  return [...own, ...shipped.flat().filter(({ id }) => !own.some((each) => each.id === id))];
}

/** The place of a file that a lesson names, or that a document in `folder` does. */
export async function locate(
  { file, home }: Shelved,
  named: string,
  folder = path.dirname(file),
): Promise<string> {
  const fault = (reason: string): SluiceError =>
    broken(path.basename(file), `the file ${quoted(named)} ${reason}.`);
  const wanted = path.resolve(folder, named);
  const outside = fault('must be inside the workspace, and be named by a relative path');
  if (path.isAbsolute(named) || !isInside(home, wanted)) throw outside;
  if (!existsSync(wanted)) throw fault('is missing');
  if (!isInside(await realpath(home), await realpath(wanted))) throw outside;
  return wanted;
}

const plainly: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'this is missing';
  return issue.code === 'invalid_union' && Array.isArray(issue.options)
    ? `this must be one of ${listed(issue.options.map(String), Infinity)}`
    : undefined;
};

/** A lesson is typed by hand, so a fault's place is told as its writer counts: `step 2, check`. */
function parseLesson(json: unknown, name: string): Lesson {
  const { data, error } = lessonSchema.safeParse(json, { error: plainly });
  if (data) return data;
  const { path: place = [], message } = error?.issues[0] ?? {};
  const where = place
    .map((part) => (typeof part === 'number' ? ` ${part + 1}` : `, ${String(part)}`))
    .join('')
    .replace(/^, /, 'at ')
    .replace(/^at steps /, 'at step ');
  throw broken(name, `${where || 'at the top'}, ${message}.`);
}

export function filesOf({ files, tables, triples, documents }: Lesson): string[] {
  return [...files, ...Object.values(tables), ...triples, ...documents.map(({ file }) => file)];
}

export const kindOf = (document: string): DocumentKind<{ parameters: Parameter[] }> =>
  document.endsWith(PROCESSES.suffix) ? PROCESSES : NOTEBOOKS;

export async function readLesson(shelved: Shelved): Promise<OpenLesson> {
  const name = path.basename(shelved.file);
  // The id also names the lesson's folder, where * or ? would match those of others.
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u.test(shelved.id))
    throw broken(name, 'its name may hold only letters, digits, spaces, dots, _ and -.');
  const text = await readText(await locate(shelved, name));
  const json = checkHeading(text, name, 'lesson', LESSON_FORMAT, LESSON_VERSION);
  const lesson = parseLesson(json, name);
  await Promise.all(filesOf(lesson).map((named) => locate(shelved, named)));
  return { ...shelved, lesson };
}

export async function openLesson(resources: Resources, id: string): Promise<OpenLesson> {
  const all = await shelvedLessons(resources);
  const found = all.find((each) => each.id === id);
  if (found) return readLesson(found);
  const ids = all.map((each) => each.id);
  throw new SluiceError('missing-lesson', `There is no lesson ${quoted(id)}.`, {
    hint: `There are ${listed(ids, 30)}.`,
  });
}
