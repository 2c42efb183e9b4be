import cytoscape, { type Core, type ElementDefinition, type StylesheetJson } from 'cytoscape';
import type { Picture } from '../../main/contract/graph';
import { PAN_STEP } from '../ui/use-steering';
import type { Appearance } from './appearance';
import type { Scene } from './explorer-state';

/** Above this many relationships they are plain lines, which draw several times faster. */
const MOST_CURVES = 1500;
const SLICE = 1000;
const PADDING = 36;
const CLOSEST_FIT = 1.25;
const NODE_STEP = 16;

/** A canvas cannot read the theme's variables, so an element resolves them. */
function themeColour(element: HTMLElement, name: string): string {
  element.style.color = `var(--${name})`;
  return getComputedStyle(element).color;
}

function stylesheet(element: HTMLElement): StylesheetJson {
  const [ink, soft, surface, accent] = ['ink', 'ink-faint', 'surface', 'accent'].map((name) =>
    themeColour(element, name),
  );
  const text = {
    'font-family': getComputedStyle(element).fontFamily.replaceAll('"', ''),
    'min-zoomed-font-size': 7,
  };
  return [
    {
      selector: 'node',
      style: {
        ...text,
        'background-color': 'data(colour)',
        width: 'data(size)',
        height: 'data(size)',
        label: 'data(caption)',
        color: ink,
        'font-size': 12,
        'text-valign': 'bottom',
        'text-margin-y': 4,
        'text-outline-color': surface,
        'text-outline-width': 2,
      },
    },
    { selector: 'edge', style: { width: 1.3, 'line-color': soft, 'curve-style': 'haystack' } },
    {
      selector: 'edge.curved',
      style: {
        ...text,
        'curve-style': 'bezier',
        'target-arrow-shape': 'triangle',
        'target-arrow-color': soft,
        label: 'data(caption)',
        color: soft,
        'font-size': 10,
        'text-rotation': 'autorotate',
        'text-background-color': surface,
        'text-background-opacity': 1,
        'text-background-padding': '2px',
      },
    },
    {
      selector: 'node.extra',
      style: {
        'background-opacity': 0.45,
        'border-width': 2,
        'border-style': 'dashed',
        'border-color': 'data(colour)',
      },
    },
    { selector: 'edge.extra', style: { 'line-style': 'dashed' } },
    {
      selector: 'node:selected',
      style: { 'border-width': 4, 'border-style': 'solid', 'border-color': accent },
    },
    {
      selector: 'edge:selected',
      style: { width: 3, 'line-color': accent, 'target-arrow-color': accent },
    },
  ];
}

/** The Cytoscape drawing. */
export class Stage {
  readonly core: Core;
  private readonly gone = new AbortController();
  /** The view as `fit` left it. */
  private fitted?: string;

  constructor(private readonly element: HTMLElement) {
    this.core = cytoscape({
      container: element,
      style: stylesheet(element),
      textureOnViewport: true,
      maxZoom: 4,
      minZoom: 0.005,
    });
    const restyle = (): void => void this.core.style(stylesheet(element));
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', restyle, {
      signal: this.gone.signal,
    });
    element.tabIndex = 0;
    // Cytoscape takes the focus from whatever has it, and gives it to nothing.
    this.core.on('tapstart', () => element.focus());
    // The whole pane: were the properties' opening to refit, a node would dodge a double-click.
    const watcher = new ResizeObserver(() => this.fitted === this.view && this.fit());
    watcher.observe(element.parentElement as HTMLElement);
    this.gone.signal.addEventListener('abort', () => watcher.disconnect());
  }

  private get view(): string {
    return JSON.stringify([this.core.zoom(), this.core.pan()]);
  }

  get background(): string {
    return themeColour(this.element, 'surface');
  }

  positions(): Scene['positions'] {
    return Object.fromEntries(this.core.nodes().map((node) => [node.id(), { ...node.position() }]));
  }

  /** Adds what is new a slice at a time, so that the window stays alive. */
  async draw(
    { nodes, relationships }: Picture,
    added: string[],
    appearance: Appearance,
    positions: Scene['positions'],
    signal: AbortSignal,
  ): Promise<void> {
    const { core } = this;
    const extra = new Set(added);
    const classes = (id: string, isImplied = false): string =>
      isImplied || extra.has(id) ? 'extra' : '';
    const curve = relationships.length <= MOST_CURVES ? 'curved' : '';
    const all: ElementDefinition[] = [
      ...nodes.map((node) => ({
        data: { id: node.id, ...appearance.of(node) },
        position: { x: 0, y: 0, ...positions[node.id] },
        classes: classes(node.id, node.implied),
      })),
      ...relationships.map(({ id, start, end, type }) => ({
        data: { id, source: start, target: end, caption: type },
        classes: `${classes(id)} ${start === end ? 'curved' : curve}`,
      })),
    ];
    core.batch(() => {
      for (const { data, position } of all)
        if (position)
          core
            .getElementById(data.id ?? '')
            .data(data)
            .position(position);
    });
    const fresh = all.filter(({ data }) => !core.hasElementWithId(data.id ?? ''));
    for (let at = 0; at < fresh.length && !signal.aborted; at += SLICE) {
      core.add(fresh.slice(at, at + SLICE));
      if (at + SLICE < fresh.length) await new Promise((resolve) => setTimeout(resolve));
    }
  }

  fit(): void {
    this.core.resize().fit(undefined, PADDING);
    if (this.core.zoom() > CLOSEST_FIT) this.core.zoom(CLOSEST_FIT).center();
    this.fitted = this.view;
  }

  /** Moves the selected nodes one step or, with none, the view. */
  nudge(x: number, y: number): void {
    const nodes = this.core.nodes(':selected');
    const step = NODE_STEP / this.core.zoom();
    if (nodes.empty()) this.core.panBy({ x: -x * PAN_STEP, y: -y * PAN_STEP });
    else nodes.shift({ x: x * step, y: y * step });
  }

  zoomBy(factor: number): void {
    const { core } = this;
    const renderedPosition = { x: core.width() / 2, y: core.height() / 2 };
    core.zoom({ level: core.zoom() * factor, renderedPosition });
  }

  destroy(): void {
    this.gone.abort();
    this.core.destroy();
  }
}
