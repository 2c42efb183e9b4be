import { NotebookText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWorkspace } from '../engine/workspace-data';
import { tabId, useLayout } from '../shell/layout';
import { CommandButton } from '../ui/CommandButton';
import { showMenu, type MenuEntry } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { Section } from '../ui/Section';
import { notebookTitle, openDocument, renameNotebook, trashNotebook } from './notebooks';

const actionsFor = (path: string): MenuEntry[][] => [
  [{ label: 'Rename…', run: () => renameNotebook(path) }],
  [{ label: 'Move to Trash', run: () => trashNotebook(path) }],
];

export function NotebookList(): ReactNode {
  const notebooks = useWorkspace((workspace) => workspace.notebooks);
  const active = useLayout((layout) => layout.active);
  return (
    <Section
      title="Notebooks"
      empty="Mix text, queries and charts."
      action={<CommandButton command="new-notebook" />}
    >
      {notebooks.map((path) => (
        <li key={path}>
          <button
            type="button"
            className="list-item"
            aria-current={active === tabId({ kind: 'notebook', name: path })}
            onClick={() => attempt(() => openDocument(path))}
            onContextMenu={(event) => showMenu(event, ...actionsFor(path))}
          >
            <NotebookText className="soft" />
            <span className="clip">{notebookTitle(path)}</span>
          </button>
        </li>
      ))}
    </Section>
  );
}
