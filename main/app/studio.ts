import { existsSync, realpathSync } from 'node:fs';
import {
  clipboard,
  dialog,
  nativeTheme,
  type BrowserWindow,
  type SaveDialogOptions,
} from 'electron';
import { problemOf } from '../../operators/core/problem';
import {
  desktopCalls,
  type Arrival,
  type DesktopCall,
  type DesktopInput,
  type DesktopOutput,
} from '../contract/desktop';
import { requestSchema, type Reply, type Request } from '../contract/messages';
import { validate } from '../contract/validate';
import { writeWhole } from '../formats/whole-file';
import { setTrusted } from '../stores/workspace/trust';
import { CHANNEL } from './channel';
import { destinationOf, type Destination } from './hand-outs';
import type { Keychain } from './keychain';
import { setMenu } from './menu';
import { readPreferences, updatePreferences } from './preferences';
import { followPresentation } from './presentation';
import { ORIGIN } from './protocol';
import { Supervisor } from './supervisor';
import { openWindow } from './window';

type DesktopHandlers = {
  [Name in DesktopCall]: (
    input: DesktopInput<Name>,
    signal?: AbortSignal,
  ) => DesktopOutput<Name> | Promise<DesktopOutput<Name>>;
};

const SAVE_TIMEOUT_MS = 10_000;
const FILE_FILTERS = {
  data: [
    {
      name: 'Data files',
      extensions:
        'csv tsv txt json jsonl ndjson xlsx parquet avro gz sql ttl nt rdf sqlite db'.split(' '),
    },
    { name: 'All files', extensions: ['*'] },
  ],
  certificate: [
    { name: 'Certificates', extensions: ['pem', 'crt', 'cer'] },
    { name: 'All files', extensions: ['*'] },
  ],
  'hand-out': [{ name: 'Sluice hand-outs', extensions: ['sluice'] }],
  process: [{ name: 'Processes and notebooks', extensions: ['json'] }],
};

const placeOf = (folder: string): string =>
  existsSync(folder) ? realpathSync.native(folder) : folder;

/** One window and the engine behind it. */
export class Studio {
  /** The one that last had the focus comes first. */
  static all: Studio[] = [];
  private readonly engine: Supervisor;
  private arrival: Arrival;
  private readonly window: BrowserWindow;
  private readonly togglePresentation: () => void;
  private onSaved: ((failure?: string) => void) | undefined;
  private isClosing = false;
  private readonly running = new Map<string, AbortController>();

  private readonly handlers: DesktopHandlers = {
    'desktop.chooseFiles': async ({ kind }) =>
      (
        await dialog.showOpenDialog(this.window, {
          properties: ['openFile', 'multiSelections'],
          filters: FILE_FILTERS[kind],
        })
      ).filePaths,
    'desktop.chooseSavePath': async ({ name, filters }) => {
      const options = {
        defaultPath: name,
        filters,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      } satisfies SaveDialogOptions;
      return (await dialog.showSaveDialog(this.window, options)).filePath || undefined;
    },
    'desktop.saveBytes': async ({ bytes, ...choice }) => {
      const file = await this.handlers['desktop.chooseSavePath'](choice);
      if (file) await writeWhole(file, Buffer.from(bytes));
      return file;
    },
    'desktop.chooseWorkspace': () => this.chooseWorkspace(),
    'desktop.openWorkspace': ({ folder, lesson }) => this.open({ workspace: folder, lesson }),
    'desktop.arrival': () => {
      const { arrival } = this;
      this.arrival = { cameFrom: arrival.cameFrom };
      return arrival;
    },
    'desktop.openHandOut': ({ file }, signal) => this.openHandOut(file, signal),
    'desktop.setTrust': async ({ trusted }) => {
      if (!(await this.mayLeave())) return;
      await setTrusted(this.engine.workspace, trusted);
      await this.restart();
    },
    'desktop.hasKeychain': () => this.keychain.isReal,
    'desktop.restartEngine': () => this.restart(),
    // All windows share one menu bar, whose commands go to the one in front.
    'desktop.setMenu': ({ items }) =>
      setMenu(items, (command) => Studio.all[0]?.deliver({ kind: 'command', command })),
    'desktop.setTheme': ({ theme }) =>
      updatePreferences({ theme: (nativeTheme.themeSource = theme) }),
    'desktop.togglePresentation': () => this.togglePresentation(),
    'desktop.setFullScreen': ({ on }) => this.window.setFullScreen(on),
    'desktop.copy': async ({ text }) => clipboard.writeText(text),
    'desktop.paste': async () => clipboard.readText(),
    'desktop.saved': ({ failure }) => this.onSaved?.(failure),
  };

  constructor(
    { workspace, ...arrival }: Destination,
    private readonly keychain: Keychain,
  ) {
    this.arrival = arrival;
    this.engine = new Supervisor((reply) => this.deliver(reply), keychain);
    void this.engine.start(workspace);
    this.window = openWindow(readPreferences());
    this.togglePresentation = followPresentation(this.window);
    Studio.all.unshift(this);
    this.window.webContents.ipc.on(CHANNEL, (event, message: unknown) => {
      const request = requestSchema.safeParse(message);
      if (request.success && event.senderFrame?.url === `${ORIGIN}/`)
        void this.receive(request.data);
    });
    this.window.on('focus', () => (Studio.all = [this, ...this.others()]));
    this.window.on('close', (event) => {
      event.preventDefault();
      if (!this.isClosing) void this.close();
    });
  }

  static showing(workspace: string): Studio | undefined {
    return Studio.all.find(({ engine }) => placeOf(engine.workspace) === placeOf(workspace));
  }

  raise(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
  }

  async openHandOut(file: string, signal?: AbortSignal): Promise<void> {
    if (await this.mayLeave()) await this.moveTo(await destinationOf(file, signal));
  }

  private others(): Studio[] {
    return Studio.all.filter((each) => each !== this);
  }

  private deliver(reply: Reply): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(CHANNEL, reply);
  }

  private async receive(request: Request): Promise<void> {
    if (request.kind === 'cancel') this.running.get(request.id)?.abort();
    if (request.kind === 'cancel' || !request.name.startsWith('desktop.'))
      return this.engine.send(request);
    const { id, name } = request;
    const stop = new AbortController();
    this.running.set(id, stop);
    try {
      const input = validate(desktopCalls, name, request.input);
      const handler = this.handlers[name as DesktopCall] as (
        input: unknown,
        signal: AbortSignal,
      ) => unknown;
      this.deliver({ kind: 'done', id, output: await handler(input, stop.signal) });
    } catch (error) {
      this.deliver({ kind: 'failed', id, problem: problemOf(error) });
    } finally {
      this.running.delete(id);
    }
  }

  /** Has the page save its edits. If it cannot, the user decides whether to go on. */
  private async mayLeave(): Promise<boolean> {
    const failure = await new Promise<string | undefined>((resolve) => {
      this.onSaved = resolve;
      setTimeout(resolve, SAVE_TIMEOUT_MS, 'The window does not answer.').unref();
      this.deliver({ kind: 'save-now' });
    });
    if (!failure) return true;
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'warning',
      message: 'Your latest edits could not be saved.',
      detail: failure,
      buttons: ['Keep working', 'Discard them'],
      cancelId: 0,
    });
    return response === 1;
  }

  private async close(): Promise<void> {
    this.isClosing = true;
    if (await this.mayLeave()) {
      this.window.hide();
      // A start that comes now needs a new window.
      Studio.all = this.others();
      await this.engine.stop();
      this.window.destroy();
    }
    this.isClosing = false;
  }

  private async restart(workspace?: string): Promise<void> {
    await this.engine.start(workspace);
    this.window.webContents.reload();
  }

  private async chooseWorkspace(): Promise<void> {
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      title: 'Open or create a workspace',
      properties: ['openDirectory', 'createDirectory'],
    });
    const [workspace] = filePaths;
    if (workspace) await this.open({ workspace });
  }

  private async open(destination: Destination): Promise<void> {
    const other = Studio.showing(destination.workspace);
    if (other && other !== this) other.raise();
    else if (await this.mayLeave()) await this.moveTo(destination);
  }

  private moveTo({ workspace, ...arrival }: Destination): Promise<void> {
    const isAnother = Studio.showing(workspace) !== this;
    this.arrival = {
      ...arrival,
      cameFrom: isAnother ? this.engine.workspace : this.arrival.cameFrom,
    };
    updatePreferences({ workspace });
    return this.restart(workspace);
  }
}
