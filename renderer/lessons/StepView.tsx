import { ArrowRight, CircleCheck, CircleX, Eye, Pencil, Play } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { LessonStep } from '../../main/contract/lesson-format';
import type { LessonState, Verdict } from '../../main/contract/lessons';
import { isCancelled, problemOf } from '../../operators/core/problem';
import { tagStore } from '../catalog/tags';
import { Markdown } from '../notebook/Markdown';
import { Button } from '../ui/Button';
import { Working } from '../ui/Working';
import { check, visit } from './lesson-actions';

/** Where a step that is done leads. */
export interface Onward {
  label: string;
  go: () => void;
}

interface Props {
  id: string;
  state: LessonState;
  step: LessonStep;
  onward: Onward;
}

function VerdictView({ verdict: { isRight, message, hint } }: { verdict: Verdict }): ReactNode {
  return (
    <span className="verdict" data-right={isRight}>
      {isRight ? <CircleCheck aria-label="Right" /> : <CircleX aria-label="Not yet" />}
      <span className="fill selectable">
        {message}
        {hint && <span className="soft">{hint}</span>}
      </span>
    </span>
  );
}

export function StepView({ id, state, step, onward }: Props): ReactNode {
  const { do: action, exercise, check: wanted } = step;
  const [verdict, setVerdict] = useState<Verdict>();
  const [typed, setTyped] = useState('');
  const [isWorking, setWorking] = useState(false);
  const [checking, setChecking] = useState<AbortController>();
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (verdict) outcome.current?.scrollIntoView({ block: 'nearest' });
  }, [verdict]);
  // A check ends when another takes its place, or its step is closed.
  useEffect(() => () => checking?.abort(), [checking]);
  // A verdict may quote values that a tag now masks.
  useEffect(
    () => tagStore.subscribe(() => setVerdict((last) => (last?.isRight ? last : undefined))),
    [],
  );

  const judge = async (work: () => Promise<Verdict | undefined>): Promise<void> => {
    setVerdict(undefined);
    await work().then(setVerdict, (error: unknown) => {
      const { message, hint } = problemOf(error);
      if (!isCancelled(error)) setVerdict({ isRight: false, message, hint });
    });
  };
  const checkNow = (): Promise<Verdict> => {
    const job = new AbortController();
    setChecking(job);
    return check(id, state, step, typed, { signal: job.signal }).finally(() =>
      setChecking((latest) => (latest === job ? undefined : latest)),
    );
  };
  const perform = async (): Promise<Verdict | undefined> => {
    setWorking(true);
    const problem = await visit(id, step, 'perform').finally(() => setWorking(false));
    if (problem) return { isRight: false, message: problem.message, hint: problem.hint };
    return wanted.answers ? undefined : checkNow();
  };
  const open = (): Promise<undefined> => visit(id, step, 'open').then(() => undefined);
  const runs = !exercise && ('script' in action || action.in === 'canvas');
  const isDone = state.done.includes(step.id);

  return (
    <form
      className="lesson-step"
      aria-label={step.title}
      onSubmit={(event) => {
        event.preventDefault();
        void judge(checkNow);
      }}
    >
      <Markdown text={step.text} />
      {'script' in action && !exercise && <pre className="selectable">{action.script}</pre>}
      {wanted.answers && (
        <input
          className="input"
          aria-label="Your answer"
          placeholder="Your answer"
          maxLength={500}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      )}
      <div className="row">
        {exercise && (
          <Button
            icon={Pencil}
            look={isDone ? 'plain' : 'primary'}
            onClick={() => void judge(open)}
          >
            Try it
          </Button>
        )}
        <Button
          icon={runs ? Play : Eye}
          look={exercise || isDone ? 'plain' : 'primary'}
          // Not `disabled`, which would drop the keyboard's place.
          aria-disabled={isWorking}
          onClick={() => !isWorking && void judge(perform)}
        >
          {runs ? 'Run' : 'Show me'}
        </Button>
        <Button type="submit">Check</Button>
      </div>
      <div className="outcome" ref={outcome}>
        {checking && (
          <div className="checking">
            <Working label="Checking" onCancel={() => checking.abort()} />
          </div>
        )}
        <output>{verdict && <VerdictView verdict={verdict} />}</output>
        {isDone && (
          <Button icon={ArrowRight} look="primary" onClick={onward.go}>
            {onward.label}
          </Button>
        )}
      </div>
    </form>
  );
}
