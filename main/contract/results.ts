import { z } from 'zod';
import type { Column } from '../../operators/core/columns';
import { ALL_TESTS } from '../../operators/core/conditions';
import { returning } from './call';

export type Cell = string | number | boolean | null | Cell[] | { [key: string]: Cell };

/** A table held by the engine. The window asks for its rows a page at a time. */
export interface ResultHandle {
  id: string;
  columns: Column[];
  rows: number;
  /** Set when the handle holds only the first rows of this many. */
  rowsInAll?: number;
}

export const LONGEST_PAGE = 100_000;
/** A result of no more rows is paged without a table. */
export const FEW_ROWS = 100;

const id = z.string();
const index = z.int().nonnegative();

export const sortSchema = z.object({ column: index, descending: z.boolean() });
export const filterSchema = z.object({ column: index, test: z.enum(ALL_TESTS), value: z.string() });
export type GridSort = z.output<typeof sortSchema>;
export type GridFilter = z.output<typeof filterSchema>;

export const resultCalls = {
  'result.page': returning<Cell[][]>()(
    z.object({ id, offset: index, limit: index.max(LONGEST_PAGE) }),
  ),
  /** A sorted and filtered copy, with a handle of its own. */
  'result.view': returning<ResultHandle>()(
    z.object({ id, sort: z.array(sortSchema), filters: z.array(filterSchema) }),
  ),
  /** Tab-separated text for the clipboard. */
  'result.text': returning<string>()(
    z.object({
      id,
      offset: index,
      limit: index,
      columns: z.array(index).min(1),
      header: z.boolean(),
    }),
  ),
  'result.store': returning<void>()(
    z.object({ id, table: z.string().min(1), replace: z.boolean() }),
  ),
  'result.release': returning<void>()(z.object({ id })),
};
