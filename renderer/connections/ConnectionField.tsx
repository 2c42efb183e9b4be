import type { ReactNode } from 'react';
import { takesSql, type ConnectionKind } from '../../operators/core/connection';
import { attempt } from '../ui/overlay-store';
import { nameChoices, Picker, PickerField } from '../ui/Picker';
import { editConnection, useConnections } from './connections';

interface Props {
  label: string;
  /** Every kind that takes SQL, when absent. */
  kinds?: readonly ConnectionKind[];
  /** Offers "no connection" too, under the name in `placeholder`. */
  optional?: boolean;
  placeholder?: string;
  value: string;
  faulty?: boolean;
  onValue: (name: string) => void;
}

/** No connection's name is blank. */
const [NONE, NEW] = [' ', '  '];

export function ConnectionField(props: Props): ReactNode {
  const { label, kinds, optional, placeholder = 'None', value, faulty, onValue } = props;
  const all = useConnections((state) => state.all);
  const offered = all.filter(({ kind }) => kinds?.includes(kind) ?? takesSql(kind));
  const choose = async (id: string): Promise<void> => {
    const name = id === NEW ? await editConnection() : id.trim();
    if (name !== undefined) onValue(name);
  };
  return (
    <Picker
      label="Search connections"
      choices={[
        ...(optional ? [{ id: NONE, label: placeholder }] : []),
        ...nameChoices(offered.map(({ name }) => name)),
        { id: NEW, label: 'New Connection…' },
      ]}
      fromText={(text) => ({ id: text, label: `Use “${text}”` })}
      onChoose={(name) => attempt(() => choose(name))}
    >
      <PickerField label={label} isBlank={!value && !optional} data-faulty={faulty}>
        {value || (optional ? placeholder : 'Choose a connection')}
      </PickerField>
    </Picker>
  );
}
