import { Dialog as Kit } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from './Button';
import { showOverlay } from './overlay-store';
import { SearchList, type Choice } from './SearchList';

interface Props {
  title: string;
  size?: 'narrow' | 'wide' | 'bare';
  /** Closing it stops work, which a stray click beside it must not do. */
  isBusy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, size = 'narrow', isBusy, onClose, children }: Props): ReactNode {
  return (
    <Kit.Root open onOpenChange={() => onClose()}>
      <Kit.Portal>
        <Kit.Overlay className="backdrop" />
        <Kit.Content
          className={`dialog ${size}`}
          aria-describedby={undefined}
          onInteractOutside={(event) => isBusy && event.preventDefault()}
        >
          <Kit.Title hidden={size === 'bare'}>{title}</Kit.Title>
          {children}
        </Kit.Content>
      </Kit.Portal>
    </Kit.Root>
  );
}

/** Asks before something that cannot be undone. */
export async function confirm(title: string, detail: string, action: string): Promise<boolean> {
  const answer = await showOverlay<boolean>((close) => (
    <Dialog key={title} title={title} onClose={close}>
      <p className="soft">{detail}</p>
      <div className="row actions">
        <Button onClick={() => close()}>Cancel</Button>
        <Button look="danger" onClick={() => close(true)}>
          {action}
        </Button>
      </div>
    </Dialog>
  ));
  return answer ?? false;
}

export function askName(
  title: string,
  initial: string,
  action: string,
): Promise<string | undefined> {
  return showOverlay<string>((close) => (
    <Dialog key={title} title={title} onClose={close}>
      <form action={(form) => close((form.get('name') as string).trim() || undefined)}>
        <input
          className="input"
          name="name"
          aria-label="Name"
          placeholder="Name"
          defaultValue={initial}
          required
        />
        <div className="row actions">
          <Button onClick={() => close()}>Cancel</Button>
          <Button look="primary" type="submit">
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  ));
}

export function askChoice(label: string, choices: readonly Choice[]): Promise<string | undefined> {
  return showOverlay<string>((close) => (
    <Dialog key={label} title={label} size="bare" onClose={close}>
      <SearchList label={label} choices={choices} onChoose={close} />
    </Dialog>
  ));
}

/** Shows something long, to read or to copy. */
export function showSheet(title: string, content: ReactNode, onCopy: () => void): Promise<unknown> {
  return showOverlay((close) => (
    <Dialog key={title} title={title} size="wide" onClose={close}>
      {content}
      <div className="row actions">
        <Button onClick={onCopy}>Copy</Button>
        <Button look="primary" onClick={() => close()}>
          Close
        </Button>
      </div>
    </Dialog>
  ));
}
