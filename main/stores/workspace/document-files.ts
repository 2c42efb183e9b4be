import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { freeName } from '../../../operators/core/columns';
import { DEVICE_NAME, foldFileName } from '../../../operators/core/file-names';
import { byName } from '../../../operators/core/name-order';
import { SluiceError } from '../../../operators/core/problem';
import { jsonText } from '../../../operators/core/saved-json';
import { quoted } from '../../../operators/core/wording';
import { explainFor } from '../../formats/file-errors';
import { readText, saveText } from '../../formats/text-file';
import { move } from '../../formats/whole-file';
import { type Workspace } from './workspace';

const TRASH = 'trash';

/** Processes, or notebooks: JSON files that the user names, in a folder of their own. */
export interface DocumentKind<T> {
  noun: string;
  folder: string;
  suffix: string;
  parse(text: string, name: string): T;
}

function checkName(name: string, noun: string): void {
  // What Windows refuses, so that a workspace can move there.
  if (
    /[<>:"/\\|?*\p{Cc}]|^[\s.]|\s$|^$/u.test(name) ||
    DEVICE_NAME.test(name) ||
    name.length > 120
  ) {
    throw new SluiceError('bad-name', `${quoted(name)} cannot be the name of a ${noun}.`, {
      hint: 'Use up to 120 characters, without < > : " / \\ | ? or *, and no device’s name such as AUX.',
    });
  }
}

export async function readDocument<T>(kind: DocumentKind<T>, file: string): Promise<T> {
  return kind.parse(await readText(file), path.basename(file));
}

/** The documents of one kind in a workspace. Paths in and out are as `Workspace.nameOf` gives them. */
export class DocumentFiles<T> {
  constructor(
    private readonly workspace: Workspace,
    private readonly kind: DocumentKind<T>,
  ) {}

  async list(folder = this.kind.folder): Promise<string[]> {
    const location = this.workspace.resolve(folder);
    if (!existsSync(location)) return [];
    const files = await readdir(location);
    return files
      .filter((file) => file.endsWith(this.kind.suffix) && !file.startsWith('.'))
      .toSorted(byName)
      .map((file) => `${folder}/${file}`);
  }

  read(file: string): Promise<T> {
    return readDocument(this.kind, this.workspace.document(file));
  }

  save(file: string, document: T): Promise<void> {
    return saveText(this.workspace.resolve(file), jsonText(document));
  }

  /** Saves under `name`, or `name 2` if that is taken. */
  async create(name: string, document: T): Promise<string> {
    checkName(name, this.kind.noun);
    const file = await this.freePath(this.kind.folder, name);
    await this.save(file, document);
    return file;
  }

  async rename(file: string, name: string): Promise<string> {
    checkName(name, this.kind.noun);
    const from = this.workspace.resolve(file);
    const to = path.join(path.dirname(from), name + this.kind.suffix);
    const siblings = await readdir(path.dirname(from));
    const taken = siblings.some(
      (each) =>
        each !== path.basename(from) && foldFileName(each) === foldFileName(path.basename(to)),
    );
    if (taken)
      throw new SluiceError('name-taken', `There is already a ${this.kind.noun} ${quoted(name)}.`);
    await move(from, to).catch(explainFor(from));
    return this.workspace.nameOf(to);
  }

  /** Moves a document to the workspace's trash folder, from where it can be restored. */
  trash(file: string): Promise<string> {
    return this.moveTo(TRASH, file);
  }

  restore(file: string): Promise<string> {
    return this.moveTo(this.kind.folder, file);
  }

  private async moveTo(folder: string, file: string): Promise<string> {
    const moved = await this.freePath(folder, path.basename(file, this.kind.suffix));
    await mkdir(this.workspace.resolve(folder), { recursive: true });
    await move(this.workspace.resolve(file), this.workspace.resolve(moved)).catch(explainFor(file));
    return moved;
  }

  private async freePath(folder: string, name: string): Promise<string> {
    const taken = (await this.list(folder)).map((file) => path.basename(file, this.kind.suffix));
    return `${folder}/${freeName(name, taken, ' ', foldFileName)}${this.kind.suffix}`;
  }
}
