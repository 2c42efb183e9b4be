import { createHash } from 'node:crypto';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { appendFile, mkdir, rm, truncate } from 'node:fs/promises';
import path from 'node:path';
import type { Doc } from '../../../operators/core/bson/value';
import { decode, encode } from '../../../operators/core/bson/wire';
import { SluiceError, warning, type Problem } from '../../../operators/core/problem';
import { flush, move } from '../../formats/whole-file';
import { fileLines } from './file-lines';

const FORMAT = 1;
const BATCH_CHARACTERS = 1 << 20;

/** A document's place in natural order, and what is there now. */
export type Change = [slot: number, doc: Doc | null];

/** One NeDB document. It holds a batch of changes or, with `count`, a commit and the settings. */
interface Entry {
  _id: string;
  format: number;
  text: string;
  sum: string;
  count?: number;
}

type Settings = { indexes: Doc[]; options: Doc };

export interface Contents extends Settings {
  slots: (Doc | undefined)[];
  notice?: Problem;
}

const checksum = (text: string): string => createHash('sha1').update(text).digest('base64');
const idOf = (position: number): string => String(position).padStart(12, '0');

/** Makes a rename or a removal last. Windows cannot open a folder, and does not need to. */
async function flushFolderOf(file: string): Promise<void> {
  if (process.platform !== 'win32') await flush(path.dirname(file), 'r');
}

/**
 * A collection's file, in the format of a NeDB datafile. NeDB itself would not do: its loader skips
 * lines that it cannot read and then rewrites the file, and its appends are not flushed.
 */
export class Journal {
  private entries = 0;
  private bytes = 0;
  /** How many changes the file holds, of which only the last for each slot still counts. */
  changes = 0;

  constructor(private readonly file: string) {}

  static async remove(file: string): Promise<void> {
    await rm(file, { force: true });
    await flushFolderOf(file).catch(() => undefined);
  }

  read(onProgress: (fraction: number) => void): Contents {
    const contents: Contents = { slots: [], indexes: [], options: {} };
    let pending: Change[][] = [];
    let line = 0;
    for (const { text, end, size } of fileLines(this.file)) {
      const entry = this.entryIn(text, ++line);
      onProgress(end / size);
      if (entry.count === undefined) {
        pending.push(decode(entry.text) as Change[]);
        continue;
      }
      for (const batch of pending) {
        for (const [slot, doc] of batch) contents.slots[slot] = doc ?? undefined;
        this.changes += batch.length;
      }
      pending = [];
      Object.assign(contents, decode(entry.text) as Settings);
      [this.entries, this.bytes] = [line, end];
    }
    if (this.entries === 0) throw this.damaged(line + 1);
    if (statSync(this.file).size > this.bytes) contents.notice = this.setTailAside();
    return contents;
  }

  /** Appends the changes and their commit, and returns once they are on the disk. */
  async append(
    changes: Iterable<Change>,
    settings: Settings,
    count: number,
    filename = this.file,
  ): Promise<void> {
    const add = (text: string, more = {}): Promise<void> => {
      const entry: Entry = {
        _id: idOf(++this.entries),
        format: FORMAT,
        text,
        sum: checksum(text),
        ...more,
      };
      return appendFile(filename, `${JSON.stringify(entry)}\n`);
    };
    try {
      let batch = '';
      for (const change of changes) {
        this.changes++;
        batch += (batch && ',') + encode(change);
        if (batch.length < BATCH_CHARACTERS) continue;
        await add(`[${batch}]`);
        batch = '';
      }
      if (batch) await add(`[${batch}]`);
      await add(encode(settings), { count });
      await flush(filename);
      this.bytes = statSync(filename).size;
    } catch (error) {
      await truncate(filename, this.bytes).catch(() => undefined);
      throw error;
    }
  }

  /** Starts the file anew. The old one stays until the new one is whole. */
  async rewrite(changes: Iterable<Change>, settings: Settings, count: number): Promise<void> {
    const draft = `${this.file}.draft`;
    await mkdir(path.dirname(draft), { recursive: true });
    await rm(draft, { force: true });
    this.entries = this.bytes = this.changes = 0;
    await this.append(changes, settings, count, draft);
    await move(draft, this.file);
    await flushFolderOf(this.file);
  }

  private entryIn(text: string, line: number): Entry {
    let entry: Partial<Entry> | null;
    try {
      entry = JSON.parse(text) as typeof entry;
    } catch {
      throw this.damaged(line);
    }
    if ((entry?.format ?? 0) > FORMAT)
      throw new SluiceError('newer-collection', `${this.file} was saved by a newer Sluice.`, {
        hint: 'Update Sluice to open it. Nothing was changed.',
      });
    if (
      entry?._id !== idOf(line) ||
      typeof entry.text !== 'string' ||
      entry.sum !== checksum(entry.text)
    )
      throw this.damaged(line);
    return entry as Entry;
  }

  private damaged(line: number): SluiceError {
    return new SluiceError('damaged-collection', `${this.file} is damaged at line ${line}.`, {
      hint: 'Nothing was changed. Restore the file from a backup, or drop the collection.',
    });
  }

  private setTailAside(): Problem {
    const aside = `${this.file}.unfinished-${Date.now()}`;
    writeFileSync(aside, readFileSync(this.file).subarray(this.bytes), { flush: true });
    truncateSync(this.file, this.bytes);
    return warning(
      'unfinished-write',
      `${path.basename(this.file)} ended in a write that was never finished.`,
      {
        hint: `The collection is as it was before that write. The rest was moved to ${aside}.`,
      },
    );
  }
}
