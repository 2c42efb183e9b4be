import { existsSync } from 'node:fs';
import { z } from 'zod';
import { checkHeading, parseWith } from '../../../operators/core/saved-json';
import { madeSchema } from '../../contract/lesson-format';
import { DocumentFiles, type DocumentKind } from '../../stores/workspace/document-files';
import type { Workspace } from '../../stores/workspace/workspace';
import { LESSONS_FOLDER, namesIn } from './shelf';

const HEADING = { format: 'sluice-lesson-progress', version: 1 } as const;

const progressSchema = z.object({
  /** False while the lesson is being set up, so that one that was cut short is set up again. */
  isReady: z.boolean(),
  /** Names that were free when the lesson took them. Only these are ever removed. */
  owns: madeSchema,
  documents: z.record(z.string(), z.string().regex(/^(processes|notebooks)\/[^/\\]+\.json$/)),
  done: z.array(z.string()),
});

export type Progress = z.output<typeof progressSchema>;

const PROGRESS: DocumentKind<Progress> = {
  noun: 'record of progress',
  folder: LESSONS_FOLDER,
  suffix: '.progress.json',
  parse: (text, file) =>
    parseWith(
      progressSchema,
      checkHeading(text, file, PROGRESS.noun, HEADING.format, HEADING.version),
      file,
    ),
};

export const progressFile = (id: string): string => `${LESSONS_FOLDER}/${id}${PROGRESS.suffix}`;

/** Nothing, for a lesson that was never started. */
export async function readProgress(
  workspace: Workspace,
  id: string,
): Promise<Progress | undefined> {
  if (!existsSync(workspace.resolve(progressFile(id)))) return undefined;
  return new DocumentFiles(workspace, PROGRESS).read(progressFile(id));
}

export function saveProgress(workspace: Workspace, id: string, progress: Progress): Promise<void> {
  return new DocumentFiles(workspace, PROGRESS).save(progressFile(id), { ...HEADING, ...progress });
}

export function startedLessons(workspace: Workspace): Promise<string[]> {
  return namesIn(workspace.resolve(LESSONS_FOLDER), PROGRESS.suffix);
}
