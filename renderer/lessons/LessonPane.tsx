import './lessons.css';
import { Check, RotateCcw, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { LessonState } from '../../main/contract/lessons';
import { Markdown } from '../notebook/Markdown';
import { openDocument } from '../notebook/notebooks';
import { useLayout } from '../shell/layout';
import { Button, IconButton } from '../ui/Button';
import { CommandButton } from '../ui/CommandButton';
import { attempt } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';
import { goToStep, readLesson, resetLesson, startWhereItFits, useLesson } from './lesson-actions';
import { StepView, type Onward } from './StepView';

function Steps({ id, state }: { id: string; state: LessonState }): ReactNode {
  const { lesson, done } = state;
  const current = useLayout((layout) => layout.lesson?.step);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const heading = list.current?.querySelector<HTMLElement>('[aria-expanded=true], .lesson-end');
    heading?.closest('li, .lesson-end')?.scrollIntoView({ block: 'nearest' });
    // Next goes away with its step, and the keyboard goes on from the new one.
    if (document.activeElement === document.body) heading?.focus({ preventScroll: true });
  }, [current]);
  const onward = (at: number): Onward => {
    const isLast = at === lesson.steps.length - 1;
    const next = isLast ? lesson.steps.findIndex((step) => !done.includes(step.id)) : at + 1;
    return {
      label: next < 0 ? 'Finish' : isLast ? `Go to step ${next + 1}` : 'Next',
      go: () => goToStep(id, lesson.steps[next]?.id),
    };
  };
  return (
    <div className="fill scroll" ref={list}>
      <ol className="lesson-steps">
        {lesson.steps.map((step, at) => (
          <li key={step.id} data-done={done.includes(step.id)}>
            <button
              type="button"
              className="list-item"
              aria-expanded={step.id === current}
              onClick={() => goToStep(id, step.id === current ? undefined : step.id)}
            >
              <span className="step-mark">
                {done.includes(step.id) ? <Check aria-label="Done" /> : at + 1}
              </span>
              {step.title}
            </button>
            {step.id === current && (
              <StepView id={id} state={state} step={step} onward={onward(at)} />
            )}
          </li>
        ))}
      </ol>
      {done.length === lesson.steps.length && (
        <div className="lesson-end" tabIndex={-1}>
          <strong>You have finished this lesson.</strong>
          <Markdown text={lesson.ending} />
          {Object.entries(state.documents).map(([name, path]) => (
            <Button key={name} onClick={() => attempt(() => openDocument(path))}>
              <span className="clip">Open {name}</span>
            </Button>
          ))}
          <CommandButton command="welcome">All lessons</CommandButton>
        </div>
      )}
    </div>
  );
}

/** The steps of a lesson, in the repository's place. Showing it runs nothing. */
export function LessonPane({ id }: { id: string }): ReactNode {
  const read = useLesson();
  const { state, problem } = read.id === id ? read : {};
  useEffect(() => {
    // A teacher edits the file in another program, and comes back to see the change.
    const reread = (): void => attempt(() => readLesson(id));
    reread();
    window.addEventListener('focus', reread);
    return () => window.removeEventListener('focus', reread);
  }, [id]);
  return (
    <aside className="lesson column" aria-label="Lesson">
      <header className="toolbar">
        <h2 className="clip fill">{state?.lesson.title ?? id}</h2>
        {state?.isStarted && (
          <>
            <span className="faint">
              {state.done.length} of {state.lesson.steps.length}
            </span>
            <IconButton
              icon={RotateCcw}
              label="Reset the lesson…"
              onClick={() => attempt(() => resetLesson(id, state).finally(() => readLesson(id)))}
            />
          </>
        )}
        <IconButton
          icon={X}
          label="Close the lesson"
          onClick={() => useLayout.setState({ lesson: undefined })}
        />
      </header>
      {state?.isStarted ? (
        <Steps id={id} state={state} />
      ) : (
        <div className="lesson-end">
          {problem && <ProblemView problem={problem} />}
          {state && (
            <Button look="primary" onClick={() => attempt(() => startWhereItFits(id))}>
              Start the lesson
            </Button>
          )}
        </div>
      )}
    </aside>
  );
}
