import { ChevronDown } from 'lucide-react';
import { use, type ComponentProps, type ReactNode } from 'react';
import { shown } from '../../../operators/core/caption';
import { sameName } from '../../../operators/core/columns';
import { dottedName } from '../../../operators/core/connection';
import type { Suggestions } from '../../../operators/core/fields';
import { describeTable, listTables, useConnections } from '../../connections/connections';
import { useCollections, refreshCollections } from '../../documents/browser-state';
import { IconButton } from '../../ui/Button';
import { attempt } from '../../ui/overlay-store';
import { columnChoices, nameChoices, Picker } from '../../ui/Picker';
import { useDocument } from '../document-context';
import { connectionOf } from '../model/nests';
import { FormContext } from './form-scope';

interface Props extends ComponentProps<'input'> {
  suggests: Suggestions;
  value: string;
  onValue: (text: string) => void;
}

type Offer = Omit<ComponentProps<typeof Picker>, 'children' | 'label'>;

const NOUNS = { collections: 'collection', 'remote-tables': 'table', 'remote-columns': 'column' };

function useOffer({ suggests, value, onValue }: Props): Offer {
  const { settings } = use(FormContext);
  const connection = useDocument(({ process }) => connectionOf(process, [{ settings }]));
  const listing = useConnections(({ listings }) => listings.get(connection ?? ''));
  const { collections } = useCollections();
  if (suggests === 'collections')
    return {
      choices: nameChoices(collections.map(({ name }) => name)),
      empty: 'There are no collections yet.',
      onOpen: refreshCollections,
      onChoose: onValue,
    };
  if (!connection) return { choices: [], empty: 'Choose a connection first.', onChoose: onValue };
  const { tables, problem } = listing ?? {};
  const asking = `Asking ${connection}…`;
  if (suggests === 'remote-tables')
    return {
      choices: nameChoices((tables ?? []).map(dottedName)),
      empty: problem?.message ?? (tables ? `${connection} has no tables.` : asking),
      onOpen: () => void listTables(connection),
      onChoose: onValue,
    };
  const isChosen = (table: Parameters<typeof dottedName>[0]): boolean =>
    sameName(dottedName(table), shown(settings.table));
  const table = tables?.find(isChosen);
  const names = value.split(',').flatMap((name) => name.trim() || []);
  const describe = async (): Promise<void> => {
    await listTables(connection);
    const found = useConnections.getState().listings.get(connection)?.tables?.find(isChosen);
    if (found) await describeTable(connection, found);
  };
  const waiting = tables && !table ? 'Choose one of its tables first.' : asking;
  return {
    several: true,
    choices: columnChoices(table?.columns?.filter(({ name }) => !names.includes(name)) ?? []),
    empty: problem?.message ?? (table?.columns ? 'Every column is chosen.' : waiting),
    onOpen: () => attempt(describe),
    onChoose: (name) => onValue([...names, name].join(', ')),
  };
}

/** A name to type, or to pick. A server is asked only once the user opens the list. */
export function SuggestedName(props: Props): ReactNode {
  const { suggests, onValue, ...input } = props;
  return (
    <div className="row">
      <input {...input} className="input" onChange={({ target }) => onValue(target.value)} />
      <Picker label={`Search ${NOUNS[suggests]}s`} align="end" {...useOffer(props)}>
        <IconButton icon={ChevronDown} label={`Choose a ${NOUNS[suggests]}`} />
      </Picker>
    </div>
  );
}
