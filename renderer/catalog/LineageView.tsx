import { Columns3, X, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Lineage, Subject, WriteInfo } from '../../main/contract/catalog';
import { counted, formatCount } from '../../operators/core/wording';
import { call } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { Failure } from '../runs/run-look';
import { Button, IconButton } from '../ui/Button';
import { useWidth } from '../ui/use-width';
import { KindIcon, kindTitle, shortName, show, StaleMark, stepTitle, TagMarks } from './look';
import { HEAD, layOut, ROW, WIDTH, type Card } from './picture-layout';
import { showStep, StepList } from './steps';
import { useCatalogVersion } from './tags';

const [FIRST_LIMIT, LAST_LIMIT] = [40, 320];
/** Fitting stops here and scrolling begins, since smaller names cannot be read. */
const SMALLEST_FIT = 0.78;
const ZOOM_STEP = 1.25;

function DatasetCard({
  card,
  write,
  traced,
}: {
  card: Card;
  write?: WriteInfo;
  traced?: string;
}): ReactNode {
  const { node, x, y, height, columns, hidden } = card;
  const { dataset, distance, isDropped, more } = node;
  return (
    <div
      className={`lineage-card${distance === 0 ? ' subject' : ''}${isDropped ? ' dropped' : ''}`}
      style={{ left: x, top: y, width: WIDTH, height }}
    >
      <div className="head" style={{ height: HEAD - 2 }}>
        <button
          type="button"
          className="row"
          title={dataset.name}
          onClick={() => show({ dataset })}
        >
          <KindIcon entry={node} />
          <strong className="clip name">{shortName(dataset)}</strong>
          <StaleMark entry={node} />
        </button>
        <div className="row faint">
          {write && !isDropped ? (
            <button
              type="button"
              className="clip step"
              title="Read the step"
              onClick={() => showStep(write)}
            >
              {stepTitle(write)}
            </button>
          ) : (
            <span className="clip">{isDropped ? 'Dropped' : kindTitle(node)}</span>
          )}
          <span className="fill" />
          <TagMarks tags={node.tags.slice(0, 2)} />
        </div>
      </div>
      {columns.length > 0 && (
        <ul>
          {columns.map(({ name, tags }) => (
            <li key={name} style={{ height: ROW }}>
              <button
                type="button"
                className="row"
                title={`Trace ${name}`}
                aria-current={name === traced}
                onClick={() => show({ dataset, column: name })}
              >
                <span className="clip fill">{name}</span>
                <TagMarks tags={tags.slice(0, 1)} />
              </button>
            </li>
          ))}
          {hidden > 0 && <li className="faint rest">{counted(hidden, 'more column')}</li>}
        </ul>
      )}
      {more > 0 && (
        <span className="more" title={`${counted(more, 'linked dataset')} not shown`}>
          +{formatCount(more)}
        </span>
      )}
    </div>
  );
}

interface PictureProps {
  lineage: Lineage;
  column?: string;
  withColumns: boolean;
  zoom: number;
}

function Picture({ lineage, column, withColumns, zoom }: PictureProps): ReactNode {
  const { cards, wires, width, height } = useMemo(
    () => layOut(lineage, withColumns),
    [lineage, withColumns],
  );
  const host = useRef<HTMLDivElement>(null);
  const room = useWidth(host) - 12;
  const scale = zoom * Math.max(SMALLEST_FIT, Math.min(1, room / width));
  useEffect(() => {
    host.current?.querySelector('.subject')?.scrollIntoView({ block: 'center', inline: 'center' });
  }, [width, height, scale]);
  const writeOf = (id: number): WriteInfo | undefined =>
    lineage.writes.find((each) => each.id === id);
  const lastWriteTo = (at: number): WriteInfo | undefined =>
    writeOf(Math.max(...lineage.edges.filter(({ to }) => to === at).map(({ write }) => write)));
  return (
    <div ref={host} className="lineage-host fill scroll">
      <figure
        className="lineage-picture"
        aria-label="Lineage"
        style={{ width, height, zoom: scale }}
      >
        <svg width={width} height={height} aria-hidden>
          {wires.map(({ path, isVague }) => (
            <path key={path} d={path} className={isVague ? 'vague' : undefined} />
          ))}
        </svg>
        {cards.map((card, at) => (
          <DatasetCard
            key={at}
            card={card}
            write={lastWriteTo(at)}
            traced={at === 0 ? column : undefined}
          />
        ))}
      </figure>
    </div>
  );
}

export function LineageView({ subject }: { subject: Subject }): ReactNode {
  const { dataset, column } = subject;
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const [isExpanded, setExpanded] = useState(false);
  const [zoom, setZoom] = useState(1);
  const { value: lineage, problem } = useAnswer(`${useCatalogVersion()} ${limit} ${column}`, () =>
    call('catalog.lineage', { dataset, column, limit }),
  );
  if (!lineage) return <Failure problem={problem} />;
  const { nodes, edges, writes, total } = lineage;
  const withColumns = isExpanded || column !== undefined;
  const isVague = edges.some(
    ({ links }) => !links.length || links.some(({ from, to }) => !from || !to),
  );
  return (
    <>
      <div className="toolbar">
        {column ? (
          <button
            type="button"
            className="chip"
            title="Show the whole dataset"
            onClick={() => show({ dataset })}
          >
            <span className="clip">Tracing {column}</span>
            <X />
          </button>
        ) : (
          <Button
            look="quiet"
            icon={Columns3}
            aria-pressed={isExpanded}
            onClick={() => setExpanded(!isExpanded)}
          >
            Columns
          </Button>
        )}
        <span className="soft clip fill">
          {nodes.length < total && `${formatCount(nodes.length)} of `}
          {total > 1 ? counted(total, 'dataset') : 'No recorded write links it to anything else.'}
          {withColumns && isVague && ' · Dashed: only the dataset is known'}
        </span>
        {nodes.length < total && limit < LAST_LIMIT && (
          <Button look="quiet" onClick={() => setLimit(limit * 2)}>
            Show more
          </Button>
        )}
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={zoom < 0.3}
          onClick={() => setZoom(zoom / ZOOM_STEP)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom > 2}
          onClick={() => setZoom(zoom * ZOOM_STEP)}
        />
      </div>
      <Picture lineage={lineage} column={column} withColumns={withColumns} zoom={zoom} />
      {writes.length > 0 && (
        <div className="lineage-steps scroll">
          <StepList label="Steps" writes={writes} />
        </div>
      )}
    </>
  );
}
