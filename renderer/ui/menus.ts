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
    const { menuAt } = await import('./floating');
    const chosen = await showOverlay<MenuEntry>((close) =>
      menuAt({ clientX, clientY }, groups, close),
    );
    return chosen?.run();
  });
}

/** A small panel beside a point of the window. */
export async function showPopover<T>(
  label: string,
  place: Place,
  render: (close: (value?: T) => void) => ReactNode,
): Promise<T | undefined> {
  const { popoverAt } = await import('./floating');
  return showOverlay<T>((close) => popoverAt(place, label, render(close), close));
}

export function below(element: Element): Place {
  const { left, bottom } = element.getBoundingClientRect();
  return { clientX: left, clientY: bottom + 4 };
}
