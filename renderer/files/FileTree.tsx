import './files.css';
import { FileText, Folder, FolderOpen, FolderPlus, Upload } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import type { FileEntry } from '../../main/contract/files';
import { baseName } from '../../operators/core/file-names';
import { byName } from '../../operators/core/name-order';
import { addFiles } from '../canvas/model/actions';
import { call, pathOf } from '../engine/client';
import { useAnswer } from '../engine/use-answer';
import { useWorkspace } from '../engine/workspace-data';
import { openTab, tabId, useLayout } from '../shell/layout';
import { IconButton } from '../ui/Button';
import { draggable } from '../ui/dragging';
import { showMenu } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { Section } from '../ui/Section';
import { formatBytes, makeFolder, makeTable, removeEntry, upload } from './file-actions';

const MOST_SHOWN = 300;

function useEntries(folder: string | undefined): ReactNode[] {
  // Opening a sample, which adds a process or a notebook, also copies its files in.
  const occasion = useWorkspace(({ version, processes, notebooks }) =>
    [version, processes.length, notebooks.length].join(),
  );
  const { value = [] } = useAnswer(`${occasion} ${folder}`, async (options) =>
    folder === undefined ? [] : call('files.list', { path: folder }, options),
  );
  const items = value
    .toSorted((left, right) => byName(left.path, right.path))
    .slice(0, MOST_SHOWN)
    .map((entry) => <Entry key={entry.path} entry={entry} />);
  const rest = (
    <li key="" className="list-item faint">
      {value.length - MOST_SHOWN} more
    </li>
  );
  return value.length > MOST_SHOWN ? [...items, rest] : items;
}

function dropInto(folder: string): (event: DragEvent) => void {
  return (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    attempt(() => upload(folder, Array.from(event.dataTransfer.files, pathOf)));
  };
}

function Entry({ entry }: { entry: FileEntry }): ReactNode {
  const { path, location, isFolder, bytes } = entry;
  const [isOpen, setOpen] = useState(false);
  const children = useEntries(isOpen ? path : undefined);
  const isActive = useLayout(({ active }) => active === tabId({ kind: 'file', name: path }));
  const actions = isFolder
    ? [
        { label: 'Upload Here…', run: () => upload(path) },
        { label: 'New Folder…', run: () => makeFolder(path) },
      ]
    : [
        { label: 'Make a Table…', run: () => makeTable(location) },
        { label: 'Add to Canvas', run: () => addFiles([location]) },
      ];
  return (
    <li>
      <button
        type="button"
        className="list-item"
        aria-current={isActive}
        {...(isFolder
          ? { 'aria-expanded': isOpen, onDrop: dropInto(path) }
          : draggable({ type: 'import', settings: { file: `../files${path}` } }))}
        onClick={() => (isFolder ? setOpen(!isOpen) : openTab({ kind: 'file', name: path }))}
        onContextMenu={(event) =>
          showMenu(event, actions, [{ label: 'Delete…', run: () => removeEntry(entry) }])
        }
      >
        {isFolder ? (
          isOpen ? (
            <FolderOpen className="soft" />
          ) : (
            <Folder className="soft" />
          )
        ) : (
          <FileText className="soft" />
        )}
        <span className="clip fill">{baseName(path)}</span>
        {!isFolder && <span className="faint">{formatBytes(bytes)}</span>}
      </button>
      {isOpen && <ul>{children}</ul>}
    </li>
  );
}

/** The files area. Files dropped on it are copied in. */
export function FileTree(): ReactNode {
  const actions = (
    <>
      <IconButton
        icon={FolderPlus}
        label="New folder"
        onClick={() => attempt(() => makeFolder(''))}
      />
      <IconButton icon={Upload} label="Upload files" onClick={() => attempt(() => upload(''))} />
    </>
  );
  return (
    <div className="files-area" onDrop={dropInto('')}>
      <Section title="Files" empty="Upload or drop files here." action={actions}>
        {useEntries('/')}
      </Section>
    </div>
  );
}
