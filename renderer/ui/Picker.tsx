import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useId, useState, type ComponentProps, type ReactNode } from 'react';
import type { Column } from '../../operators/core/columns';
import { SearchList, type Choice } from './SearchList';
import { TypeMark } from './TypeMark';

interface Props extends ComponentProps<typeof SearchList> {
  /** Stay open after a choice, for picking several. */
  several?: boolean;
  align?: 'start' | 'end';
  onOpen?: () => void;
  /** The button that opens it. */
  children: ReactNode;
}

export function Picker({
  several,
  align = 'start',
  onOpen,
  children,
  onChoose,
  ...list
}: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const choose = (id: string): void => {
    onChoose(id);
    if (!several) setOpen(false);
  };
  const toggle = (opens: boolean): void => {
    setOpen(opens);
    if (opens) onOpen?.();
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={toggle}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover"
          aria-label={list.label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          <SearchList {...list} onChoose={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface FieldProps extends ComponentProps<'button'> {
  label: string;
  isBlank?: boolean;
  mark?: ReactNode;
}

/** A picker's button that looks like a field, and shows what is chosen. */
export function PickerField({ label, isBlank, mark, children, ...rest }: FieldProps): ReactNode {
  const id = useId();
  return (
    <button {...rest} type="button" className="input row" aria-labelledby={`${id} ${id}-value`}>
      <span id={id} hidden>
        {label}
      </span>
      <span id={`${id}-value`} className="row fill">
        {mark} <span className={isBlank ? 'clip fill faint' : 'clip fill'}>{children}</span>
      </span>
      <ChevronDown className="soft" />
    </button>
  );
}

export const nameChoices = (names: readonly string[]): Choice[] =>
  names.map((name) => ({ id: name, label: name }));

export function columnChoices(columns: readonly Column[]): Choice[] {
  return columns.map(({ name, type }) => ({
    id: name,
    label: name,
    before: <TypeMark type={type} />,
  }));
}
