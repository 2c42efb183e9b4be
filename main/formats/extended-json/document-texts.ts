import { createReadStream } from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { SluiceError } from '../../../operators/core/problem';
import { errorCode, explainFor } from '../file-errors';

interface DocumentText {
  text: string;
  line: number;
}

const LONGEST_TEXT = 64_000_000;
const NEWLINE = 10;
const QUOTE = 34;
const BACKSLASH = 92;
const OPEN = 123;
const CLOSE = 125;

/** Cuts text, as it arrives, at the ends of its outermost objects. */
class Splitter {
  private line = 1;
  private firstLine = 1;
  private depth = 0;
  private lists = 0;
  private inString = false;
  private isEscaped = false;
  private pending = '';
  /** It has met nothing but white space. */
  isBlank = true;

  constructor(private readonly subject: string) {}

  push(text: string): DocumentText[] {
    this.isBlank &&= text.trim() === '';
    const found: DocumentText[] = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      // Most characters are none of those that matter.
      if (code > QUOTE && code < OPEN && code !== BACKSLASH && this.depth > 0 && !this.isEscaped)
        continue;
      if (code === NEWLINE) {
        // No JSON string spans lines, so a lost quote spoils its own document only.
        this.line++;
        if (!this.inString) continue;
        this.inString = this.isEscaped = false;
        this.depth = 0;
      } else if (this.inString) {
        this.inString = this.isEscaped || code !== QUOTE;
        this.isEscaped = !this.isEscaped && code === BACKSLASH;
        continue;
      } else if (code === OPEN) {
        if (this.depth++ === 0) [start, this.firstLine] = [at, this.line];
        continue;
      } else if (this.depth === 0) {
        this.between(text.charAt(at));
        continue;
      } else if (code !== CLOSE || --this.depth > 0) {
        this.inString = code === QUOTE;
        continue;
      }
      found.push({ text: this.pending + text.slice(start, at + 1), line: this.firstLine });
      this.pending = '';
    }
    if (this.depth > 0) this.pending += text.slice(start);
    if (this.pending.length > LONGEST_TEXT)
      throw this.fault(this.firstLine, 'this document is larger than 16 MB, or is never closed');
    return found;
  }

  end(): void {
    if (this.depth > 0) throw this.fault(this.firstLine, 'this document is never closed');
    if (this.lists !== 0) throw this.fault(this.line, 'the array of documents is never closed');
  }

  private between(mark: string): void {
    if (mark === '[' || mark === ']') this.lists += mark === '[' ? 1 : -1;
    else if (!/[\s,]/.test(mark))
      throw this.fault(
        this.line,
        `expected a document in braces, but found ${JSON.stringify(mark)}`,
      );
  }

  private fault(line: number, reason: string): SluiceError {
    return new SluiceError('bad-json', `${this.subject}, line ${line}: ${reason}.`);
  }
}

/** The documents of a file: an array of them, one a line, or one after another. */
export async function* documentTexts(
  file: string,
  onBytes: (count: number) => void,
  mayBeEmpty: boolean,
): AsyncIterable<DocumentText[]> {
  const splitter = new Splitter(path.basename(file));
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of createReadStream(file, {
      highWaterMark: 1 << 20,
    }) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
      yield splitter.push(decoder.decode(bytes, { stream: true }));
      onBytes(bytes.length);
    }
  } catch (error) {
    if (error instanceof SluiceError) throw error;
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') explainFor(file)(error);
    throw new SluiceError('bad-json', `${path.basename(file)} is not UTF-8 text.`, {
      hint: 'Save it as UTF-8, as JSON requires.',
    });
  }
  splitter.end();
  if (splitter.isBlank && !mayBeEmpty) throw new SluiceError('empty-file', `${file} is empty.`);
}
