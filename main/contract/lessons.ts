import { z } from 'zod';
import type { Problem } from '../../operators/core/problem';
import { returning } from './call';
import type { MongoOutcome } from './documents';
import type { Lesson } from './lesson-format';
import { LONGEST_SCRIPT, type StatementOutcome } from './tables';

export interface LessonSummary {
  /** The name of its file, without the suffix. */
  id: string;
  title: string;
  description: string;
  steps: number;
  /** How many steps have passed their checks. Absent until it is started. */
  done?: number;
  /** Why its file cannot be used. */
  problem?: Problem;
}

export interface LessonState {
  lesson: Lesson;
  isStarted: boolean;
  /** The ids of the steps that have passed their checks. */
  done: string[];
  /** The paths of the student's copies, by their names in the lesson. */
  documents: Record<string, string>;
  /** What a reset would remove, in words. */
  belongings: string[];
}

/** What a check found. A step that is not right has a message that says why. */
export interface Verdict {
  isRight: boolean;
  message: string;
  hint?: string;
}

const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string().max(10_000) }),
  z.object({ kind: z.literal('table'), id: z.string() }),
  z.object({ kind: z.literal('value'), value: z.string() }),
  z.object({
    kind: z.literal('cursor'),
    count: z.int(),
    first: z.string(),
    id: z.string().optional(),
  }),
]);

/** What the student typed, or the result that they have in front of them. */
export type Answer = z.output<typeof answerSchema>;

/** The last result among a script's outcomes, or among a process's results. */
export function answerIn(outcomes: Partial<StatementOutcome & MongoOutcome>[]): Answer | undefined {
  const { handle, cursor, value } =
    outcomes.findLast((each) => each.handle ?? each.cursor ?? each.value) ?? {};
  if (handle) return { kind: 'table', id: handle.id };
  if (cursor) return { kind: 'cursor', ...cursor };
  return value === undefined ? undefined : { kind: 'value', value };
}

const lesson = z.object({ id: z.string() });
const step = lesson.extend({ step: z.string() });

export const lessonCalls = {
  'lesson.list': returning<LessonSummary[]>()(z.object({})),
  /** Runs nothing. */
  'lesson.read': returning<LessonState>()(lesson),
  /** Sets the lesson up. One that was started before only gets back the documents that it lacks. */
  'lesson.start': returning<LessonState>()(lesson),
  'lesson.reset': returning<LessonState>()(lesson),
  /** The folder of a workspace for this lesson alone, which is made if there is none yet. */
  'lesson.workspace': returning<string>()(lesson),
  /** The window's check, which keeps to the masking of tags. It changes nothing but the progress. */
  'lesson.check': returning<Verdict>()(step.extend({ answer: answerSchema.optional() })),
  /** Does a step without a window, as its solution has it, and checks it. */
  'lesson.play': returning<Verdict>()(step),
  /** The same with the student's own answer, script or saved process. */
  'lesson.submit': returning<Verdict>()(
    step.extend({ text: z.string().max(LONGEST_SCRIPT).optional() }),
  ),
};
