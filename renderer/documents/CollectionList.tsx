import { Braces, FileInput, Plus } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { formatCount } from '../../operators/core/wording';
import { addAfterSelection } from '../canvas/model/actions';
import { IconButton } from '../ui/Button';
import { draggable } from '../ui/dragging';
import { showMenu } from '../ui/menus';
import { attempt } from '../ui/overlay-store';
import { Section } from '../ui/Section';
import { openCollection, refreshCollections, useCollections } from './browser-state';
import {
  createCollection,
  dropCollection,
  exportDocuments,
  importDocuments,
} from './collection-actions';

/** The repository's section for collections. */
export function CollectionList(): ReactNode {
  const { collections } = useCollections();
  useEffect(refreshCollections, []);
  const buttons = (
    <>
      <IconButton
        icon={FileInput}
        label="Import Documents…"
        onClick={() => attempt(importDocuments)}
      />
      <IconButton icon={Plus} label="New Collection…" onClick={() => attempt(createCollection)} />
    </>
  );
  return (
    <Section title="Collections" action={buttons} empty="Import JSON documents.">
      {collections.map(({ name, count }) => {
        const retrieve = { type: 'retrieve-documents', settings: { collection: name } };
        const actions = [
          [
            { label: 'Add to Canvas', run: () => addAfterSelection(retrieve) },
            { label: 'Export…', run: () => exportDocuments(name) },
          ],
          [{ label: 'Delete…', run: () => dropCollection(name) }],
        ];
        return (
          <li key={name}>
            <button
              type="button"
              className="list-item"

              {...draggable(retrieve)}
              onClick={() => openCollection(name)}
              onContextMenu={(event) => showMenu(event, ...actions)}
            >
              <Braces className="soft" />
              <span className="clip fill">{name}</span>
              <span className="faint">{count === undefined ? '' : formatCount(count)}</span>
            </button>
          </li>
        );
      })}
    </Section>
  );
}
