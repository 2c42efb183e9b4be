import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { attempt, showOverlay } from './overlay-store';

export interface MenuEntry {
  label: string;
  shortcut?: string;
  disabled?: boolean;
  run: () => unknown;
}

export interface Place {
  clientX: number;
  clientY: number;
}

/** Where menus and suggestions go: above every pane, and inside a landmark. */
export const floatingLayer = (): HTMLElement => document.getElementById('floating') as HTMLElement;

/** A context menu. Each list of entries is a group of its own. */
export function showMenu({ clientX, clientY }: Place, ...groups: MenuEntry[][]): void {
  attempt(async () => {
    const chosen = await showOverlay<MenuEntry>((close) => (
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
    ));
    return chosen?.run();
  });
}

/** A small panel beside a point of the window. */
export function showPopover<T>(
  label: string,
  { clientX, clientY }: Place,
  render: (close: (value?: T) => void) => ReactNode,
): Promise<T | undefined> {
  return showOverlay<T>((close) => (
    <Popover.Root open onOpenChange={() => close()}>
      <Popover.Anchor className="anchor" style={{ left: clientX, top: clientY }} />
      <Popover.Portal>
        <Popover.Content className="popover" aria-label={label} align="start" collisionPadding={8}>
          {render(close)}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  ));
}

export function below(element: Element): Place {
  const { left, bottom } = element.getBoundingClientRect();
  return { clientX: left, clientY: bottom + 4 };
}
