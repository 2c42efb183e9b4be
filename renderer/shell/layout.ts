import { z } from 'zod';
import { create } from 'zustand';
import { remembered } from '../engine/autosave';

const tabSchema = z.object({
  kind: z.enum(['process', 'notebook', 'table', 'file']),
  name: z.string(),
});
const layoutSchema = z.object({
  tabs: z.array(tabSchema),
  active: z.string().optional(),
  /** The side panel that is open, and whether it shares the window with the canvas. */
  panel: z.string().optional(),
  isBeside: z.boolean(),
  /** The lesson that is being taken. While it is shown, it has the repository's place. */
  lesson: z
    .object({ id: z.string(), step: z.string().optional(), isShown: z.boolean() })
    .optional(),
});

/** A tab in the centre: a table by its name, or anything else by its path. */
export type CentreTab = z.output<typeof tabSchema>;

export const useLayout = create<z.output<typeof layoutSchema>>(() => ({
  tabs: [],
  isBeside: false,
}));

export const tabId = ({ kind, name }: CentreTab): string => `${kind}:${name}`;

export function activeTab({ tabs, active } = useLayout.getState()): CentreTab | undefined {
  return tabs.find((tab) => tabId(tab) === active);
}

/** The active tab, unless a panel covers it. */
export function visibleTab(): CentreTab | undefined {
  const { panel, isBeside } = useLayout.getState();
  return panel && !isBeside ? undefined : activeTab();
}

export function showCanvas(): void {
  useLayout.setState(({ isBeside, panel }) => ({ panel: isBeside ? panel : undefined }));
}

export function openTab(tab: CentreTab): void {
  const active = tabId(tab);
  useLayout.setState(({ tabs }) => ({
    active,
    tabs: tabs.some((each) => tabId(each) === active) ? tabs : [...tabs, tab],
  }));
  showCanvas();
}

export function closeTab(id: string): void {
  useLayout.setState(({ tabs, active }) => {
    const at = tabs.findIndex((tab) => tabId(tab) === id);
    const neighbour = tabs[at + 1] ?? tabs[at - 1];
    return {
      tabs: tabs.filter((tab) => tabId(tab) !== id),
      active: active === id ? neighbour && tabId(neighbour) : active,
    };
  });
}

export function replaceTab(old: CentreTab, next: CentreTab): void {
  useLayout.setState(({ tabs, active }) => ({
    tabs: tabs.map((tab) => (tabId(tab) === tabId(old) ? next : tab)),
    active: active === tabId(old) ? tabId(next) : active,
  }));
}

export async function restoreLayout(): Promise<void> {
  useLayout.setState(
    (await remembered('layout', layoutSchema, useLayout, (layout) => layout)) ?? {},
  );
}
