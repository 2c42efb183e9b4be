import type { ColumnLineage } from '../../../operators/core/lineage';
import type { Dataset } from '../../../operators/core/services';
import type { Session } from '../tables/session';
import { WRITES, type WriteRecord } from './write-log';

const VIEW =
  /^(?:\s|--.*\n|\/\*[^]*?\*\/)*(?:CREATE\s+(?:OR\s+REPLACE\s+)?(?:RECURSIVE\s+)?|ALTER\s+)VIEW\b/i;

/** What a write did, apart from when. A job that runs every day has one recipe. */
export class Recipe {
  readonly origin: string;
  readonly language: string;
  readonly statement: string;
  readonly reads: Dataset[];
  readonly target: Dataset;
  readonly isFresh: boolean;
  readonly isView: boolean;
  readonly action: WriteRecord['action'];
  private parsed: ColumnLineage[] | undefined;

  constructor(private readonly row: RecipeRow) {
    ({ origin: this.origin, language: this.language, statement: this.statement } = row);
    ({ reads: this.reads, target: this.target } = row);
    this.action = row.action ?? undefined;
    this.isView = !this.action && VIEW.test(row.statement);
    this.isFresh = row.fresh || this.isView;
  }

  /** Parsed on first use, since most of a long history is never looked at. */
  get columns(): ColumnLineage[] | undefined {
    return (this.parsed ??= this.row.columns
      ? (JSON.parse(this.row.columns) as ColumnLineage[])
      : undefined);
  }
}

export interface Write {
  id: number;
  /** Milliseconds since 1970. The writes of one transaction share it. */
  at: number;
  run?: string;
  recipe: Recipe;
}

interface RecipeRow {
  origin: string;
  language: string;
  statement: string;
  reads: Dataset[];
  target: Dataset;
  fresh: boolean;
  action: WriteRecord['action'] | null;
  columns: string | null;
}

export function countWrites(session: Session, upTo: number): Promise<number> {
  return session.count(`${WRITES} WHERE id <= ${upTo}`);
}

/** A long log is read in pieces, or its text would take several times the memory of what is kept. */
const IDS_AT_A_TIME = 50_000;

/** The writes after one, in order. They cross as JSON, which is read several times faster than rows. */
export async function readWrites(session: Session, after: number): Promise<Write[]> {
  const recipes = new Map<string, Recipe>();
  const writes: Write[] = [];
  for (let upTo = after; ;) {
    const [[first] = []] = await session.cells(`SELECT min(id) FROM ${WRITES} WHERE id > ${upTo}`);
    if (first === null) break;
    const from = upTo;
    upTo = Number(first) + IDS_AT_A_TIME;
    const rows = await session.cells(`
      SELECT CAST(to_json({origin: origin, language: language, statement: statement, reads: reads,
          target: target, fresh: fresh, action: action, columns: columns}) AS VARCHAR) AS recipe,
        CAST(to_json(list({id: id, "at": epoch_us(written_at) / 1000, run: run})) AS VARCHAR)
      FROM ${WRITES} WHERE id > ${from} AND id <= ${upTo}
      GROUP BY origin, language, statement, reads, target, fresh, action, columns`);
    for (const [row, times] of rows as [string, string][]) {
      const recipe = recipes.get(row) ?? new Recipe(JSON.parse(row) as RecipeRow);
      recipes.set(row, recipe);
      for (const { id, at, run } of JSON.parse(times) as Write[])
        writes.push({ id, at, run: run ?? undefined, recipe });
    }
  }
  return writes.toSorted((left, right) => left.id - right.id);
}
