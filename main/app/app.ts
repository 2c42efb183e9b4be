import path from 'node:path';
import { app, Menu, nativeTheme, safeStorage } from 'electron';
import { defaultWorkspace } from '../engine/defaults';
import { commandLineArguments, runAsCommand } from './command-line';
import { destinationOf, showFailure } from './hand-outs';
import { Keychain } from './keychain';
import { onLaunch, ownLaunch, passOn, type Launch } from './launch';
import { ensureProfile, readPreferences, updatePreferences } from './preferences';
import { declareScheme, serveOffline } from './protocol';
import { Studio } from './studio';

/** Uses a window that is open, unless the launch names a workspace that none has. */
async function follow({ workspace, handOut }: Launch, keychain: Keychain): Promise<Studio> {
  const open = workspace ? Studio.showing(workspace) : Studio.all[0];
  if (open) {
    open.raise();
    if (handOut) await open.openHandOut(handOut).catch(showFailure);
    return open;
  }
  const unpacked = handOut ? await destinationOf(handOut).catch(showFailure) : undefined;
  if (unpacked) updatePreferences({ workspace: unpacked.workspace });
  const usual = path.resolve(workspace || readPreferences().workspace || defaultWorkspace());
  return new Studio(unpacked ?? { workspace: usual }, keychain);
}

async function openStudio(first: Launch): Promise<void> {
  // macOS passes the file that started the app by an event, before the app is ready.
  let take = ({ handOut }: Launch): unknown => (first.handOut ??= handOut);
  onLaunch((launch) => take(launch));
  declareScheme();
  // The page sends the real menu once it knows its commands.
  Menu.setApplicationMenu(null);
  app.on('window-all-closed', () => app.quit());
  await app.whenReady();
  nativeTheme.themeSource = readPreferences().theme;
  app.setAboutPanelOptions({ applicationName: 'Sluice', applicationVersion: app.getVersion() });
  serveOffline();
  const keychain = new Keychain(path.join(app.getPath('userData'), 'passwords.json'), safeStorage);
  let last: Promise<unknown> = follow(first, keychain);
  take = (launch) => (last = last.then(() => follow(launch, keychain)));
}

ensureProfile();
const args = commandLineArguments();
if (args) void runAsCommand(args);
else {
  const launch = ownLaunch();
  if (passOn(launch)) app.exit();
  else void openStudio(launch);
}
