import type { EChartsCoreOption } from 'echarts/core';
import type {
  Axis,
  ChartData,
  ChartPoint,
  ChartSettings,
  Mark,
} from '../../main/contract/analysis';

export const LIGHT = {
  surface: '#ffffff',
  ink: '#1a2330',
  soft: '#556173',
  line: '#dfe3e9',
  heat: ['#e3f4f7', '#0b7285'],
  colours: [
    '#0b7285',
    '#e8833a',
    '#7048c8',
    '#4c9f50',
    '#d1497f',
    '#3b82d9',
    '#c9a227',
    '#8d6e63',
    '#5bc0be',
    '#7b8794',
  ],
};
export const DARK = {
  surface: '#1b2027',
  ink: '#e4e9ef',
  soft: '#a0abb9',
  line: '#2d353f',
  heat: ['#1f3840', '#3cc0d6'],
  colours: [
    '#3cc0d6',
    '#ffa463',
    '#b79bff',
    '#69cf7d',
    '#f78fc4',
    '#74b0ff',
    '#e6c84f',
    '#c4a193',
    '#a5e8e0',
    '#a0abb9',
  ],
};
type Look = typeof LIGHT;

const BOX_PARTS = ['minimum', 'lower quartile', 'median', 'upper quartile', 'maximum'];

const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const LETTER_WIDTH = 7;
const LINE_HEIGHT = 13;
/** Below this height, the usual number of grid lines would crowd their labels. */
const LOW_CHART = 260;

/** Every category is named, wrapped or on a slant if need be, for as long as the names have room. */
function labelFit(labels: string[], room: number): object {
  const each = room / labels.length;
  if (each < LINE_HEIGHT) return {};
  const fits = (text: string, lines = 1): boolean => text.length * LETTER_WIDTH <= each * lines;
  const canWrap = labels.every(
    (label) => fits(label, 2) && label.split(' ').every((word) => fits(word)),
  );
  return {
    interval: 0,
    hideOverlap: false,
    ...(canWrap
      ? { width: each, overflow: 'break' }
      : { rotate: each > 2 * LINE_HEIGHT ? 30 : 60 }),
  };
}

/** `room` is the length of a horizontal axis. */
function axisOption({ title, scale }: Axis, marks: Mark[], look: Look, room = 0): object {
  const labels = new Map(marks.map(({ at, label }) => [at, label]));
  const length = Math.max(-1, ...labels.keys()) + 1;
  return {
    type: scale,
    name: title,
    nameLocation: 'middle',
    nameTextStyle: { color: look.soft, fontWeight: 500 },
    axisLabel: {
      color: look.soft,
      hideOverlap: true,
      width: 120,
      overflow: 'truncate',
      ...(scale === 'category' && labelFit([...labels.values()], room)),
      // A month's own label may be hidden for want of room, so each day names its month.
      ...(scale === 'time' && { formatter: { day: '{d} {MMM}' } }),
    },
    axisLine: { lineStyle: { color: look.line } },
    splitLine: { lineStyle: { color: look.line } },
    ...(scale === 'category' && { data: Array.from({ length }, (_, at) => labels.get(at) ?? '') }),
  };
}

interface Hovered {
  seriesIndex: number;
  dataIndex: number;
}

export function tooltipOf(
  data: ChartData,
  series: string,
  { x, y, z, spread }: ChartPoint,
): string {
  const values = spread?.map((value, at) => `${BOX_PARTS[at]}: ${value}`) ?? [
    `${data.y.title}: ${y.label}`,
  ];
  return [
    data.series.length > 1 && series,
    data.x.title && `${data.x.title}: ${x.label}`,
    ...values,
    z && `${data.z}: ${z.label}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function seriesOption(
  { kind, stacked }: ChartSettings,
  points: ChartPoint[],
  diameterOf: (size: number) => number,
  look: Look,
): object {
  const data = points.map(({ x, y, z, spread }) => [
    x.at,
    ...(spread ?? [y.at]),
    ...(z ? [z.at] : []),
  ]);
  const stack = stacked ? 'all' : undefined;
  switch (kind) {
    case 'bar':
      return { type: 'bar', data, stack, barMaxWidth: 48, barGap: '8%' };
    case 'histogram':
      return { type: 'bar', data, barCategoryGap: '4%' };
    case 'line':
      return { type: 'line', data, showSymbol: points.length < 60 };
    case 'area':
      return {
        type: 'line',
        data,
        stack,
        showSymbol: points.length < 60,
        areaStyle: { opacity: 0.3 },
      };
    case 'box':
      return {
        type: 'boxplot',
        data,
        encode: { x: 0, y: [1, 2, 3, 4, 5] },
        itemStyle: { color: look.surface, borderWidth: 1.5 },
      };
    case 'heatmap':
      return { type: 'heatmap', data, itemStyle: { borderColor: look.surface, borderWidth: 1 } };
    case 'scatter': {
      const symbolSize = ([, , size]: number[]): number =>
        size === undefined ? 7 : diameterOf(size);
      // The rim keeps bubbles apart where they overlap.
      const rim = points[0]?.z && { borderColor: look.surface, borderWidth: 0.7 };
      return { type: 'scatter', data, symbolSize, itemStyle: { opacity: 0.7, ...rim } };
    }
    default:
      return {
        type: 'pie',
        radius: ['38%', '70%'],
        data: points.map(({ x, y }) => ({ name: x.label, value: y.at })),
        label: {
          color: look.ink,
          formatter: ({ name, percent }: { name: string; percent: number }) =>
            `${name}  ${percent}%`,
        },
        itemStyle: { borderColor: look.surface, borderWidth: 1 },
      };
  }
}

/** The notes are part of the picture, so that an exported sample still says that it is one. */
export function chartOption(
  chart: ChartSettings,
  data: ChartData,
  look: Look,
  { width, height }: { width: number; height: number },
): EChartsCoreOption {
  const points = data.series.flatMap((series) => series.points);
  const sizes = points.flatMap(({ z }) => z?.at ?? []);
  const [min, max] = sizes.length ? [Math.min(...sizes), Math.max(...sizes)] : [0, 0];
  const hasLegend = data.series.length > 1;
  const isHeat = chart.kind === 'heatmap';
  const isScatter = chart.kind === 'scatter';
  const notes = [...data.notes, ...(isScatter && data.z ? [`Size: ${data.z}.`] : [])].join(' ');
  const textStyle = { color: look.soft, fontSize: 12, fontWeight: 400 };
  const rows = data.y.scale === 'category' ? new Set(points.map(({ y }) => y.at)).size : 1;
  // Bubbles shrink with the room that each category has. Area, not width, stands for the size.
  const widest = Math.min(30, Math.max(14, (1.5 * height) / rows));
  const diameterOf = (size: number): number =>
    Math.max(3, widest * Math.sqrt(Math.abs(size) / (Math.max(max, -min) || 1)));
  const axes = {
    grid: {
      left: 12,
      right: isHeat ? 70 : 20,
      top: hasLegend ? 36 : 16,
      bottom: notes ? 26 : 8,
      outerBoundsMode: 'same',
      outerBoundsContain: 'all',
    },
    xAxis: {
      ...axisOption(
        data.x,
        points.map(({ x }) => x),
        look,
        chart.kind === 'histogram' ? 0 : width - 90,
      ),
      scale: true,
    },
    yAxis: {
      ...axisOption(
        data.y,
        points.map(({ y }) => y),
        look,
      ),
      // Categories read from the top, as the rows do.
      inverse: data.y.scale === 'category',
      splitNumber: height < LOW_CHART ? 2 : 5,
      scale: isScatter || chart.kind === 'box',
    },
  };
  return {
    animation: false,
    useUTC: true,
    backgroundColor: look.surface,
    color: look.colours,
    textStyle: { fontFamily: 'Inter Variable, system-ui, sans-serif' },
    title: { text: notes, left: 8, bottom: 2, textStyle },
    legend: {
      show: hasLegend,
      type: 'scroll',
      top: 6,
      itemWidth: 12,
      itemHeight: 12,
      textStyle,
      pageTextStyle: textStyle,
    },
    tooltip: {
      // Drawn as text, never as HTML.
      renderMode: 'richText',
      confine: true,
      backgroundColor: look.surface,
      textStyle: { ...textStyle, color: look.ink },
      trigger: chart.kind === 'line' || chart.kind === 'area' ? 'axis' : 'item',
      formatter: (hovered: Hovered | Hovered[]) =>
        [hovered]
          .flat()
          .flatMap(({ seriesIndex, dataIndex }) => {
            const series = data.series[seriesIndex];
            const point = series?.points[dataIndex];
            return point ? tooltipOf(data, series.name, point) : [];
          })
          .join('\n'),
    },
    ...(chart.kind !== 'pie' && axes),
    ...(isHeat && {
      visualMap: {
        min,
        max,
        text: [max, min].map((end) => SHORT.format(end)),
        right: 4,
        top: 'middle',
        itemHeight: 100,
        inRange: { color: look.heat },
        textStyle,
      },
    }),
    series: data.series.map(({ name, points: own }) => ({
      name,
      ...seriesOption(chart, own, diameterOf, look),
    })),
  };
}
