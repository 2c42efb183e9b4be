import { useState, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface Props {
  /** The sizes are remembered on this computer under this name. */
  name: string;
  direction: 'horizontal' | 'vertical';
  /** Which pane has a size of its own, and what it is at first. The other takes the rest. */
  sized: 'first' | 'second';
  size: number | string;
  /** Without a second pane, the first has all the room, and keeps its state. */
  children: [ReactNode, ReactNode];
}

const SMALLEST = { horizontal: 190, vertical: 90 };
/** A size in pixels suits a small window. In a large one, the pane starts up to a quarter larger. */
const grown = (size: number): number => size * Math.min(1.25, Math.max(1, innerWidth / 1500));

export function Split({
  name,
  direction,
  sized,
  size,
  children: [first, second],
}: Props): ReactNode {
  const layout = useDefaultLayout({
    id: name,
    panelIds: second ? undefined : [`${name}-first`],
    storage: localStorage,
    onlySaveAfterUserInteractions: true,
  });
  const [firstSize] = useState(typeof size === 'number' ? grown(size) : size);
  const pane = (which: Props['sized'], content: ReactNode): ReactNode => (
    <Panel
      id={`${name}-${which}`}
      className="column"
      minSize={SMALLEST[direction]}
      defaultSize={which === sized ? firstSize : undefined}
      groupResizeBehavior={
        which === sized && typeof size === 'number' ? 'preserve-pixel-size' : undefined
      }
    >
      {content}
    </Panel>
  );
  return (
    <Group
      className="fill"
      orientation={direction}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
    >
      {pane('first', first)}
      {second && <Separator className="splitter" aria-label="Resize the panes" />}
      {second && pane('second', second)}
    </Group>
  );
}
