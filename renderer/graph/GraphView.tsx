import { Bookmark, Maximize, Spline } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { counted, formatCount, quoted } from '../../operators/core/wording';
import { Button, IconButton } from '../ui/Button';
import { askChoice, askName } from '../ui/dialogs';
import { attempt, toast } from '../ui/overlay-store';
import type { Choice } from '../ui/SearchList';
import { useSteering } from '../ui/use-steering';
import { freeName } from '../../operators/core/columns';
import { appearanceOf, BY_DEGREE, BY_LABEL, captionOf } from './appearance';
import { ElementInspector } from './ElementInspector';
import { extendDrawing, useExplorer, useScenes, type Drawing, type Look } from './explorer-state';
import { exportPicture } from './export-picture';
import { layOut } from './layouts';
import { betweenQuery, pathQuery, QUERIES } from './queries';
import { Stage } from './stage';

const LONGEST_LEGEND = 8;
const MOST_CONNECTED = 1000;

function sizeOf({ picture: { nodes, relationships, omitted }, added }: Drawing): string {
  const part = (drawn: number, more: number, noun: string): string =>
    (more > 0 ? `${formatCount(drawn)} of ` : '') + counted(drawn + more, noun);
  const extra = added.length + nodes.filter(({ implied }) => implied).length;
  const sizes = `${part(nodes.length, omitted.nodes, 'node')}, ${part(relationships.length, omitted.relationships, 'relationship')}`;
  return extra > 0 ? `${sizes} (${formatCount(extra)} dashed: not in the result)` : sizes;
}

function LookChoice({
  name,
  label,
  options,
}: {
  name: keyof Look;
  label: string;
  options: string[][];
}): ReactNode {
  const look = useExplorer((explorer) => explorer.look);
  return (
    <select
      className="input"
      aria-label={label}
      title={label}
      value={look[name]}
      onChange={({ target }) => useExplorer.setState({ look: { ...look, [name]: target.value } })}
    >
      {options.map(([value, title = value]) => (
        <option key={value} value={value}>
          {label}: {title}
        </option>
      ))}
    </select>
  );
}

/** Draws one drawing: give it the drawing's `key`. */
export function GraphView({ drawing }: { drawing: Drawing }): ReactNode {
  const { picture, added, language } = drawing;
  const look = useExplorer((explorer) => explorer.look);
  const host = useRef<HTMLDivElement>(null);
  const stage = useRef<Stage>(undefined);
  const laidOutAs = useRef(look.layout);
  const [drawn, setDrawn] = useState<unknown>();
  const [selected, setSelected] = useState<string>();
  const appearance = useMemo(() => appearanceOf(picture, look), [picture, look]);
  const keys = useMemo(
    () =>
      [...new Set(picture.nodes.flatMap(({ properties }) => properties.map(({ key }) => key)))].map(
        (key) => [key],
      ),
    [picture],
  );
  const isStored = (id: string): boolean => !/^(schema |link |_:)/.test(id);

  const expand = (id: string): void =>
    attempt(async () => {
      const more = isStored(id) ? await extendDrawing(QUERIES[language].expand(id)) : undefined;
      if (!more) toast('There is nothing more to show for this node.');
      else if (more.omitted.relationships > 0)
        toast(
          `Showing ${formatCount(more.relationships.length)} of its ${counted(more.relationships.length + more.omitted.relationships, 'relationship')}.`,
        );
    });
  const onDoubleTap = useEffectEvent(expand);

  useEffect(() => {
    const made = (stage.current = new Stage(host.current as HTMLElement));
    made.core.on('tap', ({ target }) =>
      setSelected(target === made.core ? undefined : target.id()),
    );
    made.core.on('dbltap', 'node', ({ target }) => onDoubleTap(target.id()));
    return () => made.destroy();
  }, []);

  useEffect(() => {
    const stop = new AbortController();
    const current = stage.current as Stage;
    const fixed =
      laidOutAs.current === look.layout ? { ...drawing.positions, ...current.positions() } : {};
    attempt(async () => {
      const positions = await layOut(picture, look.layout, fixed, stop.signal);
      if (stop.signal.aborted) return;
      const isFirst = current.core.nodes().empty();
      await current.draw(picture, added, appearance, positions, stop.signal);
      if (stop.signal.aborted) return;
      if (isFirst || positions !== fixed) current.fit();
      laidOutAs.current = look.layout;
      setDrawn(appearance);
    });
    return () => stop.abort();
  }, [picture, added, appearance, look.layout, drawing.positions]);

  const nodeChoices = (except?: string): Choice[] =>
    picture.nodes
      .filter(({ id }) => id !== except)
      .map((node) => ({
        id: node.id,
        label: captionOf(node, look.caption),
        after: <span className="faint">{node.labels.join(', ')}</span>,
      }));
  const highlight = (chosen: string[]): void => {
    stage.current?.core.elements().unselect();
    for (const id of chosen) stage.current?.core.getElementById(id).select();
  };
  const selectElement = async (): Promise<void> => {
    const nodes = nodeChoices();
    const captions = new Map(nodes.map(({ id, label }) => [id, label]));
    const id = await askChoice('Select a node or a relationship', [
      ...nodes,
      ...picture.relationships.map((each) => ({
        id: each.id,
        label: `${each.type}: ${captions.get(each.start)} → ${captions.get(each.end)}`,
      })),
    ]);
    if (id === undefined) return;
    setSelected(id);
    highlight([id]);
    stage.current?.core.center(stage.current.core.getElementById(id));
    host.current?.focus();
  };
  const findPath = async (from: string): Promise<void> => {
    const to = await askChoice('Find the shortest path to', nodeChoices(from));
    if (to === undefined) return;
    const path = await extendDrawing(pathQuery(from, to));
    highlight([...(path?.nodes ?? []), ...(path?.relationships ?? [])].map(({ id }) => id));
    stage.current?.fit();
    toast(
      path
        ? `The shortest path has ${counted(path.relationships.length, 'relationship')}.`
        : 'No path joins these two.',
    );
  };
  const ids = picture.nodes.map(({ id }) => id);
  const canConnect = language === 'cypher' && ids.length <= MOST_CONNECTED && ids.every(isStored);
  const connect = async (): Promise<void> => {
    const more = await extendDrawing(betweenQuery(ids));
    if (!more) toast('No relationship joins these nodes.');
    else if (more.omitted.relationships > 0)
      toast(`Left out ${counted(more.omitted.relationships, 'relationship')}.`);
  };
  const saveScene = async (): Promise<void> => {
    const wanted = await askName('Save the scene', 'Scene', 'Save');
    if (!wanted) return;
    const name = freeName(wanted, Object.keys(useScenes.getState()), ' ');
    useScenes.setState({
      [name]: { language, picture, look, positions: stage.current?.positions() ?? {} },
    });
    toast(`Saved the scene ${quoted(name)}.`);
  };

  const node = picture.nodes.find(({ id }) => id === selected);
  const element = node ?? picture.relationships.find(({ id }) => id === selected);
  const isEditable = language === 'cypher' && element !== undefined && isStored(element.id);
  const deselect = (): void => {
    setSelected(undefined);
    highlight([]);
    host.current?.focus();
  };
  useSteering(host, {
    arrow: (x, y) => stage.current?.nudge(x, y),
    zoom: (factor) => stage.current?.zoomBy(factor),
    keys: {
      0: () => stage.current?.fit(),
      ...(element && { Escape: deselect }),
      ...(node && { Enter: () => expand(node.id) }),
    },
  });
  return (
    <div className="column fill">
      <div className="toolbar graph-toolbar">
        <LookChoice name="layout" label="Layout" options={[['force'], ['tree'], ['circle']]} />
        <LookChoice name="colour" label="Colour" options={[['', 'label'], ...keys]} />
        <LookChoice
          name="size"
          label="Size"
          options={[['', 'equal'], [BY_DEGREE, 'links'], ...keys]}
        />
        <LookChoice
          name="caption"
          label="Caption"
          options={[['', 'auto'], [BY_LABEL, 'label'], ...keys]}
        />
        <span className="row graph-tools">
          <Button look="quiet" onClick={() => attempt(selectElement)}>
            Select…
          </Button>
          {canConnect && (
            <IconButton
              icon={Spline}
              label="Connect these nodes"
              onClick={() => attempt(connect)}
            />
          )}
          <IconButton icon={Maximize} label="Fit the graph" onClick={() => stage.current?.fit()} />
          <IconButton icon={Bookmark} label="Save the scene" onClick={() => attempt(saveScene)} />
          {(['png', 'svg'] as const).map((format) => (
            <Button
              key={format}
              look="quiet"
              onClick={() => attempt(() => stage.current && exportPicture(stage.current, format))}
            >
              {format.toUpperCase()}
            </Button>
          ))}
        </span>
      </div>
      <div className="graph-area fill">
        {/* Finding this id, Cytoscape adds no style tag, which the page's policy would refuse. */}
        <span id="__________cytoscape_stylesheet" hidden />
        <div
          ref={host}
          className="graph-stage"
          role="application"
          aria-label="Drawing"
          aria-busy={drawn !== appearance}
        />
        {element && (
          <ElementInspector
            key={element.id}
            element={element}
            isEditable={isEditable}
            onExpand={node && isStored(node.id) ? () => expand(node.id) : undefined}
            onFindPath={node && isEditable ? () => attempt(() => findPath(node.id)) : undefined}
            onClose={deselect}
          />
        )}
      </div>
      <div className="graph-status row soft">
        <output>{drawn === appearance ? sizeOf(drawing) : 'Laying out…'}</output>
        <span className="fill" />
        {appearance.legend.slice(0, LONGEST_LEGEND).map(([value, colour]) => (
          <span key={value} className="row clip">
            <i style={{ background: colour }} />
            {value}
          </span>
        ))}
        {appearance.legend.length > LONGEST_LEGEND && (
          <span>and {appearance.legend.length - LONGEST_LEGEND} more</span>
        )}
      </div>
    </div>
  );
}
