import { X, type LucideIcon } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { IconButton } from './Button';

export interface Tab {
  id: string;
  title: string;
  icon?: LucideIcon;
  badge?: ReactNode;
}

interface Props {
  label: string;
  tabs: Tab[];
  active: string | undefined;
  onSelect: (id: string) => void;
  onClose?: (id: string) => void;
  /** Controls after the tabs. */
  children?: ReactNode;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const reveal = (element: HTMLElement | null): void =>
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });

export function Tabs({ label, tabs, active, onSelect, onClose, children }: Props): ReactNode {
  const move = (event: KeyboardEvent<HTMLElement>, from: number): void => {
    const ends: Record<string, number> = { Home: 0, End: tabs.length - 1 };
    const to = ends[event.key] ?? from + (STEPS[event.key] ?? Number.NaN);
    const tab = tabs[to];
    if (!tab) return;
    onSelect(tab.id);
    event.currentTarget
      .closest('[role=tablist]')
      ?.querySelectorAll<HTMLElement>('[role=tab]')
      [to]?.focus();
  };
  return (
    <div className="tabs">
      <div role="tablist" aria-label={label}>
        {tabs.map(({ id, title, icon: Icon, badge }, at) => (
          <div className="tab" key={id} ref={id === active ? reveal : undefined}>
            <button
              type="button"
              role="tab"
              className="row"
              aria-selected={id === active}
              tabIndex={id === active || !active ? 0 : -1}
              onClick={() => onSelect(id)}
              onAuxClick={({ button }) => button === 1 && onClose?.(id)}
              onKeyDown={(event) => move(event, at)}
            >
              {Icon && <Icon />}
              <span className="clip" title={title}>
                {title}
              </span>
              {badge}
            </button>
            {onClose && (
              <IconButton
                icon={X}
                label={`Close ${title}`}
                // A tab list may hold only tabs. The keyboard has Ctrl+W.
                aria-hidden
                tabIndex={-1}
                onClick={() => onClose(id)}
              />
            )}
          </div>
        ))}
      </div>
      {children}
    </div>
  );
}
