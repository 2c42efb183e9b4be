// What passes between a source and its stream.
import { isUtf8 } from 'node:buffer';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Problem } from '../../../operators/core/problem';

export const LONGEST_MESSAGE_BYTES = 16_000_000;
const TOO_LONG = `It is longer than ${LONGEST_MESSAGE_BYTES / 1e6} MB, so only its start is kept.`;
const KEPT_OF_TOO_LONG = 1000;
export const LINE_FEED = 10;

export interface Message {
  text: string;
  origin: string;
  /** The text is many messages, one a line. DuckDB splits it far faster than we could. */
  isLines?: boolean;
  problem?: string;
}

/** Messages that are committed together, with the position after the last of them. */
export interface Parcel {
  /** Text, or a query that gives a table's rows. */
  content: Message[] | string;
  count: number;
  /** `part` tells the files of a folder or the partitions of a topic apart. A null `value` forgets it. */
  position?: { part: string; value: unknown };
  /** Hears whether the messages were committed. */
  settle?: (isCommitted: boolean) => void;
}

export interface Intake {
  /** Aborts when the source is to stop. */
  signal: AbortSignal;
  /** Where each part was at the last commit of an earlier run. */
  positions: ReadonlyMap<string, unknown>;
  /** Waits while the queue is full. */
  put: (parcel: Parcel) => Promise<void>;
  report: (problem: Problem) => void;
}

/** Waits, but no longer than the stream runs. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

export function tooLong(start: Buffer, origin: string): Message {
  return { text: start.toString('utf8', 0, KEPT_OF_TOO_LONG), origin, problem: TOO_LONG };
}

export function messageOf(bytes: Buffer, origin: string): Message {
  if (bytes.length > LONGEST_MESSAGE_BYTES) return tooLong(bytes, origin);
  const text = bytes.toString().replace(/^\uFEFF/, '');
  return { text, origin, problem: isUtf8(bytes) ? undefined : 'It is not UTF-8 text.' };
}

export function linesOf(bytes: Buffer, origin: string): Pick<Parcel, 'content' | 'count'> {
  const ends: number[] = [];
  for (let end = -1; end < bytes.length - 1; ends.push(end)) {
    end = bytes.indexOf(LINE_FEED, end + 1);
    if (end < 0) end = bytes.length;
  }
  const whole = messageOf(bytes, origin);
  const pieces = whole.problem
    ? ends.map((end, at) => messageOf(bytes.subarray((ends[at - 1] ?? -1) + 1, end), origin))
    : [whole];
  return { content: pieces.map((piece) => ({ ...piece, isLines: true })), count: ends.length };
}
