// Loaded with the first menu: what places these is a large part of the component kit.
import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { floatingLayer, type MenuEntry, type Place } from './menus';

export function menuAt(
  { clientX, clientY }: Place,
  groups: MenuEntry[][],
  close: (chosen?: MenuEntry) => void,
): ReactNode {
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={() => close()}>
      <DropdownMenu.Trigger
        className="anchor"
        aria-label="Actions"
        style={{ left: clientX, top: clientY }}
      />
      <DropdownMenu.Portal container={floatingLayer()}>
        <DropdownMenu.Content className="popover" align="start" collisionPadding={8}>
          {groups.map((entries, at) => (
            <DropdownMenu.Group key={at}>
              {at > 0 && <DropdownMenu.Separator />}
              {entries.map((entry) => (
                <DropdownMenu.Item
                  key={entry.label}
                  className="list-item"
                  disabled={entry.disabled}
                  onSelect={() => close(entry)}
                >
                  <span className="fill">{entry.label}</span>
                  {entry.shortcut && <kbd>{entry.shortcut}</kbd>}
                </DropdownMenu.Item>
              ))}
            </DropdownMenu.Group>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function popoverAt(
  { clientX, clientY }: Place,
  label: string,
  content: ReactNode,
  close: () => void,
): ReactNode {
  return (
    <Popover.Root open onOpenChange={() => close()}>
      <Popover.Anchor className="anchor" style={{ left: clientX, top: clientY }} />
      <Popover.Portal>
        <Popover.Content className="popover" aria-label={label} align="start" collisionPadding={8}>
          {content}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
