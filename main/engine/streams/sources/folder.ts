import { namePattern } from '../../../../operators/core/file-names';
import { warning } from '../../../../operators/core/problem';
import type { Feed } from '../../../../operators/core/stream-services';
import { messageOf, pause, type Intake } from '../intake';
import { identityOf, LineFile, parcelOf, type Mark, type Reading } from './line-file';
import { listFiles, type Listed } from './listing';

const POLL_MS = 100;
/** A file that has not changed for this long is taken to be complete. */
const QUIET_MS = 2000;
/** JSON shows when it has been cut off, so its writer is given longer. */
const QUIET_IF_CUT_OFF_MS = 60_000;
/** Files that have left the folder are remembered, in case they come back, but not without end. */
const MOST_DEPARTED = 100_000;
/** Each earlier file of the same name costs a new one a read. */
const MOST_NAMESAKES = 100;
const UNFINISHED = /^[.~]|\.(tmp|part|crdownload)$/i;

type NamedMark = Mark & { name: string };
type Folder = Extract<Feed, { kind: 'folder' }>;

function isCutOffJson(bytes: Buffer): boolean {
  const { text } = messageOf(bytes, '');
  try {
    JSON.parse(text);
    return false;
  } catch {
    return /^\s*[[{]/.test(text);
  }
}

class FolderReader {
  /** By the file's identity, which a new name does not change. */
  private readonly marks = new Map<string, NamedMark>();
  /** The identities of the files that have had each name, the oldest first. */
  private readonly namesakes = new Map<string, string[]>();
  private present = new Set<string>();
  /** The size and time of each file when it was last found read to its end. */
  private finished = new Map<string, string>();

  constructor(
    private readonly feed: Folder,
    private readonly intake: Intake,
    private readonly mostDeparted: number,
  ) {
    for (const mark of intake.positions.values()) this.remember(mark as NamedMark);
  }

  /** Reads what is new. Gives the files whose end may yet be added to. */
  async read(files: Listed[]): Promise<Listed[]> {
    this.present = new Set(files.map(({ stats }) => identityOf(stats)));
    const [before, pending] = [this.finished, [] as Listed[]];
    this.finished = new Map();
    for (const listed of files) {
      const { name, stats } = listed;
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
      if (this.intake.signal.aborted) break;
      if (before.get(name) === stamp || (await this.readFile(listed)))
        this.finished.set(name, stamp);
      else pending.push(listed);
    }
    return pending;
  }

  /** A file that was copied with its folder, or saved anew, is known by its name and contents. */
  private async resume(opened: LineFile, name: string): Promise<void> {
    const namesakes = this.departedAs(name).toReversed();
    const own = this.marks.get(opened.mark.identity);
    for (const mark of own
      ? [own]
      : namesakes.toSorted((left, right) => right.offset - left.offset)) {
      if (!(await opened.resume(mark))) continue;
      if (mark !== own || mark.name !== name)
        await this.hand({ content: [], count: 0, mark: opened.mark }, name);
      return;
    }
    if (own)
      this.intake.report(
        warning('file-replaced', `${name} has been rewritten, so it is read again.`),
      );
  }

  private departedAs(name: string): NamedMark[] {
    return (this.namesakes.get(name) ?? []).flatMap((identity) =>
      this.present.has(identity) ? [] : (this.marks.get(identity) ?? []),
    );
  }

  private remember(mark: NamedMark): void {
    this.drop(mark.identity);
    this.marks.set(mark.identity, mark);
    const others = this.namesakes.get(mark.name);
    if (others) others.push(mark.identity);
    else this.namesakes.set(mark.name, [mark.identity]);
  }

  private drop(identity: string): void {
    const name = this.marks.get(identity)?.name;
    if (name === undefined) return;
    this.marks.delete(identity);
    const others = this.namesakes.get(name)?.filter((each) => each !== identity) ?? [];
    if (others.length > 0) this.namesakes.set(name, others);
    else this.namesakes.delete(name);
  }

  /** Only a new file pushes out an old one, so a folder that is empty for a while loses nothing. */
  private surplusAfter(name: string): string[] {
    const surplus = this.departedAs(name)
      .slice(0, -MOST_NAMESAKES)
      .map(({ identity }) => identity);
    if (surplus.length > 0 || this.marks.size <= this.present.size + this.mostDeparted)
      return surplus;
    for (const identity of this.marks.keys()) if (!this.present.has(identity)) return [identity];
    return [];
  }

  private async hand(reading: Reading, name: string): Promise<void> {
    const mark = { ...reading.mark, name };
    const isNew = !this.marks.has(mark.identity);
    this.present.add(mark.identity);
    this.remember(mark);
    await this.intake.put(parcelOf({ ...reading, mark }, mark.identity));
    for (const part of isNew ? this.surplusAfter(name) : []) {
      this.drop(part);
      await this.intake.put({ content: [], count: 0, position: { part, value: null } });
    }
  }

  private async readFile({ name, file }: Listed): Promise<boolean> {
    const { signal } = this.intake;
    const opened = await LineFile.open(file);
    if (!opened) return true;
    try {
      await this.resume(opened, name);
      for (;;) {
        const reading = this.feed.wholeFiles ? 'end' : await opened.lines();
        if (reading === 'changed' || signal.aborted) return false;
        const { size, mtimeMs } = await opened.stat();
        const quiet = Math.abs(Date.now() - Number(mtimeMs));
        const isComplete = (bytes: Buffer): boolean =>
          quiet >= (isCutOffJson(bytes) ? QUIET_IF_CUT_OFF_MS : QUIET_MS);
        const next =
          reading === 'end'
            ? await opened[this.feed.wholeFiles ? 'rest' : 'lastLine'](isComplete)
            : reading;
        if (!next) return size <= opened.mark.offset;
        await this.hand(next, name);
      }
    } finally {
      await opened.close();
    }
  }
}

export async function watchFolder(
  feed: Folder,
  intake: Intake,
  mostDeparted = MOST_DEPARTED,
): Promise<void> {
  const [reader, pattern] = [
    new FolderReader(feed, intake, mostDeparted),
    namePattern(feed.pattern, 'i'),
  ];
  const lastChance = Date.now() + QUIET_MS;
  while (!intake.signal.aborted) {
    const start = Date.now();
    const files = await listFiles(
      feed.folder,
      (name) => pattern.test(name) && !UNFINISHED.test(name),
    );
    const listing = Date.now() - start;
    const pending = await reader.read(files);
    if (!feed.follow && (pending.length === 0 || start > lastChance)) {
      for (const { name } of pending)
        intake.report(
          warning(
            'unfinished-file',
            `The end of ${name} may still be being written, so it was not read.`,
          ),
        );
      return;
    }
    // A folder of many files is looked at less often.
    await pause(Math.max(POLL_MS, 10 * listing), intake.signal);
  }
}
