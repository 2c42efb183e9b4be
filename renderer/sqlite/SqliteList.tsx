import { Database, Eye, Plus, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { baseName } from '../../operators/core/file-names';
import { identifier } from '../../operators/core/sql';
import { addAfterSelection } from '../canvas/model/actions';
import { desktop } from '../engine/client';
import { querySqliteFile } from '../sql/open-console';
import { IconButton } from '../ui/Button';
import { draggable } from '../ui/dragging';
import { showMenu } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { Section } from '../ui/Section';
import { linkSqliteFile, refreshSqliteFile, useSqliteFiles } from './sqlite-files';

function SqliteItem({ file }: { file: string }): ReactNode {
  const listing = useSqliteFiles(({ tables }) => tables[file]);
  const fold = (): void =>
    useSqliteFiles.setState(({ tables: { [file]: _, ...rest } }) => ({ tables: rest }));
  const actions = [
    [{ label: 'New Query', run: () => querySqliteFile(file) }],
    [
      {
        label: 'Remove from the List',
        run: () =>
          useSqliteFiles.setState(({ files }) => ({
            files: files.filter((each) => each !== file),
          })),
      },
    ],
  ];
  return (
    <li>
      <button
        type="button"
        className="list-item"
        title={file}
        aria-expanded={!!listing}
        onClick={() => (listing ? fold() : void refreshSqliteFile(file))}
        onContextMenu={(event) => showMenu(event, ...actions)}
      >
        <Database className="soft" />
        <span className="clip">{baseName(file)}</span>
      </button>
      <ul>
        {listing?.problem && <li className="faint error">{listing.problem.message}</li>}
        {listing?.tables.map(({ name, isView }) => {
          // A path inside the workspace is recorded from its top, and a process's from its own folder.
          const retrieve = {
            type: 'retrieve-sqlite',
            settings: { file: file === listing.location ? file : `../${file}`, table: name },
          };
          return (
            <li key={name}>
              <button
                type="button"
                className="list-item"
                {...draggable(retrieve)}
                onClick={() =>
                  attempt(() => querySqliteFile(file, `SELECT * FROM ${identifier(name)}`))
                }
                onContextMenu={(event) =>
                  showMenu(event, [
                    { label: 'Add to Canvas', run: () => addAfterSelection(retrieve) },
                  ])
                }
              >
                {isView ? <Eye className="soft" /> : <Table2 className="soft" />}
                <span className="clip">{name}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </li>
  );
}

async function choose(): Promise<void> {
  for (const file of await desktop('desktop.chooseFiles', { kind: 'data' }))
    await linkSqliteFile(file);
}

export function SqliteList(): ReactNode {
  const files = useSqliteFiles((state) => state.files);
  return (
    <div className="sqlite-files">
      <Section
        title="SQLite"
        empty="Open or drop a SQLite file."
        action={
          <IconButton icon={Plus} label="Open a SQLite file" onClick={() => attempt(choose)} />
        }
      >
        {files.map((file) => (
          <SqliteItem key={file} file={file} />
        ))}
      </Section>
    </div>
  );
}
