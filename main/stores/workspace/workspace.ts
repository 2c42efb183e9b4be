import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { SluiceError } from '../../../operators/core/problem';
import { jsonText } from '../../../operators/core/saved-json';
import type { Dataset } from '../../../operators/core/services';
import { explainFor } from '../../formats/file-errors';
import { readText, saveText } from '../../formats/text-file';
import { WriteLog } from '../catalog/write-log';
import { Database, type DatabaseOptions } from '../tables/database';
import { UNWATCHED } from '../tables/session';
import { Confinement, refuseLinks, untrustedHomeOf } from './confinement';
import { isInside, portablePath } from './paths';
import { addMark, isTrusted, setTrusted } from './trust';

const WORKSPACE_VERSION = 1;
export const MANIFEST = 'workspace.json';
export const MANIFEST_TEXT = jsonText({ format: 'sluice-workspace', version: WORKSPACE_VERSION });
/** What could hold someone else's code, even in a folder whose manifest has been taken away. */
const SOMEONES_WORK =
  /^(tables\.duckdb.*|\.sluice|processes|notebooks|lessons|jobs|state|(connections|schedules|.*\.process|.*\.notebook)\.json)$/i;
const manifestSchema = z.object({ format: z.literal('sluice-workspace'), version: z.int() });

async function checkManifest(file: string): Promise<void> {
  const text = await readText(file);
  let version: number;
  try {
    ({ version } = manifestSchema.parse(JSON.parse(text)));
  } catch (error) {
    const hint = 'Nothing was changed. Choose another folder, or restore this file.';
    throw new SluiceError(
      'broken-workspace',
      `${file} is not a Sluice workspace file.`,
      { hint },
      error,
    );
  }
  if (version > WORKSPACE_VERSION) {
    throw new SluiceError(
      'newer-workspace',
      `The workspace ${path.dirname(file)} was saved by a newer Sluice (format ${version}; this one reads ${WORKSPACE_VERSION}).`,
      { hint: 'Update Sluice to open it. Nothing was changed.' },
    );
  }
}

/** One folder that holds a user's tables, processes and window state. */
export class Workspace {
  private constructor(
    readonly folder: string,
    /** For files that are of no use once Sluice has quit. */
    readonly temporary: string,
    readonly database: Database,
    readonly writes: WriteLog,
    readonly confinement: Confinement,
  ) {}

  static async open(location: string, options: DatabaseOptions = {}): Promise<Workspace> {
    const folder = path.resolve(location);
    await mkdir(folder, { recursive: true }).catch(explainFor(folder));
    const manifest = path.join(folder, MANIFEST);
    const isNew = !existsSync(manifest);
    // Without the mark, the user is only asked to trust it.
    if (isNew && !(await readdir(folder)).some((name) => SOMEONES_WORK.test(name)))
      await addMark(folder, 'own').catch(() => undefined);
    const isConfined = !isTrusted(folder);
    if (isConfined) refuseLinks(folder);
    if (!isNew) await checkManifest(manifest);

    const temporary = path.join(folder, '.sluice', 'temporary');
    const database = await Database.open(folder, path.join(temporary, 'spill'), options);
    if (isConfined) await database.confine();
    // The lock is ours now, so whatever is here was left by a Sluice that was killed.
    await rm(temporary, { recursive: true, force: true });
    await mkdir(temporary, { recursive: true });
    if (isNew) await saveText(manifest, MANIFEST_TEXT);
    const writes = await database.withSession(UNWATCHED, (session) => WriteLog.open(session));
    return new Workspace(folder, temporary, database, writes, new Confinement(folder));
  }

  /**
   * The place on disk of a file to read. Every path that the workspace's contents name comes through
   * here or through `writable`, which is what confines an untrusted one.
   */
  resolve(...parts: string[]): string {
    const file = path.resolve(this.folder, ...parts);
    if (this.database.isConfined) this.confinement.check(file, 'read');
    return file;
  }

  writable(...parts: string[]): string {
    const file = path.resolve(this.folder, ...parts);
    if (this.database.isConfined) this.confinement.check(file, 'write');
    return file;
  }

  /** Like `resolve`, for a process or notebook. Another workspace's must not borrow this one's trust. */
  document(name: string): string {
    const file = this.resolve(name);
    const home = untrustedHomeOf(file, MANIFEST);
    if (home && isTrusted(this.folder))
      throw new SluiceError(
        'foreign-document',
        `${path.basename(file)} belongs to the workspace ${home}, which is not trusted.`,
        { hint: 'Open that workspace, or name it with --workspace.' },
      );
    return file;
  }

  /** Whether `resolve` would give it, for code that only looks at what the records name. */
  mayRead(name: string): boolean {
    const file = path.resolve(this.folder, name);
    return !this.database.isConfined || this.confinement.allows(file, 'read');
  }

  has(name: string): boolean {
    return this.mayRead(name) && existsSync(this.resolve(name));
  }

  /** Of a file that it may not read, neither this nor `has` holds. */
  lacks(name: string): boolean {
    return this.mayRead(name) && !existsSync(this.resolve(name));
  }

  /** A confined DuckDB cannot be told of more files, so those go to and from it by a copy. */
  needsCopy(file: string): boolean {
    return this.database.isConfined && !this.confinement.holds(file);
  }

  async trust(trusted: boolean): Promise<void> {
    await setTrusted(this.folder, trusted);
    if (!trusted) await this.database.confine();
  }

  /** A file's path as the workspace records it: relative if it is inside, so that both can move. */
  nameOf(name: string): string {
    const file = path.resolve(this.folder, name);
    return isInside(this.folder, file) ? portablePath(this.folder, file) : file;
  }

  recorded(dataset: Dataset): Dataset {
    return dataset.kind === 'file' ? { ...dataset, name: this.nameOf(dataset.name) } : dataset;
  }

  async close(): Promise<void> {
    // Windows may not delete what DuckDB still has open. The next start clears what is left.
    await rm(this.temporary, { recursive: true, force: true }).catch(() => undefined);
    this.database.close();
  }
}
