import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rm, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { located, SluiceError } from '../../../../operators/core/problem';
import type { Rolling, Wording } from '../../../../operators/core/stream-services';
import { LONGEST_WAIT_MS } from '../../../../operators/core/waiting';
import { quoted } from '../../../../operators/core/wording';
import { cellTextSql } from '../../../formats/export-values';
import { explainFor } from '../../../formats/file-errors';
import { move } from '../../../formats/whole-file';
import { filesAreaPath } from '../../../stores/files/files-area';
import type { Resources } from '../../resources';
import { LINE_FEED } from '../intake';
import { lastingEffect, type LastingEffect, type Outgoing, type Outlet } from './outlet';

const HIDDEN = /^\.(.+)\.sluice-open$/;
const SEARCH_BYTES = 1 << 16;
/** Hidden files that a run is writing. Any other was left by a crash. */
const inUse = new Set<string>();

/** Shows a hidden file under its own name, without the half line that a crash may have left. */
async function reveal(hidden: string): Promise<void> {
  const handle = await open(hidden, 'r+');
  let { size } = await handle.stat();
  try {
    for (let end = -1; size > 0 && end < 0;) {
      const position = Math.max(0, size - SEARCH_BYTES);
      const { buffer } = await handle.read(Buffer.alloc(size - position), { position });
      end = buffer.lastIndexOf(LINE_FEED);
      size = position + end + 1;
    }
    await handle.truncate(size);
  } finally {
    await handle.close();
  }
  const { dir, base } = path.parse(hidden);
  await (size ? move(hidden, path.join(dir, base.replace(HIDDEN, '$1'))) : rm(hidden));
}

class RollingFiles implements Outlet {
  private current?: { file: string; handle: FileHandle; bytes: number; timer: NodeJS.Timeout };
  /** Writes and rolls take turns. After a failure, all that follow fail. */
  private turn: Promise<void> = Promise.resolve();
  private lastBegun = 0;

  constructor(
    private readonly rolling: Rolling,
    private readonly extension: string,
    private readonly onRoll: () => void,
  ) {}

  async recover(): Promise<void> {
    const { folder } = this.rolling;
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const { name } of entries.filter((entry) => entry.isFile() && HIDDEN.test(entry.name))) {
      const file = path.join(folder, name);
      if (inUse.has(file)) continue;
      inUse.add(file);
      await reveal(file).finally(() => inUse.delete(file));
    }
  }

  send(messages: Outgoing[]): Promise<void> {
    return this.inTurn(async () => {
      const bytes = Buffer.from(messages.map(({ value }) => `${lineOf(value ?? '')}\n`).join(''));
      for (let start = 0; start < bytes.length;) {
        const current = (this.current ??= await this.begin());
        const room = this.rolling.mostBytes - current.bytes;
        const end = bytes.indexOf(LINE_FEED, start + room - 1) + 1 || bytes.length;
        await current.handle.appendFile(bytes.subarray(start, end));
        await current.handle.datasync();
        current.bytes += end - start;
        start = end;
        if (current.bytes >= this.rolling.mostBytes) await this.roll();
      }
    });
  }

  close(): Promise<void> {
    return this.turn.finally(() => this.roll());
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(work).catch(explainFor(this.rolling.folder));
    return this.turn;
  }

  private async begin(): Promise<NonNullable<typeof this.current>> {
    const { folder, mostSeconds } = this.rolling;
    await mkdir(folder, { recursive: true });
    // The names sort in the order of writing, even within one millisecond.
    this.lastBegun = Math.max(Date.now(), this.lastBegun + 1);
    const time = new Date(this.lastBegun).toISOString().replace(/[-:.]/g, '');
    const file = path.join(
      folder,
      `.${time}-${randomUUID().slice(0, 4)}.${this.extension}.sluice-open`,
    );
    inUse.add(file);
    const handle = await open(file, 'ax');
    const timer = setTimeout(
      // A failure here is heard by the next write.
      () => void this.inTurn(() => this.roll()).catch(() => undefined),
      Math.min(mostSeconds * 1000, LONGEST_WAIT_MS),
    );
    return { file, handle, bytes: 0, timer };
  }

  private async roll(): Promise<void> {
    if (!this.current) return;
    const { file, handle, timer } = this.current;
    this.current = undefined;
    clearTimeout(timer);
    await handle.close();
    await reveal(file).finally(() => inUse.delete(file));
    this.onRoll();
  }
}

/** A line break between the parts of JSON means nothing. In other text it would make two messages. */
function lineOf(text: string): string {
  if (!/[\r\n]/.test(text)) return text;
  try {
    JSON.parse(text);
    return text.replace(/[\r\n]+/g, ' ');
  } catch {
    throw new SluiceError(
      'line-break',
      `${quoted(text)} has a line break, so it cannot be one line.`,
      {
        hint: 'Choose no message column, and each row is written as JSON.',
        setting: ['text'],
      },
    );
  }
}

export function rollingFiles(
  resources: Resources,
  rolling: Rolling,
  wording: Wording,
): LastingEffect {
  const { workspace } = resources;
  let folder: string;
  try {
    folder = filesAreaPath(workspace, rolling.folder);
  } catch (error) {
    throw located(error, { setting: ['folder'] });
  }
  const target = { kind: 'file', name: folder } as const;
  const effect = lastingEffect(resources, { target, place: rolling.folder, wording }, async () => {
    const files = new RollingFiles({ ...rolling, folder }, wording.text ? 'txt' : 'jsonl', () =>
      workspace.writes.announceSoon(),
    );
    await files.recover().catch(explainFor(folder));
    return files;
  });
  if (!wording.text) return effect;
  const text = cellTextSql(wording.text);
  const condition = `regexp_matches(${text}, '[\\r\\n]') AND NOT json_valid(${text})`;
  return {
    ...effect,
    refusal: { condition, message: 'It has a line break, so it cannot be one line.' },
  };
}
