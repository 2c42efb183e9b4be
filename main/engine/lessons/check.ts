import { sameName } from '../../../operators/core/columns';
import { isCancelled, problemOf } from '../../../operators/core/problem';
import { counted, formatCount, quoted } from '../../../operators/core/wording';
import {
  MOST_COMPARED_ROWS,
  statesRows,
  type LessonStep,
  type Source,
} from '../../contract/lesson-format';
import type { Answer, Verdict } from '../../contract/lessons';
import { differenceOf, isSameAnswer } from './compare';
import type { Desk } from './desk';
import { rowsOfAnswer, rowsOfSource } from './rows';

const right = (message: string): Verdict => ({ isRight: true, message });
const wrong = (message: string): Verdict => ({ isRight: false, message });

function subjectOf(source: Source | undefined): string {
  if (!source) return 'Your result';
  if (source.in === 'files') return `The text in ${source.path}`;
  return source.in === 'sqlite' ? `The table ${quoted(source.table)}` : 'What you stored';
}

function checkTyped(answers: string[], answer: Answer | undefined): Verdict {
  const typed = answer?.kind === 'text' ? answer.text.trim() : '';
  if (typed === '') return wrong('Give your answer first.');
  return answers.some((each) => isSameAnswer(typed, each))
    ? right('That is the answer.')
    : wrong(`${quoted(typed)} is not the answer.`);
}

async function checkTag(desk: Desk, name: string, tag: string): Promise<Verdict> {
  const { folder } = desk.resources.workspace;
  const { dataset, column } = await desk.call('catalog.resolve', { name, folder });
  const { ownTags, columns } = await desk.call('catalog.entity', { dataset });
  const tags = [...ownTags, ...(columns.find((each) => each.name === column)?.tags ?? [])];
  return tags.some((each) => sameName(each.tag, tag))
    ? right(`${quoted(name)} carries the tag ${tag}.`)
    : wrong(`${quoted(name)} does not carry the tag ${tag}.`);
}

async function checkRows(
  desk: Desk,
  { check, do: action }: LessonStep,
  answer: Answer | undefined,
  isMasked: boolean,
): Promise<Verdict> {
  const result = answer?.kind === 'text' ? undefined : answer;
  const found = check.of
    ? await rowsOfSource(desk, check.of)
    : result && (await rowsOfAnswer(desk, result));
  const work = action.in === 'canvas' ? 'the process' : 'a query';
  if (!found) return wrong(`There is no result to check yet. Run ${work} first.`);
  // The format lets only a query that can be run without writing leave its rows unstated.
  const solution = statesRows(check) ? undefined : await rowsOfSource(desk, action as Source);
  if (solution?.count === 0)
    return wrong('Even the solution finds no rows, so an earlier step is not done.');
  if (solution && solution.count > MOST_COMPARED_ROWS)
    return wrong(
      `A check compares up to ${formatCount(MOST_COMPARED_ROWS)} rows, and this step’s solution has more.`,
    );
  const subject = subjectOf(check.of);
  const wanted = solution ? { ...check, columns: solution.columns, rows: solution.rows } : check;
  const difference = differenceOf(subject, found, wanted, isMasked);
  if (difference) return wrong(difference);
  return right(
    check.of ? `${subject} is right.` : `${subject} is right: ${counted(found.count, 'row')}.`,
  );
}

/** Work that fails is the student's to mend, so its problem is a verdict and not an error. */
export function failedVerdict(error: unknown): Verdict {
  if (isCancelled(error)) throw error;
  return wrong(problemOf(error).message);
}

/** With `isMasked` it quotes no value, since nothing tells where those that a lesson states came from. */
export async function checkStep(
  desk: Desk,
  step: LessonStep,
  answer: Answer | undefined,
  isMasked: boolean,
): Promise<Verdict> {
  const { answers, carries, hint } = step.check;
  const verdict = answers
    ? checkTyped(answers, answer)
    : await (
        carries
          ? checkTag(desk, carries.name, carries.tag)
          : checkRows(desk, step, answer, isMasked)
      ).catch(failedVerdict);
  return verdict.isRight ? verdict : { ...verdict, hint };
}
