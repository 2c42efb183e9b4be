import '@xyflow/react/base.css';
import './flow.css';
import {
  Background,
  MiniMap,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Connection,
  type Edge,
  type EdgeChange,
  type NodeChange,
} from '@xyflow/react';
import { Map as MapIcon, MousePointerClick, Scan, ZoomIn, ZoomOut } from 'lucide-react';
import { useMemo, useRef, useState, type MouseEvent, type ReactNode } from 'react';
import { catalogue } from '../../../operators/catalogue';
import { portKey } from '../../../operators/core/ports';
import type { Point, Wire } from '../../../operators/core/process';
import { edgePorts, portsOf, refusalOf } from '../../../operators/core/wiring';
import { WireRates } from '../../streams/WireRates';
import { IconButton } from '../../ui/Button';
import { menuEntries } from '../../ui/commands';
import { Empty } from '../../ui/Empty';
import { takeLostFocus } from '../../ui/focus';
import { showMenu, type Place } from '../../ui/menus';
import { attempt } from '../../ui/overlay-store';
import { PAN_STEP, useSteering } from '../../ui/use-steering';
import { useDocument } from '../document-context';
import { enter, previewPort, select, stage, tryConnect } from '../model/actions';
import { activeDocument, setView } from '../model/documents';
import { canvasAt, nestsAlong, wireId } from '../model/edits';
import { GRID } from '../model/geometry';
import { contentNodes, edgeNodes, pinned, wireEdges, type FlowNode } from './flow-items';
import {
  centredOn,
  chooseOperatorAt,
  commitMoves,
  dropLooseWire,
  dropOnCanvas,
  isLoose,
  wireUnder,
} from './gestures';
import { NODE_TYPES } from './nodes';
import { OrderWire } from './OrderWire';
import { useStage, ZOOM } from './use-stage';

const SNAP: [number, number] = [GRID, GRID];
const EDGE_TYPES = { order: OrderWire };
const NO_MOVES: ReadonlyMap<string, Point> = new Map();
/** With more operators than this, the minimap shows without being asked for. */
const CROWDED = 14;

function wireOf({ source, sourceHandle, target, targetHandle }: Connection | Edge): Wire {
  return { from: portKey(source, sourceHandle ?? ''), to: portKey(target, targetHandle ?? '') };
}

function applySelection(changes: Iterable<NodeChange | EdgeChange>): void {
  const before = activeDocument()?.view.selection ?? [];
  const selection = new Set(before);
  for (const change of changes)
    if (change.type === 'select') selection[change.selected ? 'add' : 'delete'](change.id);
  if (String([...selection]) !== String(before)) select([...selection]);
}

function showActions(event: MouseEvent, id?: string): void {
  if (id && !activeDocument()?.view.selection.includes(id)) select([id]);
  showMenu(
    event,
    menuEntries('run-to-here', 'wire-to-result', 'preview-port', 'operator-sql'),
    menuEntries('breakpoint', 'disable', 'wrap'),
    menuEntries('copy', 'duplicate', 'delete'),
  );
}

function Flow(): ReactNode {
  const { path, process, view } = useDocument((document) => document);
  const { trail, selection, viewports } = view;
  const flow = useReactFlow();
  const host = useRef<HTMLDivElement>(null);
  const canvas = canvasAt(process, trail);
  const nest = nestsAlong(process, trail).at(-1);
  const saveViewport = (next: (typeof viewports)[string]): void =>
    setView({ viewports: { ...viewports, [nest?.id ?? '']: next } }, path);
  const { viewport, setViewport, size } = useStage(
    host,
    viewports[nest?.id ?? ''],
    !!nest,
    saveViewport,
  );
  const [moves, setMoves] = useState(NO_MOVES);
  const [target, setTarget] = useState<string>();
  const [wantsMap, setWantsMap] = useState<boolean>();
  const showsMap = wantsMap ?? canvas.operators.length > CROWDED;

  const content = useMemo(() => contentNodes(canvas), [canvas]);
  const outer = nest && canvasAt(process, trail.slice(0, trail.indexOf(nest.id)));
  const sides = useMemo(
    () =>
      edgeNodes(
        canvas,
        edgePorts(canvas, nest && outer && portsOf(nest, outer, catalogue)),
        nest?.id,
      ),
    [canvas, nest, outer],
  );
  const placed = useMemo(
    () =>
      content.map((node) =>
        selection.includes(node.id)
          ? { ...node, selected: true, position: moves.get(node.id) ?? node.position }
          : node,
      ),
    [content, selection, moves],
  );
  const nodes = useMemo(
    () =>
      viewport
        ? [...placed, ...sides.map((side) => ({ ...side, position: pinned(side, viewport, size) }))]
        : [],
    [placed, sides, viewport, size],
  );
  const edges = useMemo(
    () => wireEdges(canvas, target ? [target] : selection),
    [canvas, selection, target],
  );

  useSteering(host, {
    arrow(across, down) {
      const { x, y, zoom } = flow.getViewport();
      void flow.setViewport({ x: x - across * PAN_STEP, y: y - down * PAN_STEP, zoom });
    },
    zoom: (factor) => void flow.zoomTo(flow.getZoom() * factor),
    keys: { 0: () => stage.reveal() },
  });

  const pointAt = ({ clientX, clientY }: Place): Point =>
    flow.screenToFlowPosition({ x: clientX, y: clientY });
  const aimAt = (place: Place | undefined): void => {
    const wire = place && wireUnder(place);
    setTarget(wire && wireId(wire));
  };
  const changeNodes = (changes: Iterable<NodeChange>): void => {
    applySelection(changes);
    const moved = [...changes].flatMap((change) =>
      change.type === 'position' && change.position ? [change] : [],
    );
    if (moved.length === 0) return;
    const places = new Map(moved.map(({ id, position }) => [id, position as Point]));
    if (moved.some(({ dragging }) => dragging)) return setMoves(places);
    // Arrow keys move without dragging, and a run of them makes one undo step.
    commitMoves(
      places,
      canvas.wires.find((wire) => wireId(wire) === target),
      moves.size ? undefined : 'nudge',
    );
    setMoves(NO_MOVES);
    setTarget(undefined);
  };

  return (
    <div ref={host} className="canvas fill">
      {viewport && (
        <ReactFlow<FlowNode>
          aria-label="Canvas"
          tabIndex={0}
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          viewport={viewport}
          onViewportChange={setViewport}
          onMoveEnd={(_, next) => saveViewport(next)}
          minZoom={ZOOM.min}
          maxZoom={ZOOM.max}
          zIndexMode="manual"
          snapToGrid
          snapGrid={SNAP}
          panOnScroll
          panOnScrollSpeed={1}
          multiSelectionKeyCode={['Shift', 'Control', 'Meta']}
          deleteKeyCode={null}
          zoomOnDoubleClick={false}
          connectOnClick={false}
          autoPanOnConnect={false}
          connectionDragThreshold={4}
          proOptions={{ hideAttribution: true }}
          onInit={() => takeLostFocus(host.current?.querySelector('.react-flow'))}
          isValidConnection={(connection) => !refusalOf(wireOf(connection), canvas, catalogue)}
          onConnect={(connection) => tryConnect(wireOf(connection))}
          onConnectEnd={(event, state) =>
            'clientX' in event &&
            attempt(() =>
              dropLooseWire(
                state,
                event,
                pointAt(event),
                host.current?.getBoundingClientRect() as DOMRect,
              ),
            )
          }
          onNodesChange={changeNodes}
          onEdgesChange={applySelection}
          onNodeDrag={(event, node, dragged) =>
            aimAt(
              'clientX' in event && dragged.length === 1 && isLoose(node.id) ? event : undefined,
            )
          }
          onNodeClick={(event, { id, type }) =>
            type === 'operator' &&
            !event.shiftKey &&
            !event.ctrlKey &&
            !event.metaKey &&
            select([id])
          }
          onNodeDoubleClick={(_, node) =>
            node.type === 'operator' && node.data.operator.inner && enter([...trail, node.id])
          }
          onEdgeClick={(_, edge) =>
            !edge.source.startsWith('@') && previewPort({ side: 'outputs', key: wireOf(edge).from })
          }
          onNodeContextMenu={(event, node) => node.type !== 'edge' && showActions(event, node.id)}
          onSelectionContextMenu={(event) => showActions(event)}
          onEdgeContextMenu={(event, edge) => {
            select([edge.id]);
            const insert = (): Promise<void> =>
              chooseOperatorAt(event, centredOn(pointAt(event)), wireOf(edge));
            showMenu(event, [{ label: 'Insert Operator…', run: insert }, ...menuEntries('delete')]);
          }}
          onPaneContextMenu={(event) => {
            const add = (): Promise<void> => chooseOperatorAt(event, centredOn(pointAt(event)));
            showMenu(
              event,
              [
                { label: 'Add Operator…', run: add },
                ...menuEntries('add-files', 'add-note', 'paste'),
              ],
              menuEntries('tidy'),
            );
          }}
          onDoubleClick={(event) =>
            (event.target as Element).matches('.react-flow__pane') &&
            attempt(() => chooseOperatorAt(event, centredOn(pointAt(event))))
          }
          onDragOver={(event) => {
            event.preventDefault();
            aimAt(event.dataTransfer.types.includes('Files') ? undefined : event);
          }}
          onDragLeave={() => aimAt(undefined)}
          onDrop={(event) => {
            event.preventDefault();
            event.currentTarget.focus();
            aimAt(undefined);
            attempt(() => dropOnCanvas(event.dataTransfer, event, pointAt(event)));
          }}
        >
          <Background gap={GRID * 2} size={1.2} />
          {showsMap && (
            <MiniMap
              pannable
              zoomable
              position="bottom-right"
              nodeClassName={({ type }) => `map-${type}`}
              style={{ width: 150, height: 92 }}
            />
          )}
          <Panel position="bottom-left" className="zoom-tools">
            <IconButton icon={ZoomOut} label="Zoom out" onClick={() => void flow.zoomOut()} />
            <IconButton icon={ZoomIn} label="Zoom in" onClick={() => void flow.zoomIn()} />
            <IconButton icon={Scan} label="Show everything" onClick={() => stage.reveal()} />
            <IconButton
              icon={MapIcon}
              label="Minimap"
              aria-pressed={showsMap}
              onClick={() => setWantsMap(!showsMap)}
            />
          </Panel>
          <WireRates canvas={canvas} />
        </ReactFlow>
      )}
      {content.length === 0 && (
        <Empty
          icon={MousePointerClick}
          title={nest ? 'This Nest is empty' : 'This process is empty'}
        >
          {nest ? 'Drag a wire from the left edge' : 'Drop a file here'}, or drag an operator from
          the list. Wire the last one to the right edge.
        </Empty>
      )}
    </div>
  );
}

export function FlowCanvas(): ReactNode {
  const nest = useDocument(({ process, view }) => nestsAlong(process, view.trail).at(-1)?.id);
  return (
    <ReactFlowProvider key={nest}>
      <Flow />
    </ReactFlowProvider>
  );
}
