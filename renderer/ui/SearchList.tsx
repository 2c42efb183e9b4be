import { Command } from 'cmdk';
import { useState, type ReactNode } from 'react';

export interface Choice {
  id: string;
  label: string;
  /** Other words that find it. */
  keywords?: readonly string[];
  before?: ReactNode;
  after?: ReactNode;
}

interface Props {
  label: string;
  choices: readonly Choice[];
  /** Makes a further choice from what was typed. */
  fromText?: (text: string) => Choice | undefined;
  /** What to say while there are no choices at all. */
  empty?: string;
  onChoose: (id: string) => void;
}

const MOST_SHOWN = 200;

/** Those that hold every word of the search: by the start of their label first, by keyword last. */
export function search<T extends Pick<Choice, 'label' | 'keywords'>>(
  choices: readonly T[],
  text: string,
): T[] {
  const wanted = text.trim().toLowerCase();
  const holds = (haystack: string): boolean =>
    wanted.split(/\s+/).every((word) => haystack.toLowerCase().includes(word));
  const rank = ({ label, keywords = [] }: T): number =>
    [
      label.toLowerCase() === wanted,
      label.toLowerCase().startsWith(wanted),
      keywords.some((keyword) => keyword.toLowerCase() === wanted),
      holds(label),
      holds([label, ...keywords].join(' ')),
    ].indexOf(true);
  return choices
    .filter((choice) => rank(choice) >= 0)
    .toSorted((left, right) => rank(left) - rank(right));
}

/** A list to pick from by typing, with the arrow keys, or with the mouse. */
export function SearchList({ label, choices, fromText, empty, onChoose }: Props): ReactNode {
  const [text, setText] = useState('');
  const found = search(choices, text);
  const typed =
    text && !found.some((choice) => choice.label === text) ? fromText?.(text) : undefined;
  const choose = (id: string): void => {
    setText('');
    onChoose(id);
  };
  return (
    <Command className="search-list" label={label} shouldFilter={false} vimBindings={false} loop>
      <Command.Input placeholder={label} value={text} onValueChange={setText} />
      <Command.List>
        <Command.Empty>{(choices.length === 0 && empty) || 'Nothing matches.'}</Command.Empty>
        {[...found.slice(0, MOST_SHOWN), ...(typed ? [typed] : [])].map((choice) => (
          <Command.Item
            key={choice.id}
            className="list-item"
            value={JSON.stringify(choice.id)}
            onSelect={() => choose(choice.id)}
          >
            {choice.before}
            <span className="clip fill">{choice.label}</span>
            {choice.after}
          </Command.Item>
        ))}
        {found.length > MOST_SHOWN && (
          <p className="list-item faint">
            {found.length - MOST_SHOWN} more: type to narrow the list.
          </p>
        )}
      </Command.List>
    </Command>
  );
}
