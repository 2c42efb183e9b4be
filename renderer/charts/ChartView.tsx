import './charts.css';
import { Download } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { ChartData, ChartSettings } from '../../main/contract/analysis';
import type { ResultHandle } from '../../main/contract/results';
import { distinctlyNamed } from '../../operators/core/columns';
import { publishing } from '../catalog/ask-first';
import { call, desktop } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { Button } from '../ui/Button';
import { attempt, toast } from '../ui/overlay-store';
import { ProblemView } from '../ui/ProblemView';
import { useSteering } from '../ui/use-steering';
import { chartOption, DARK, LIGHT, tooltipOf } from './chart-option';
import { ChartForm, KINDS } from './ChartForm';
import { drawOn, pngOf, sizeOf, svgOf } from './drawing';
import { suggestChart } from './suggestion';

interface Drawn {
  chart: ChartSettings;
  data: ChartData;
}

function Plot({ chart, data }: Drawn): ReactNode {
  const host = useRef<HTMLElement>(null);
  const kept = useRef<ReturnType<typeof drawOn>>(undefined);
  // One drawing outlasts its data, so that a chart which follows a stream does not flicker.
  useEffect(() => {
    const made = (kept.current = drawOn(host.current as HTMLElement));
    return () => made.dispose();
  }, []);
  useEffect(() => {
    const element = host.current as HTMLElement;
    const drawing = kept.current as ReturnType<typeof drawOn>;
    const dark = matchMedia('(prefers-color-scheme: dark)');
    const paint = (): void =>
      drawing.setOption(
        chartOption(chart, data, dark.matches ? DARK : LIGHT, sizeOf(drawing)),
        true,
      );
    const watcher = new ResizeObserver(() => {
      drawing.resize();
      paint();
    });
    watcher.observe(element);
    dark.addEventListener('change', paint);
    return () => {
      dark.removeEventListener('change', paint);
      watcher.disconnect();
    };
  }, [chart, data]);
  const label = [
    `${KINDS[chart.kind].title} of ${data.y.title} by ${data.x.title}.`,
    ...data.notes,
  ];
  const [place, setPlace] = useState<{ seriesIndex: number; dataIndex: number }>();
  const series = place && data.series[place.seriesIndex];
  const point = place && series?.points[place.dataIndex];
  /** The arrows do what hovering does: along a series, and from one series to the next. */
  useSteering(host, {
    arrow(x, y) {
      const within = (at: number, { length }: unknown[]): number =>
        Math.max(0, Math.min(at, length - 1));
      const seriesIndex = place ? within(place.seriesIndex + y, data.series) : 0;
      const dataIndex = place
        ? within(place.dataIndex + x, data.series[seriesIndex]?.points ?? [])
        : 0;
      setPlace({ seriesIndex, dataIndex });
      kept.current?.dispatchAction({ type: 'showTip', seriesIndex, dataIndex });
    },
  });
  return (
    <>
      <figure ref={host} className="plot" aria-label={label.join(' ')} />
      <output className="unseen">{series && point && tooltipOf(data, series.name, point)}</output>
    </>
  );
}

async function save(
  { id, columns }: ResultHandle,
  { chart, data }: Drawn,
  format: 'PNG' | 'SVG',
): Promise<void> {
  const drawn = [
    ...chart.keys,
    ...chart.groups,
    ...chart.values.map(({ column }) => column),
    chart.size,
  ];
  const all = await call('tag.ofResult', { id });
  const tags = distinctlyNamed(columns).flatMap(
    ({ name }, at) => (drawn.includes(name) && all[at]) || [],
  );
  const extension = format.toLowerCase();
  const path = await publishing('A chart', tags, () =>
    desktop('desktop.saveBytes', {
      name: `chart.${extension}`,
      filters: [{ name: format, extensions: [extension] }],
      bytes: format === 'PNG' ? pngOf(chart, data) : new TextEncoder().encode(svgOf(chart, data)),
    }),
  );
  if (path) toast(`Saved ${path}.`);
}

interface Props {
  handle: ResultHandle;
  chart?: ChartSettings;
  onChart: (chart: ChartSettings) => void;
}

export function ChartView({ handle, chart: chosen, onChart }: Props): ReactNode {
  const columns = distinctlyNamed(handle.columns);
  const chart = chosen ?? suggestChart(columns);
  const { value, problem, isLoading } = useAnswer<Drawn>(
    JSON.stringify([handle.id, chart]),
    async (options) => ({
      chart,
      data: await call('result.chart', { id: handle.id, chart }, options),
    }),
  );
  return (
    <div className="chart fill">
      <ChartForm columns={columns} chart={chart} onChart={onChart}>
        {(['PNG', 'SVG'] as const).map((format) => (
          <Button
            key={format}
            look="quiet"
            icon={Download}
            aria-label={`Save as ${format}`}
            disabled={!value || isLoading}
            onClick={() => value && attempt(() => save(handle, value, format))}
          >
            {format}
          </Button>
        ))}
      </ChartForm>
      <div className="stage fill" aria-busy={isLoading}>
        {value ? (
          <Plot {...value} />
        ) : (
          <div className="empty">{problem ? <ProblemView problem={problem} /> : 'Drawing…'}</div>
        )}
      </div>
    </div>
  );
}
