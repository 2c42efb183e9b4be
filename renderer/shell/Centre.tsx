import { FileText, NotebookText, Table2, Workflow } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { processTitle } from '../canvas/model/documents';
import { notebookTitle } from '../notebook/notebooks';
import { Boundary } from '../ui/Boundary';
import { CommandButton } from '../ui/CommandButton';
import { onDemand } from '../ui/on-demand';
import { attempt } from '../ui/overlay-store';
import { Tabs } from '../ui/Tabs';
import { activeTab, tabId, useLayout } from './layout';
import { closeCentreTab } from './shell-commands';
import { Welcome } from './Welcome';

const KINDS = {
  notebook: {
    icon: NotebookText,
    titleOf: notebookTitle,
    View: onDemand(async () => (await import('../notebook/NotebookView')).NotebookView),
  },
  file: {
    icon: FileText,
    titleOf: (name: string) => name.replace(/^.*\//, ''),
    View: onDemand(async () => (await import('../files/FileView')).FileView),
  },
  process: {
    icon: Workflow,
    titleOf: processTitle,
    View: onDemand(async () => (await import('../canvas/Workbench')).Workbench),
  },
  table: {
    icon: Table2,
    titleOf: (name: string) => name,
    View: onDemand(async () => (await import('../results/TableView')).TableView),
  },
};

export function Centre(): ReactNode {
  const layout = useLayout();
  const { tabs, active } = layout;
  const shown = activeTab(layout);
  return (
    <div className="column fill">
      {tabs.length > 0 && (
        <Tabs
          label="Open processes and tables"
          tabs={tabs.map((tab) => ({
            id: tabId(tab),
            title: KINDS[tab.kind].titleOf(tab.name),
            icon: KINDS[tab.kind].icon,
          }))}
          active={active}
          onSelect={(id) => useLayout.setState({ active: id })}
          onClose={(id) => attempt(() => closeCentreTab(tabs.find((tab) => tabId(tab) === id)))}
        >
          <CommandButton command="new-process" />
        </Tabs>
      )}
      <Boundary key={active}>
        {shown ? createElement(KINDS[shown.kind].View, { name: shown.name }) : <Welcome />}
      </Boundary>
    </div>
  );
}
