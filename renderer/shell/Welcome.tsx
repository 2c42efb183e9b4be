import { FileInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { LessonCards } from '../lessons/LessonCards';
import { CommandButton } from '../ui/CommandButton';
import { Logo } from './Logo';

export function Welcome(): ReactNode {
  return (
    <div className="welcome fill scroll">
      <div>
        <header className="row">
          <Logo size={44} />
          <div>
            <h1>Welcome to Sluice</h1>
            <p className="soft">
              Prepare, join and query your data. Everything stays on this computer.
            </p>
          </div>
        </header>
        <div className="drop-hint">
          <FileInput />
          <strong>Drop your files anywhere to begin</strong>
          <div className="row">
            <CommandButton command="add-files" look="primary">
              Choose files
            </CommandButton>
            <CommandButton command="new-process">New process</CommandButton>
            <CommandButton command="new-notebook">New notebook</CommandButton>
            <CommandButton command="show-sql">Write SQL</CommandButton>
          </div>
        </div>
        <LessonCards />
      </div>
    </div>
  );
}
