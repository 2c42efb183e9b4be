import {
  BarChart,
  BoxplotChart,
  HeatmapChart,
  LineChart,
  PieChart,
  ScatterChart,
} from 'echarts/charts';
import {
  GridComponent,
  LegendComponent,
  TitleComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from 'echarts/components';
import { init, use as register, type EChartsType } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import type { ChartData, ChartSettings } from '../../main/contract/analysis';
import { chartOption, LIGHT } from './chart-option';

register([
  BarChart,
  BoxplotChart,
  HeatmapChart,
  LineChart,
  PieChart,
  ScatterChart,
  GridComponent,
  LegendComponent,
  TitleComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
  CanvasRenderer,
  SVGRenderer,
]);

const EXPORT_SIZE = { width: 960, height: 540 };

export function drawOn(host: HTMLElement): EChartsType {
  const drawing = init(host);
  host.tabIndex = 0;
  host.addEventListener(
    'blur',
    () => drawing.isDisposed() || drawing.dispatchAction({ type: 'hideTip' }),
  );
  return drawing;
}

export const sizeOf = (drawing: EChartsType): { width: number; height: number } => ({
  width: drawing.getWidth(),
  height: drawing.getHeight(),
});

/** Exports are light whatever the window's theme, since they end up on paper and slides. */
function exported<T>(
  drawing: EChartsType,
  chart: ChartSettings,
  data: ChartData,
  take: () => T,
): T {
  try {
    // ECharts would draw a large series over several frames, and the picture has only the first.
    drawing.setOption({ ...chartOption(chart, data, LIGHT, sizeOf(drawing)), progressive: 0 });
    return take();
  } finally {
    drawing.dispose();
  }
}

export function svgOf(chart: ChartSettings, data: ChartData, size = EXPORT_SIZE): string {
  const drawing = init(null, null, { ...size, renderer: 'svg', ssr: true });
  return exported(drawing, chart, data, () => drawing.renderToSVGString());
}

export function pngOf(chart: ChartSettings, data: ChartData): Uint8Array<ArrayBuffer> {
  const drawing = init(document.createElement('div'), null, {
    ...EXPORT_SIZE,
    devicePixelRatio: 2,
  });
  const url = exported(drawing, chart, data, () =>
    drawing.getDataURL({ type: 'png', pixelRatio: 2 }),
  );
  return Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
}
