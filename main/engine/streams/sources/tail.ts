import { stat } from 'node:fs/promises';
import path from 'node:path';
import { byName } from '../../../../operators/core/name-order';
import { notice, SluiceError, warning } from '../../../../operators/core/problem';
import { pause, type Intake } from '../intake';
import { identityOf, LineFile, parcelOf, type Mark } from './line-file';
import { listFiles, type Listed } from './listing';

const POLL_MS = 10;
const STAMP = /^[._-]\d[\d._T-]*$/;

/** Whether `name` is `app.log.1`, `app.log-20240131` or `app.1.log`, for the file `app.log`. */
function isRotated(file: string, name: string): boolean {
  const { base, name: stem, ext } = path.parse(file);
  const between = (start: string, end: string): string =>
    name.startsWith(start) && name.endsWith(end)
      ? name.slice(start.length, name.length - end.length)
      : '';
  return STAMP.test(between(base, '')) || STAMP.test(between(stem, ext));
}

/** Of two files written in one instant, `.2` is older than `.1`, but a later date is newer. */
const olderFirst = (left: string, right: string): number =>
  /\d{4}/.test(left) ? byName(left, right) : byName(right, left);

const rotationsOf = (file: string): Promise<Listed[]> =>
  listFiles(path.dirname(file), (name) => isRotated(file, name), olderFirst);

/** The file that a mark was made in: renamed, saved anew with more lines, or copied aside. */
async function findMarked(file: string, mark: Mark): Promise<LineFile | undefined> {
  const renamed = (await listFiles(path.dirname(file), () => true)).filter(
    ({ stats }) => identityOf(stats) === mark.identity,
  );
  const copies = mark.offset > 0 ? [{ file }, ...(await rotationsOf(file)).toReversed()] : [];
  for (const candidate of [...renamed, ...copies]) {
    const opened = await LineFile.open(candidate.file);
    if (await opened?.resume(mark)) return opened;
    await opened?.close();
  }
  return undefined;
}

/** What was written after a file that has been rotated away. Nothing, while that is still empty. */
async function successorOf(file: string, old: LineFile): Promise<LineFile | undefined> {
  const { ino, mtimeNs } = await old.stat();
  const live = await stat(file, { bigint: true }).catch(() => undefined);
  if (live?.ino === ino) return undefined;
  const series = await rotationsOf(file);
  const at = series.findIndex(({ stats }) => stats.ino === ino);
  const later =
    at < 0 ? series.filter(({ stats }) => stats.mtimeNs > mtimeNs) : series.slice(at + 1);
  // A writer keeps to the old file until it is told of the new one, which is empty until then.
  const next = [...later, { file, stats: live }].find(({ stats }) => stats?.size);
  const opened = next && (await LineFile.open(next.file));
  if (opened?.stats.ino === next?.stats?.ino) return opened;
  await opened?.close();
  return undefined;
}

export async function tail(file: string, follow: boolean, intake: Intake): Promise<void> {
  const { signal, put, report } = intake;
  const reopen = async (mark?: Mark): Promise<LineFile> => {
    const opened = (mark && (await findMarked(file, mark))) ?? (await LineFile.open(file));
    if (!opened) throw new SluiceError('missing-file', `${file} does not exist.`);
    if (mark && opened.mark.offset !== mark.offset)
      report(
        warning(
          'file-replaced',
          `${file} was cut short or replaced, so it is read from its start.`,
          {
            hint: 'No file beside it holds its earlier lines, so any that were still unread are gone.',
          },
        ),
      );
    return opened;
  };
  const drain = async (from: LineFile): Promise<'end' | 'changed'> => {
    while (!signal.aborted) {
      const reading = await from.lines();
      if (typeof reading === 'string') return reading;
      await put(parcelOf(reading));
    }
    return 'end';
  };

  let isMarked = intake.positions.has('');
  let current = await reopen(intake.positions.get('') as Mark | undefined);
  const moveTo = async (next: LineFile): Promise<void> => {
    await current.close();
    current = next;
  };
  try {
    while (!signal.aborted) {
      if ((await drain(current)) === 'changed') {
        await moveTo(await reopen(current.mark));
        continue;
      }
      // An empty file is marked too, so that it is found again if it is rotated between runs.
      if (!isMarked) await put(parcelOf({ content: [], count: 0, mark: current.mark }));
      isMarked = true;
      const next = await successorOf(file, current);
      if (next) {
        // An editor saves by putting a new file, with the old lines in it, in the old one's place.
        const isSavedAnew = (await current.stat()).nlink === 0n && current.mark.offset > 0;
        if (!isSavedAnew || !(await next.resume(current.mark))) {
          await drain(current);
          const last = signal.aborted ? undefined : await current.lastLine();
          if (last) await put(parcelOf(last));
        }
        await moveTo(next);
      } else if (follow) await pause(POLL_MS, signal);
      else break;
    }
    if (!signal.aborted && (await current.stat()).size > current.mark.offset)
      report(notice('unfinished-line', 'The last line has no line break yet, so it was not read.'));
  } finally {
    await current.close();
  }
}
