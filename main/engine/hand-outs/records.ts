// What a hand-out keeps of Sluice's own records: no statement, and no path of the sender's computer.
import path from 'node:path';
import type { Dataset } from '../../../operators/core/services';
import { literal } from '../../../operators/core/sql';
import type { Notes, Place } from '../../stores/catalog/notes';
import { readWrites, type Recipe } from '../../stores/catalog/read-log';
import { digestOf } from '../../stores/catalog/tag-flow';
import { CATALOG_SCHEMA, WRITES } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import { isInside } from '../../stores/workspace/paths';
import type { Definition } from './tables';

/** Statements hold values and answers that may since have been deleted. Tags need only the lineage. */
const LEFT_OUT = '-- The statement was left out of the hand-out.';
/** Lineage, and where streams and incremental imports left off, without which they would double rows. */
const KEPT = /^(writes$|stream|import_)/;
const STREAMS = `${DATABASE}.${CATALOG_SCHEMA}.streams`;

type Kept = Pick<Recipe, 'origin' | 'language' | 'statement' | 'reads' | 'target' | 'columns'>;

export const isKeptRecord = ({ name }: Definition): boolean => KEPT.test(name);

export class Records {
  private readonly kept = new Map<Recipe, Kept>();
  private readonly written: string[];

  private constructor(
    private readonly writes: Map<Recipe, number[]>,
    private readonly streamNames: string[],
    private readonly nameOf: (file: string) => string,
  ) {
    this.written = [...writes.keys()].flatMap(({ target: { kind, name } }) =>
      kind === 'file' && path.isAbsolute(name) ? name : [],
    );
    for (const recipe of writes.keys()) this.kept.set(recipe, this.keep(recipe));
  }

  /** `nameOf` gives the place in the hand-out of a file from elsewhere. */
  static async read(session: Session, nameOf: (file: string) => string): Promise<Records> {
    const writes = new Map<Recipe, number[]>();
    for (const { id, recipe } of await readWrites(session, 0)) {
      if (!writes.has(recipe)) writes.set(recipe, []);
      writes.get(recipe)?.push(id);
    }
    const hasStreams = await session.count(
      `duckdb_tables() WHERE schema_name = ${literal(CATALOG_SCHEMA)} AND table_name = 'streams'`,
    );
    const streams = hasStreams ? await session.cells(`SELECT origin, source FROM ${STREAMS}`) : [];
    return new Records(writes, streams.flat() as string[], nameOf);
  }

  /** The query that fills one of the records' tables, unless its rows go in as they are. */
  rowsOf({ name }: Definition): string | undefined {
    return name === 'writes'
      ? this.writesSql()
      : name === 'streams'
        ? this.streamsSql()
        : undefined;
  }

  /** Notes follow their files' new names, and a stop its steps' new digests. */
  notes({ tags, marks, stops, descriptions }: Notes): Notes {
    const moved = <Note extends Place>(note: Note): Note => ({
      ...note,
      dataset: this.dataset(note.dataset),
    });
    const digests = Array.from(this.kept, (pair) => pair.map(digestOf) as [string, string]);
    const stepsNow = (steps: string[]): string[] => {
      // Steps that differed only in their statements are now one, and it is stopped if all were.
      const flowing = new Set(digests.flatMap(([was, now]) => (steps.includes(was) ? [] : now)));
      return [...new Set(digests.map(([, now]) => now))].filter((now) => !flowing.has(now));
    };
    return {
      tags,
      marks: marks.map(moved),
      stops: stops.map((stop) => ({ ...moved(stop), steps: stepsNow(stop.steps) })),
      descriptions: descriptions.map(moved),
    };
  }

  /** A file stays in a folder that was written whole, since tags flow from that to it. */
  private path(name: string): string {
    if (!path.isAbsolute(name)) return name;
    const folder = this.written.find((each) => each !== name && isInside(each, name));
    if (!folder) return this.nameOf(name);
    return [this.path(folder), ...path.relative(folder, name).split(path.sep)].join('/');
  }

  private dataset({ kind, name }: Dataset): Dataset {
    return { kind, name: kind === 'file' ? this.path(name) : name };
  }

  private keep({ origin, language, isView, reads, target, columns }: Recipe): Kept {
    return {
      origin: this.path(origin),
      language,
      statement: isView ? `CREATE VIEW ${LEFT_OUT}` : LEFT_OUT,
      reads: reads.map((read) => this.dataset(read)),
      target: this.dataset(target),
      columns: columns?.map((column) => ({
        ...column,
        from: column.from.map((source) => ({ ...source, dataset: this.dataset(source.dataset) })),
      })),
    };
  }

  private writesSql(): string {
    const rows = Array.from(this.kept, ([recipe, { columns, ...rest }]) => ({
      ...rest,
      columns: columns && JSON.stringify(columns),
      ids: this.writes.get(recipe),
    }));
    const dataset = { kind: 'VARCHAR', name: 'VARCHAR' };
    const text = { origin: 'VARCHAR', statement: 'VARCHAR', columns: 'VARCHAR' };
    const shape = [{ ...text, reads: [dataset], target: dataset, ids: ['BIGINT'] }];
    const [json, types] = [rows, shape].map((each) => literal(JSON.stringify(each)));
    return `SELECT writes.* REPLACE (NULL AS run, kept.origin AS origin, kept.statement AS statement,
        kept.reads AS reads, kept.target AS target, kept.columns AS columns)
      FROM ${WRITES} AS writes JOIN (
        SELECT unnest(kept.ids) AS id, kept FROM (SELECT unnest(from_json(${json}, ${types})) AS kept)
      ) USING (id) ORDER BY id`;
  }

  /** A source is its kind, a space, and what it reads. */
  private streamsSql(): string {
    const pairs = [...new Set(this.streamNames)].map((name) => {
      const [kind = ''] = /^\w+ /.exec(name) ?? [];
      return `${literal(name)}: ${literal(kind + this.path(name.slice(kind.length)))}`;
    });
    return `SELECT streams.* REPLACE (names[origin] AS origin, names[source] AS source)
      FROM ${STREAMS} AS streams, (SELECT MAP {${pairs.join(', ')}}::MAP(VARCHAR, VARCHAR) AS names)`;
  }
}
