import { z } from 'zod';
import { returning, type InputOf, type OutputOf } from './call';

const menuItemSchema = z.object({
  command: z.string(),
  label: z.string(),
  menu: z.enum(['File', 'Edit', 'View', 'Process', 'Help']),
  /** Items with the same group sit together. */
  group: z.number(),
  shortcut: z.string().optional(),
});
const saveSchema = z.object({
  name: z.string(),
  filters: z.array(z.object({ name: z.string(), extensions: z.array(z.string()) })),
});
export type MenuItem = z.output<typeof menuItemSchema>;

/** How the window came to its workspace. */
export interface Arrival {
  /** The workspace that it showed before. */
  cameFrom?: string;
  /** The lesson that it is to start. */
  lesson?: string;
  /** The workspace that a hand-out of the same name last became. */
  earlierCopy?: string;
}

/** What the window can ask of the operating system, through Electron's main process. */
export const desktopCalls = {
  'desktop.chooseFiles': returning<string[]>()(
    z.object({ kind: z.enum(['data', 'process', 'certificate', 'hand-out']) }),
  ),
  /** Asks where to save. The dialog itself confirms replacing a file. Gives nothing if cancelled. */
  'desktop.chooseSavePath': returning<string | undefined>()(saveSchema),
  /** Asks where to save, and writes the bytes there. Gives the path. */
  'desktop.saveBytes': returning<string | undefined>()(
    saveSchema.extend({ bytes: z.instanceof(Uint8Array) }),
  ),
  /** Asks for a folder and, if one is chosen, reloads the window on it. */
  'desktop.chooseWorkspace': returning<void>()(z.object({})),
  /** Reloads the window on that workspace, unless another window has it. */
  'desktop.openWorkspace': returning<void>()(
    z.object({ folder: z.string(), lesson: z.string().optional() }),
  ),
  /** Only `cameFrom` is given more than once. */
  'desktop.arrival': returning<Arrival>()(z.object({})),
  /** Unpacks it as a new workspace, and reloads the window on that. */
  'desktop.openHandOut': returning<void>()(z.object({ file: z.string() })),
  /** Also opens the workspace again, which is the only way to free its SQL. */
  'desktop.setTrust': returning<void>()(z.object({ trusted: z.boolean() })),
  /** Whether passwords can be kept safely after Sluice quits. */
  'desktop.hasKeychain': returning<boolean>()(z.object({})),
  'desktop.restartEngine': returning<void>()(z.object({})),
  'desktop.setMenu': returning<void>()(z.object({ items: z.array(menuItemSchema) })),
  'desktop.setTheme': returning<void>()(z.object({ theme: z.enum(['system', 'light', 'dark']) })),
  /** Enlarges everything in the window, or ends that. */
  'desktop.togglePresentation': returning<void>()(z.object({})),
  'desktop.setFullScreen': returning<void>()(z.object({ on: z.boolean() })),
  'desktop.copy': returning<void>()(z.object({ text: z.string() })),
  'desktop.paste': returning<string>()(z.object({})),
  /** The window has saved its edits, or says why it could not. */
  'desktop.saved': returning<void>()(z.object({ failure: z.string().optional() })),
};

export type DesktopCall = keyof typeof desktopCalls;
export type DesktopInput<Name extends DesktopCall> = InputOf<(typeof desktopCalls)[Name]>;
export type DesktopOutput<Name extends DesktopCall> = OutputOf<(typeof desktopCalls)[Name]>;
