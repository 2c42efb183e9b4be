import { existsSync, lstatSync, readdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { freeName } from '../../../operators/core/columns';
import { notice, warning, type Problem } from '../../../operators/core/problem';
import type { Parameter, Process } from '../../../operators/core/process';
import { jsonText } from '../../../operators/core/saved-json';
import { isHandOut } from '../../contract/hand-outs';
import { matchFiles } from '../../formats/file-load';
import { FILES } from '../../stores/files/files-area';
import type { Content } from '../../stores/hand-outs/pack';
import { readDocument } from '../../stores/workspace/document-files';
import { NOTEBOOKS } from '../../stores/workspace/notebook-files';
import { entriesUnder, isInside, portablePath } from '../../stores/workspace/paths';
import { PROCESSES } from '../../stores/workspace/process-files';
import type { Workspace } from '../../stores/workspace/workspace';
import { SECRET_NAME, withoutPasswordsInJson } from './passwords';
import { scriptIn, type Script } from './scripts';
import { filledIn, namesFile, namesTarget, settingsIn } from './settings';

const LINKED = `${FILES}/linked`;
const WILD = /[*?]/;
/** The user's own doings, and the stores' leftovers. The tables go separately. */
const PRIVATE =
  /^(outbox\/|trash\/|state\/(?!graph-scenes\.json$|$)|schedules\.json$|tables\.duckdb|documents\/.*\.nedb\.)/;
const HIDDEN = /(^|\/)\./;
const KEY = /(\.(key|pem|p12|pfx|jks|ppk|kdbx|password)|(^|\/)id_(rsa|dsa|ecdsa|ed25519))$/i;

/** The files that go into a hand-out, by their paths in it. */
export class Contents {
  readonly entries = new Map<string, Content>();
  /** The texts of those that are processes, notebooks, scripts or settings. */
  readonly texts = new Map<string, string>();
  readonly processes: Process[] = [];
  readonly notices: Problem[] = [];
  /** Where the files of each folder outside the workspace go. */
  private readonly linked = new Map<string, string>();
  private readonly places = new Map<string, string>();
  private readonly seen = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  /** Adds a file, or a folder with all in it. */
  async add(file: string): Promise<void> {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const stats = lstatSync(file);
    if (stats.isDirectory()) {
      if (!this.addFolder(file)) return;
      const isWanted = (each: string): boolean => !HIDDEN.test(this.nameOf(each));
      for (const [each, entry] of entriesUnder(file, isWanted)) {
        if (entry.isDirectory()) this.addFolder(each);
        else await this.add(each);
      }
      return;
    }
    const name = this.nameOf(file);
    if (PRIVATE.test(name) || isHandOut(name)) return;
    if (HIDDEN.test(name)) this.leaveOut(file, 'it is hidden');
    else if (KEY.test(name)) this.leaveOut(file, 'it may hold a key or a password');
    else if (!stats.isFile()) this.leaveOut(file, 'it is a link');
    else {
      if (!this.holds(file) && !this.places.has(file))
        this.notices.push(notice('copied-in', `${file} goes in as ${name}.`));
      const document = await this.documentIn(file);
      if (document) this.addText(name, jsonText(document));
      else this.addFile(file, await scriptIn(file, name, stats.size));
    }
  }

  /** Adds one of Sluice's own JSON files. */
  addText(name: string, text: string): void {
    const kept = withoutPasswordsInJson(text, 'query');
    if (kept !== text) this.notePassword(name);
    this.texts.set(name, kept);
    this.entries.set(name, { text: kept });
  }

  /** Adds a process where the repository will show it, wherever it is now. */
  async addProcess(file: string): Promise<void> {
    const name = `${PROCESSES.folder}/${path.basename(file)}`;
    if (this.workspace.nameOf(file) !== name) this.places.set(file, name);
    await this.add(file);
  }

  /** Adds the files that a path or a pattern names, and tells whether there were any. */
  async addMatches(folder: string, pattern: string): Promise<boolean> {
    const matches = await matchFiles(folder, [pattern], this.workspace).catch(() => []);
    const found = matches.filter((file) => existsSync(file));
    for (const file of found) await this.add(file);
    return found.length > 0;
  }

  remove(file: string, reason: string): void {
    if (this.seen.has(file) && this.entries.delete(this.nameOf(file))) this.leaveOut(file, reason);
  }

  /** Where a file is in the hand-out, or would be. */
  nameOf(file: string): string {
    const placed = this.places.get(file);
    if (placed) return placed;
    if (this.holds(file)) return portablePath(this.workspace.folder, file);
    const { dir, base } = path.parse(file);
    if (!this.linked.has(dir)) {
      const folder = this.workspace.resolve(LINKED);
      const taken = [...this.linked.values(), ...(existsSync(folder) ? readdirSync(folder) : [])];
      // The home folder is named after its user.
      const wanted = dir === os.homedir() ? 'home' : path.basename(dir) || 'disk';
      this.linked.set(dir, freeName(wanted, taken));
    }
    return `${LINKED}/${this.linked.get(dir)}/${base}`;
  }

  private addFile(file: string, script: Script | undefined): void {
    const name = this.nameOf(file);
    if (script) this.texts.set(name, script.kept);
    if (!script || script.kept === script.text) this.entries.set(name, { from: file });
    // It is not in UTF-8, and writing it again would spoil its other letters.
    else if (script.text.includes('\uFFFD')) this.leaveOut(file, 'it holds a password');
    else {
      this.entries.set(name, { text: script.kept });
      this.notePassword(name);
    }
  }

  private notePassword(name: string): void {
    const message = `${name} goes in without the passwords in it.`;
    if (!this.notices.some((each) => each.message === message))
      this.notices.push(warning('password-removed', message));
  }

  private holds(file: string): boolean {
    return isInside(this.workspace.folder, file);
  }

  private leaveOut(file: string, reason: string): void {
    const name = this.workspace.nameOf(file);
    this.notices.push(warning('left-out', `${name} is left out: ${reason}.`));
  }

  private addFolder(folder: string): boolean {
    if (!this.holds(folder)) {
      this.leaveOut(folder, 'it is a folder outside the workspace');
      return false;
    }
    const name = `${this.nameOf(folder)}/`;
    if (name !== '/' && !PRIVATE.test(name) && !HIDDEN.test(name)) this.entries.set(name, {});
    return true;
  }

  /** A process or a notebook, with paths that hold in the hand-out. */
  private async documentIn(file: string): Promise<object | undefined> {
    if (file.endsWith(NOTEBOOKS.suffix)) {
      const notebook = await readDocument(NOTEBOOKS, file);
      return { ...notebook, parameters: await this.relinked(file, notebook.parameters) };
    }
    if (!file.endsWith(PROCESSES.suffix)) return undefined;
    const process = await readDocument(PROCESSES, file);
    const parameters = await this.relinked(file, process.parameters);
    for (const setting of settingsIn(process)) {
      const { text, settings, name } = setting;
      if (namesTarget(setting) && !text.startsWith('%{')) settings[name] = this.target(file, text);
      if (!namesFile(setting)) continue;
      if (!text.includes('%{')) settings[name] = await this.link(file, text);
      else if (!parameters.some((each) => each.type === 'file' && text === `%{${each.name}}`))
        await this.linkThrough(file, text, process.parameters);
    }
    this.processes.push(process);
    return { ...process, parameters };
  }

  private async relinked(document: string, parameters: Parameter[]): Promise<Parameter[]> {
    const all = [];
    for (const each of parameters) {
      let { value } = each;
      if (value && each.type === 'file') value = await this.link(document, value);
      if (value && each.type === 'text' && SECRET_NAME.test(each.name)) {
        value = '';
        this.notePassword(this.nameOf(document));
      }
      all.push({ ...each, value });
    }
    return all;
  }

  /** Adds what a document reads, and gives the path that leads there in the hand-out. */
  private async link(document: string, written: string): Promise<string> {
    const folder = path.dirname(document);
    const file = path.resolve(folder, written);
    if (!this.workspace.mayRead(file)) this.leaveOut(file, 'the workspace is not trusted');
    else if (!this.holds(file) && WILD.test(path.dirname(file)))
      this.leaveOut(file, 'it names several folders outside the workspace');
    else if (await this.addMatches(folder, written)) return this.wayTo(file, document);
    return written;
  }

  /** What a process writes elsewhere, it writes in the hand-out, where it may and where it reads it. */
  private target(document: string, written: string): string {
    const file = path.resolve(path.dirname(document), written);
    if (!this.holds(file))
      this.notices.push(
        notice('written-inside', `${file} will be written as ${this.nameOf(file)}.`),
      );
    return this.wayTo(file, document);
  }

  private wayTo(file: string, document: string): string {
    return path.posix.relative(path.posix.dirname(this.nameOf(document)), this.nameOf(file));
  }

  /** A path that is put together from parameters cannot be changed, so its file must stay in place. */
  private async linkThrough(
    document: string,
    text: string,
    parameters: Parameter[],
  ): Promise<void> {
    const written = filledIn(text, parameters);
    const file = path.resolve(path.dirname(document), written);
    const staysInPlace = this.holds(document) && !this.places.has(document);
    if (staysInPlace && this.holds(file) && !path.isAbsolute(written))
      await this.addMatches(path.dirname(document), written);
    else this.leaveOut(file, 'its path is put together from parameters');
  }
}
