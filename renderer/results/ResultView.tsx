import './results.css';
import {
  ChartColumnBig,
  Sigma,
  Table2,
  Maximize2,
  Minimize2,
  Workflow,
  Copy,
  Funnel,
  Save,
  X,
  type LucideIcon,
} from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { ResultSettings } from '../../main/contract/analysis';
import { MASK } from '../../main/contract/mask';
import type { GridFilter, GridSort, ResultHandle } from '../../main/contract/results';
import type { Problem } from '../../operators/core/problem';
import { counted, formatCount } from '../../operators/core/wording';
import { useMasked } from '../catalog/use-masked';
import { call } from '../engine/client';
import { useHandle } from '../engine/use-handle';
import { ExportButton } from '../transfer/ExportButton';
import { Button, IconButton } from '../ui/Button';
import { below, showPopover } from '../ui/menus';
import { onDemand } from '../ui/on-demand';
import { attempt } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';
import { Working } from '../ui/Working';
import { wholeTable } from './cell-range';
import { describeFilter, FilterForm } from './FilterForm';
import { copyCells, storeResult } from './result-actions';

const Grid = onDemand(async () => (await import('./Grid')).Grid);
const Statistics = onDemand(async () => (await import('./Statistics')).Statistics);
const ChartView = onDemand(async () => (await import('../charts/ChartView')).ChartView);
// Whichever panel shows results will soon have some.
requestIdleCallback(() => attempt(Grid.preload));

const VIEWS = [
  { id: 'data', title: 'Data', icon: Table2 },
  { id: 'statistics', title: 'Statistics', icon: Sigma },
  { id: 'chart', title: 'Chart', icon: ChartColumnBig },
];

export interface ExtraView {
  id: string;
  title: string;
  icon: LucideIcon;
  render: () => ReactNode;
}

export interface ResultViewProps {
  /** The chosen view and the chart's set-up. Without them the view keeps its own. */
  settings?: ResultSettings;
  onSettings?: (settings: ResultSettings) => void;
  /** Offered beside the filters, to make them a step of a process. */
  onKeepFilters?: (filters: GridFilter[]) => void;
  /** Views besides data, statistics and chart, such as a plan. */
  extraViews?: ExtraView[];
  handle: ResultHandle;
  /** For a handle that holds only the first rows: asks for one that holds them all. */
  onLoadAll?: () => void;
  /** Shown in the toolbar, after the size. */
  children?: ReactNode;
}

interface Arrangement {
  /** The columns that the sort and the filters refer to. */
  shape: string;
  sort: GridSort[];
  filters: GridFilter[];
}

function sizeOf(whole: ResultHandle, shown: ResultHandle): string {
  const all = counted(whole.rowsInAll ?? whole.rows, 'row');
  if (whole.rowsInAll) return `First ${formatCount(whole.rows)} of ${all}`;
  return shown.rows === whole.rows ? all : `${formatCount(shown.rows)} of ${all}`;
}

/** The one view of a table, whatever made it. */
export function ResultView(props: ResultViewProps): ReactNode {
  const { handle, onLoadAll, onKeepFilters, extraViews = [], children } = props;
  const [ownSettings, setOwnSettings] = useState<ResultSettings>({ view: 'data' });
  const [isLarge, setLarge] = useState(false);
  const settings = props.settings ?? ownSettings;
  const configure = (change: Partial<ResultSettings>): void => {
    setOwnSettings({ ...settings, ...change });
    props.onSettings?.({ ...settings, ...change });
  };
  const views = [...VIEWS, ...extraViews];
  const active = views.some(({ id }) => id === settings.view) ? settings.view : 'data';
  const awaitsRest = (active === 'statistics' || active === 'chart') && !!handle.rowsInAll;
  const loadAll = useEffectEvent(() => onLoadAll?.());
  useEffect(() => {
    if (awaitsRest) loadAll();
  }, [awaitsRest]);

  useEffect(() => {
    if (!isLarge) return undefined;
    const restore = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (key === 'Escape' && !defaultPrevented) setLarge(false);
    };
    window.addEventListener('keydown', restore);
    return () => window.removeEventListener('keydown', restore);
  }, [isLarge]);

  const shape = JSON.stringify(handle.columns);
  const [chosen, setChosen] = useState<Arrangement>();
  const [failure, setFailure] = useState<{ id: string; problem: Problem }>();
  const { sort, filters } = chosen?.shape === shape ? chosen : { sort: [], filters: [] };
  // Sorting or filtering only the first rows would mislead, so both wait for the rest.
  const isArranged = sort.length + filters.length > 0 && !handle.rowsInAll;
  const view = useHandle(
    isArranged ? JSON.stringify([handle.id, sort, filters]) : '',
    async (options) =>
      isArranged ? call('result.view', { id: handle.id, sort, filters }, options) : undefined,
  );
  const shown = (isArranged && view.handle) || handle;
  const { handle: seen, tags, masked, problem: unmasked } = useMasked(shown);
  const problem =
    view.problem ?? unmasked ?? (failure?.id === seen?.id ? failure?.problem : undefined);
  const isSettled = !isArranged || !view.isLoading;

  const arrange = (change: Partial<Arrangement>): void => {
    setChosen({ shape, sort, filters, ...change });
    if (handle.rowsInAll) onLoadAll?.();
  };
  const addFilter = (filter?: GridFilter): void =>
    filter && arrange({ filters: [...filters, filter] });
  const askFilter = async (button: Element): Promise<void> =>
    addFilter(
      await showPopover<GridFilter>('Filter', below(button), (close) => (
        <FilterForm columns={handle.columns} onApply={close} />
      )),
    );

  const filterByBar = (added: GridFilter[]): void => {
    arrange({ filters: [...filters, ...added] });
    configure({ view: 'data' });
  };
  const body = (): ReactNode => {
    if (awaitsRest) return <div className="empty fill">Waiting for all the rows.</div>;
    if (!seen) return null;
    if (active === 'statistics')
      return <Statistics key={seen.id} handle={seen} onFilter={filterByBar} />;
    if (active === 'chart')
      return (
        <ChartView handle={seen} chart={settings.chart} onChart={(chart) => configure({ chart })} />
      );
    if (active !== 'data') return extraViews.find(({ id }) => id === active)?.render();
    return (
      <Grid
        handle={seen}
        tags={tags}
        sort={sort}
        onSort={(keys) => arrange({ sort: keys })}
        onFilter={addFilter}
        onProblem={(found) => setFailure({ id: seen.id, problem: found })}
      />
    );
  };

  return (
    <div className={`result column fill${isLarge ? ' large' : ''}`}>
      <div className="toolbar">
        <div className="views" role="toolbar" aria-label="View">
          {views.map(({ id, title, icon }) => (
            <Button
              key={id}
              look="quiet"
              icon={icon}
              aria-label={title}
              title={title}
              aria-pressed={id === active}
              onClick={() => configure({ view: id })}
            >
              <span className="title">{title}</span>
            </Button>
          ))}
        </div>
        <span className="size">
          {sizeOf(handle, shown)}
          <span className="soft"> · {counted(handle.columns.length, 'column')}</span>
        </span>
        {handle.rowsInAll && (
          <Button look="quiet" onClick={onLoadAll}>
            Load all
          </Button>
        )}
        {filters.map((filter, at) => (
          <button
            type="button"
            key={at}
            className="chip"
            title="Remove this filter"
            onClick={() => arrange({ filters: filters.toSpliced(at, 1) })}
          >
            <span className="clip">
              {describeFilter(
                masked.includes(filter.column) ? { ...filter, value: MASK } : filter,
                handle.columns,
              )}
            </span>
            <X />
          </button>
        ))}
        {onKeepFilters && filters.length > 0 && (
          <IconButton
            icon={Workflow}
            label="Add as a Filter Rows operator"
            onClick={() => onKeepFilters(filters)}
          />
        )}
        {children}
        {!isSettled && (
          <Working
            label="Arranging"
            progress={view.progress}
            onCancel={() => setChosen(undefined)}
          />
        )}
        <span className="row result-tools">
          <Button
            look="quiet"
            icon={Funnel}
            aria-label="Filter"
            title="Filter"
            onClick={({ currentTarget }) => attempt(() => askFilter(currentTarget))}
          >
            <span className="title">Filter</span>
          </Button>
          <IconButton
            icon={Copy}
            label="Copy all rows"
            disabled={!isSettled || !!handle.rowsInAll || shown.rows === 0}
            onClick={() =>
              seen &&
              attempt(() => copyCells(seen, wholeTable(seen.rows, seen.columns.length), true))
            }
          />
          <ExportButton handle={shown} disabled={!isSettled || !!handle.rowsInAll} />
          <IconButton
            icon={Save}
            label="Store as a table"
            disabled={!isSettled || !!handle.rowsInAll}
            onClick={() => attempt(() => storeResult(shown))}
          />
          <IconButton
            icon={isLarge ? Minimize2 : Maximize2}
            label={isLarge ? 'Restore the size' : 'Fill the window'}
            onClick={() => setLarge(!isLarge)}
          />
        </span>
      </div>
      {problem ? <ProblemView problem={problem} /> : body()}
    </div>
  );
}
