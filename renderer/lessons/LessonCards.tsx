import './lesson-cards.css';
import {
  Activity,
  ArrowLeft,
  AtSign,
  BookOpen,
  CircleAlert,
  Database,
  Film,
  GitFork,
  GraduationCap,
  MessageCircle,
  ShoppingCart,
  Truck,
  Waypoints,
  type LucideIcon,
} from 'lucide-react';
import { createElement, useEffect, useState, type ReactNode } from 'react';
import type { LessonSummary } from '../../main/contract/lessons';
import { counted } from '../../operators/core/wording';
import { call } from '../engine/client';
import { backTo, openWorkspace, useArrival } from '../shell/arrival';
import { Button } from '../ui/Button';
import { attempt } from '../ui/overlay-store';

const ICONS = new Map<string, LucideIcon>([
  ['trucks', Truck],
  ['movies', Film],
  ['tweets', MessageCircle],
  ['retail-documents', ShoppingCart],
  ['retail-graph', Waypoints],
  ['universities', GraduationCap],
  ['emails', AtSign],
  ['sqoop', Database],
  ['workflow', GitFork],
  ['stream', Activity],
]);

function progressOf({ steps, done, problem }: LessonSummary): string | undefined {
  if (problem) return undefined;
  if (done === undefined) return counted(steps, 'step');
  return done === steps ? 'Finished' : `${done} of ${steps} done`;
}

function LessonCard({ summary, isApart }: { summary: LessonSummary; isApart: boolean }): ReactNode {
  const { id, title, description, problem } = summary;
  const [isStarting, setStarting] = useState(false);
  const start = async (): Promise<void> => {
    setStarting(true);
    const { startInOwnWorkspace, startWhereItFits } = await import('./lesson-actions');
    await (isApart ? startInOwnWorkspace : startWhereItFits)(id).finally(() => setStarting(false));
  };
  return (
    <button
      type="button"
      className="lesson-card"
      data-faulty={problem !== undefined}
      onClick={() => attempt(start)}
    >
      <span className="row">
        {createElement(problem ? CircleAlert : (ICONS.get(id) ?? BookOpen))}
        <span className="faint">{isStarting ? 'Starting…' : progressOf(summary)}</span>
      </span>
      <strong>{title}</strong>
      <span className="soft">{problem?.message ?? description}</span>
    </button>
  );
}

/** The welcome screen's list. The lessons' own code loads when one is chosen. */
export function LessonCards(): ReactNode {
  const [lessons, setLessons] = useState<LessonSummary[]>([]);
  const [isApart, setApart] = useState(false);
  const cameFrom = useArrival((arrival) => arrival.cameFrom);
  useEffect(() => {
    const list = (): void => attempt(async () => setLessons(await call('lesson.list', {})));
    list();
    window.addEventListener('focus', list);
    return () => window.removeEventListener('focus', list);
  }, []);
  return (
    <>
      <div className="lesson-choices row">
        <h2 className="heading">Or take a lesson</h2>
        <label className="row soft">
          <input
            type="checkbox"
            checked={isApart}
            onChange={({ target }) => setApart(target.checked)}
          />
          Take the lesson in a workspace of its own
        </label>
        {cameFrom && (
          <Button
            look="quiet"
            icon={ArrowLeft}
            title={cameFrom}
            onClick={() => attempt(() => openWorkspace(cameFrom))}
          >
            {backTo(cameFrom)}
          </Button>
        )}
      </div>
      <div className="lesson-cards">
        {lessons.map((summary) => (
          <LessonCard key={summary.id} summary={summary} isApart={isApart} />
        ))}
      </div>
    </>
  );
}
