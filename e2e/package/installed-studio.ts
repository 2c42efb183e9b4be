import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { isRoot } from '../../scripts/electron-runtime';
import { ROOT, writeInto } from '../../testing/folders';
import { Studio } from '../support/studio';

const LAYOUTS = {
  linux: { app: 'sluice-studio', resources: 'resources', command: 'sluice' },
  darwin: { app: 'Contents/MacOS/Sluice', resources: 'Contents/Resources', command: 'sluice' },
  win32: { app: 'Sluice.exe', resources: 'resources', command: 'sluice.cmd' },
};
const layout = LAYOUTS[process.platform as keyof typeof LAYOUTS];
const NOBODY = 65_534;
const OFFLINE_AS_NOBODY = `unshare --net setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups`;

/**
 * A packaged Sluice outside the checkout: the one in `SLUICE_INSTALLED`, or a copy of the unpacked
 * build. Under root, it runs as an ordinary user on a network namespace with no interface up.
 */
export class InstalledStudio extends Studio {
  readonly installed = process.env.SLUICE_INSTALLED ?? path.join(this.folder, 'installed');
  readonly executable = path.join(this.installed, layout.app);
  readonly resources = path.join(this.installed, layout.resources);
  private readonly home = path.join(this.folder, 'home');
  private readonly env: NodeJS.ProcessEnv = { ...process.env, SLUICE_HOME: this.home };

  install() {
    if (!process.env.SLUICE_INSTALLED) {
      const unpacked = `linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`;
      cpSync(path.join(ROOT, 'release', unpacked), this.installed, { recursive: true });
    }
    if (!isRoot) return;
    mkdirSync(this.home);
    this.env.HOME = this.home;
    if (process.env.XAUTHORITY)
      cpSync(process.env.XAUTHORITY, (this.env.XAUTHORITY = path.join(this.home, 'display')));
    execFileSync('chown', ['-R', `${NOBODY}`, this.folder]);
  }

  private confined(program: string) {
    if (!isRoot) return program;
    const script = `#!/bin/sh\nexec ${OFFLINE_AS_NOBODY} '${program}' "$@"\n`;
    const file = writeInto(this.folder, `as-nobody-${path.basename(program)}`, script);
    chmodSync(file, 0o755);
    return file;
  }

  /** The fuses shut Node's inspector, which Playwright's Electron driver needs, so this drives the page alone. */
  override async launch() {
    const profile = path.join(this.folder, 'profile');
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: this.confined(this.executable),
      ignoreDefaultArgs: true,
      args: [
        '--remote-debugging-pipe',
        `--user-data-dir=${profile}`,
        `--workspace=${this.workspace}`,
      ],
      env: this.env,
      colorScheme: null,
    });
    await this.attach(context.pages()[0] ?? (await context.waitForEvent('page')));
  }

  override async quit() {
    this.isOpen = false;
    await this.page.context().close();
  }

  override resize(width: number, height: number) {
    return this.page.setViewportSize({ width, height });
  }

  sluice(args: string[], input?: string, env = {}) {
    return spawnSync(this.confined(path.join(this.resources, 'bin', layout.command)), args, {
      cwd: this.folder,
      env: { ...this.env, SLUICE_WORKSPACE: this.workspace, DISPLAY: undefined, ...env },
      shell: process.platform === 'win32',
      encoding: 'utf8',
      input,
    });
  }
}
