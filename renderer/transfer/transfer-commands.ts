import { ArrowLeftRight, ClipboardPaste, FileInput } from 'lucide-react';
import type { Command } from '../ui/commands';

export const transferCommands: Command[] = [
  {
    id: 'import-table',
    title: 'Import a File as a Table…',
    icon: FileInput,
    menu: ['File', 1],
    shortcuts: ['CmdOrCtrl+I'],
    whileTyping: true,
    run: async () => (await import('./import-actions')).importFiles(),
  },
  {
    id: 'paste-table',
    title: 'Paste as a Table…',
    icon: ClipboardPaste,
    menu: ['File', 1],
    run: async () => (await import('./import-actions')).importClipboard(),
  },
  {
    id: 'transfer-database',
    title: 'Transfer from or to a Database…',
    icon: ArrowLeftRight,
    menu: ['File', 1],
    run: async () => (await import('./transfer-actions')).openTransfer(),
  },
];
