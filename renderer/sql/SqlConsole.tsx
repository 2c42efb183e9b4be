import './sql.css';
import { History, Pencil, Play, Plus, Square, SquareTerminal } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { LANGUAGES } from '../../operators/core/languages';
import { takesSql } from '../../operators/core/connection';
import { useConnections, useConnectionNames } from '../connections/connections';
import { askHistory } from '../editor/ask-history';
import { SqlEditor } from '../editor/SqlEditor';
import { call } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { useLayout } from '../shell/layout';
import { useSqliteFiles } from '../sqlite/sqlite-files';
import { SqoopEditor } from '../transfer/SqoopEditor';
import { CommandButton } from '../ui/CommandButton';
import {
  HISTORY_KEYS,
  registerCommands,
  RUN_KEYS,
  STOP_KEYS,
  shortcutOf,
  type Command,
} from '../ui/commands';
import { askName } from '../ui/dialogs';
import { Empty } from '../ui/Empty';
import { attempt } from '../ui/overlay-store';
import { Split } from '../ui/Split';
import { Tabs } from '../ui/Tabs';
import { Working } from '../ui/Working';
import * as consoles from './consoles';
import { ScriptOutput } from './ScriptOutput';

const { useConsoles, useConsoleRuns, useSelection } = consoles;

function current(): consoles.ConsoleTab | undefined {
  const { tabs, active } = useConsoles.getState();
  return tabs.find(({ id }) => id === active);
}

async function chooseFromHistory(): Promise<void> {
  const text = await askHistory(await call('sql.history', {}));
  const tab = current();
  if (text === undefined) return;
  if (tab?.text.trim() === '') consoles.changeConsole(tab.id, { text });
  else consoles.addConsole(text);
}

async function rename(): Promise<void> {
  const tab = current();
  const title = tab && (await askName('Rename the query', tab.title, 'Rename'));
  if (tab && title) consoles.changeConsole(tab.id, { title });
}

const commands: Command[] = [
  { id: 'sql-run', title: 'Run SQL', icon: Play, shortcuts: RUN_KEYS, run: consoles.runConsole },
  {
    id: 'sql-stop',
    title: 'Stop SQL',
    icon: Square,
    shortcuts: STOP_KEYS,
    run: () => useConsoleRuns.getState()[current()?.id ?? '']?.job?.stop.abort(),
  },
  {
    id: 'sql-new',
    title: 'New Query',
    icon: Plus,
    shortcuts: ['CmdOrCtrl+T'],
    run: () => consoles.addConsole(),
  },
  {
    id: 'sql-close',
    title: 'Close Query',
    shortcuts: ['CmdOrCtrl+W'],
    run: () => consoles.closeConsole(current()?.id ?? ''),
  },
  { id: 'sql-rename', title: 'Rename Query…', icon: Pencil, shortcuts: ['F2'], run: rename },
  {
    id: 'sql-history',
    title: 'SQL History…',
    icon: History,
    shortcuts: HISTORY_KEYS,
    run: chooseFromHistory,
  },
];
registerCommands(
  commands.map((command) => ({
    ...command,
    within: '.sql-console',
    whileTyping: true,
    isEnabled: () => useLayout.getState().panel === 'sql',
  })),
);

function Console({ tab: { id, text, dialect } }: { tab: consoles.ConsoleTab }): ReactNode {
  const run = useConsoleRuns((runs) => runs[id]);
  const own = useWorkspace((workspace) => workspace.tables);
  const sqliteFiles = useSqliteFiles();
  const connections = useConnections((state) => state.all).filter(({ kind }) => takesSql(kind));
  const connection = connections.find(({ name }) => consoles.CONNECTION + name === dialect);
  const remote = useConnectionNames(connection?.name, text);
  const tables = remote ?? sqliteFiles.tables[dialect.slice(consoles.SQLITE.length)]?.tables ?? own;
  const usesBackticks = [dialect, connection?.kind].some(
    (each) => each === 'hive' || each === 'mysql',
  );
  const Editor = dialect === 'sqoop' ? SqoopEditor : SqlEditor;
  const hasSelection = useSelection(({ start, end }) => end > start);
  // Once the text has changed, the mark would point at something else.
  const problem =
    run?.text === text && run.report?.problem?.code !== 'cancelled'
      ? run.report?.problem
      : undefined;
  return (
    <Split name="console" direction="vertical" sized="first" size="42%">
      <>
        <div className="toolbar">
          <CommandButton
            command={run?.job ? 'sql-stop' : 'sql-run'}
            look={run?.job ? 'plain' : 'primary'}
          >
            {run?.job ? 'Stop' : hasSelection ? 'Run selection' : 'Run'}
          </CommandButton>
          <select
            className="input dialect"
            aria-label="Dialect"
            value={dialect}
            onChange={({ target }) => consoles.changeConsole(id, { dialect: target.value })}
          >
            {consoles.DIALECTS.map((each) => (
              <option key={each} value={each}>
                {LANGUAGES[each].title}
              </option>
            ))}
            {[...new Set([...sqliteFiles.files.map((file) => consoles.SQLITE + file), dialect])]
              .filter((each) => each.startsWith(consoles.SQLITE))
              .map((each) => (
                <option key={each} value={each}>
                  SQLite: {each.replace(/^.*[\\/:]/, '')}
                </option>
              ))}
            {[...new Set([...connections.map(({ name }) => consoles.CONNECTION + name), dialect])]
              .filter((each) => each.startsWith(consoles.CONNECTION))
              .map((each) => (
                <option key={each} value={each}>
                  Connection: {each.slice(consoles.CONNECTION.length)}
                </option>
              ))}
          </select>
          {run?.job && (
            <span className="after-a-moment">
              <Working label="Running" progress={run.job.progress} />
            </span>
          )}
          <span className="fill" />
          <CommandButton command="sql-history" look="quiet">
            History
          </CommandButton>
          <CommandButton command="sql-rename" />
        </div>
        <Editor
          key={dialect}
          dialect={usesBackticks ? 'hive' : 'sql'}
          isScript
          className="fill"
          label="SQL"
          placeholder={tables[0] ? `SELECT * FROM ${tables[0].name}` : 'SELECT 1 + 1'}
          value={text}
          names={{ tables }}
          problem={problem}
          onChange={(next) => consoles.changeConsole(id, { text: next })}
          onSelect={(span) => useSelection.setState(span)}
        />
      </>
      {run?.report ? (
        <ScriptOutput
          console={id}
          text={run.text}
          report={run.report}
          shown={run.shown}
          onShow={(shown) => consoles.updateConsoleRun(id, { shown })}
        />
      ) : (
        <Empty icon={SquareTerminal} title="Results appear here">
          <kbd>{shortcutOf({ shortcuts: RUN_KEYS })}</kbd> runs the script, or only the part that is
          selected.
          <br />
          <kbd>Tab</kbd> accepts a suggestion.
        </Empty>
      )}
    </Split>
  );
}

export function SqlConsole(): ReactNode {
  const { tabs, active } = useConsoles();
  const tab = tabs.find(({ id }) => id === active);
  useEffect(() => {
    useSelection.setState({ start: 0, end: 0 });
    attempt(consoles.restoreConsoles);
  }, []);
  return (
    <div className="sql-console column">
      <Tabs
        label="Queries"
        tabs={tabs}
        active={active}
        onSelect={consoles.activate}
        onClose={(id) => attempt(() => consoles.closeConsole(id))}
      >
        <CommandButton command="sql-new" />
      </Tabs>
      {tab && <Console key={tab.id} tab={tab} />}
    </div>
  );
}
