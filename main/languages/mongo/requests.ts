import { extendedJson } from '../../../operators/core/bson/extended-json';
import { DEFAULT_DATABASE } from '../../../operators/core/bson/namespace';
import { shellText } from '../../../operators/core/bson/shell-text';
import type { Doc, Value } from '../../../operators/core/bson/value';
import { SluiceError } from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { construct } from '../../formats/extended-json/constructors';
import { parseExtendedJson } from '../../formats/extended-json/parse';
import type { Backend } from '../../stores/documents/backend';
import {
  entryIn,
  MongoError,
  needDoc,
  needInteger,
  needText,
  unsupported,
} from '../../stores/documents/query/errors';
import { COLLECTION_METHODS, DATABASE_METHODS, Receiver } from './methods';

const BATCH = 1000;
const MOST_CURSORS = 1000;
const LONGEST_OUTPUT = 32_000_000;

/** What one statement showed. */
export interface Shown {
  printed: string;
  value?: Value;
  documents?: Doc[];
  /** The cursor has more than these. */
  isPartial?: boolean;
}

const plainText = (value: Value): string => (typeof value === 'string' ? value : shellText(value));

/** Answers a sandbox. Whatever it sends is checked here, since a script can rewrite its own side. */
export class Requests {
  shown: Shown = { printed: '' };
  mostShown = Infinity;
  private database: string;
  private readonly cursors = new Map<number, Iterator<Doc>>();
  private opened = 0;

  constructor(
    private readonly backend: Backend,
    private readonly sleep: (milliseconds: number) => void,
  ) {
    this.database = backend.server?.database ?? DEFAULT_DATABASE;
  }

  answer(request: string, args: Value[]): Value {
    const [first = null, second = null] = args;
    switch (request) {
      case 'call':
        return this.call(args);
      case 'construct':
        return construct(needText(first, 'A type'), ...args.slice(1));
      case 'open':
        return this.open(needText(first, 'A database'), needDoc(second, 'A command'));
      case 'more':
        return [this.take(first, BATCH), !this.cursors.has(first as number)];
      case 'showCursor':
        this.shown.documents = this.take(first, this.mostShown);
        this.shown.isPartial = this.abandon(first as number);
        return null;
      case 'show':
        this.shown.value = first;
        return null;
      case 'print':
        if (this.shown.printed.length > LONGEST_OUTPUT)
          throw new SluiceError(
            'too-much-output',
            'This statement printed more than 32 million characters, and was stopped.',
          );
        this.shown.printed += `${args.map(plainText).join(' ')}\n`;
        return null;
      case 'text':
        return shellText(first);
      case 'toJson':
        return JSON.stringify(
          JSON.parse(extendedJson(first, 'relaxed')),
          null,
          needInteger(second, 'The indent'),
        );
      case 'fromJson':
        return parseExtendedJson(needText(first, 'The argument of EJSON.parse'));
      case 'use':
        if (first === null) return this.database;
        if (!/^[^\s/\\."$\0]+$/.test(needText(first, 'A database name')))
          throw new MongoError(`Invalid database name: ${plainText(first)}`, 73);
        return (this.database = first as string);
      case 'list':
        return this.list(needText(first, 'A database'), plainText(second));
      case 'sleep':
        this.sleep(Number(first));
        return null;
      case 'unknownMethod': {
        const name = plainText(first).split('.').at(-1) ?? '';
        const [similar] = similarNames(name, [
          'find',
          'aggregate',
          ...Object.keys({ ...COLLECTION_METHODS, ...DATABASE_METHODS }),
        ]);
        throw unsupported(
          `the method ${name}() here`,
          similar && similar !== name ? `Did you mean ${similar}()?` : undefined,
        );
      }
      default:
        throw unsupported(
          `${plainText(first)}()`,
          'The shell cannot reach files, the network or other programs.',
        );
    }
  }

  private call([database, name, method, ...args]: Value[]): Value {
    const run = entryIn(
      name === 1 ? DATABASE_METHODS : COLLECTION_METHODS,
      needText(method, 'A method'),
    );
    if (!run) throw unsupported('this method');
    return run(
      new Receiver(
        this.backend,
        needText(database, 'A database'),
        name === 1 ? name : needText(name, 'The name of a collection'),
      ),
      ...args,
    );
  }

  private take(id: Value, count: number): Doc[] {
    const cursor = this.cursors.get(id as number);
    if (!cursor)
      throw new MongoError(
        `This cursor was closed, since more than ${MOST_CURSORS} were open.`,
        43,
      );
    // First, so that a cursor that fails is not taken for one that has ended.
    this.cursors.delete(id as number);
    const docs: Doc[] = [];
    while (docs.length < count) {
      const next = cursor.next();
      if (next.done) return docs;
      docs.push(next.value);
    }
    this.cursors.set(id as number, cursor);
    return docs;
  }

  private open(database: string, command: Doc): number {
    const docs = this.backend.cursor(database, command);
    this.cursors.set(++this.opened, (this.backend.server ? docs : [...docs])[Symbol.iterator]());
    if (this.cursors.size > MOST_CURSORS)
      this.cursors.delete(this.cursors.keys().next().value as number);
    return this.opened;
  }

  /** Says whether the cursor had more. */
  private abandon(id: number): boolean {
    const cursor = this.cursors.get(id);
    this.cursors.delete(id);
    const hasMore = cursor?.next().done === false;
    cursor?.return?.();
    return hasMore;
  }

  private list(database: string, what: string): string {
    if (what === 'collections' || what === 'tables')
      return (this.call([database, 1, 'getCollectionNames']) as string[]).join('\n');
    if (what !== 'dbs' && what !== 'databases')
      throw unsupported(`show ${what}`, 'Use show dbs or show collections.');
    const all = this.backend.command('admin', { listDatabases: 1 }).databases as {
      name: string;
      sizeOnDisk: number;
    }[];
    const width = Math.max(...all.map(({ name }) => name.length));
    return all
      .map(
        ({ name, sizeOnDisk }) =>
          `${name.padEnd(width)}  ${(Number(sizeOnDisk) / 1024).toFixed(2)} KiB`,
      )
      .join('\n');
  }
}
