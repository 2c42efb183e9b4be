import { namesOf, type Column } from '../../../operators/core/columns';
import {
  problemOf,
  SluiceError,
  type Fix,
  type SettingPath,
  type Span,
} from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { aliased, identifier } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import type { Session } from '../../stores/tables/session';
import { fuse, keyOf, type Step } from './step';

/** SQL from a setting: as the user wrote it, and with its parameters bound. */
export interface UserSql {
  setting: SettingPath;
  written: string;
  bound: string;
}

const MOST_REMEMBERED = 20_000;
const DESCRIBE = 'DESCRIBE ';

function emptyTable(columns: readonly Column[]): string {
  const items = columns.map(({ name, type }) => aliased(`CAST(NULL AS ${type})`, name));
  return `SELECT ${items.join(', ')} WHERE false`;
}

function spanInWritten({ written, bound }: UserSql, { start, end }: Span): Span | undefined {
  const exact = written.indexOf(bound);
  const at = exact < 0 ? written.indexOf(bound.slice(start, end)) : exact + start;
  return at < 0 ? undefined : { start: at, end: Math.min(written.length, at + end - start) };
}

function columnFixes({ setting, written }: UserSql, span: Span, inputs: readonly Step[]): Fix[] {
  const columns = inputs.flatMap((input) => namesOf(input.columns));
  return similarNames(written.slice(span.start, span.end), columns).map((name) => {
    const spelled = /^[a-z_]\w*$/i.test(name) ? name : identifier(name);
    const value = written.slice(0, span.start) + spelled + written.slice(span.end);
    return { kind: 'set', label: `Use ${quoted(name)}`, setting, value };
  });
}

/** Moves an error's place from the generated query to the setting that the user typed. */
export function inUserTerms(
  error: unknown,
  sql: string,
  pieces: readonly UserSql[],
  inputs: readonly Step[],
): SluiceError {
  const { span: found, ...problem } = problemOf(error);
  const at = found?.start ?? -1;
  const startOf = ({ bound }: UserSql): number => sql.lastIndexOf(bound, at);
  // An unfinished expression is only noticed at the bracket that follows it.
  const within =
    found &&
    pieces.find((each) => startOf(each) >= 0 && at <= startOf(each) + each.bound.length + 1);
  const piece = within ?? (pieces.length === 1 ? pieces[0] : undefined);
  if (!found || !within) return SluiceError.from({ ...problem, setting: piece?.setting }, error);

  const start = at - startOf(within);
  if (start >= within.bound.length) {
    const span = {
      start: Math.max(0, within.written.trimEnd().length - 1),
      end: within.written.trimEnd().length,
    };
    const message =
      problem.code === 'syntax' ? 'This ends before it is complete.' : problem.message;
    return SluiceError.from({ ...problem, message, setting: within.setting, span }, error);
  }
  const span = spanInWritten(within, { start, end: start + found.end - at });
  const fixes =
    span && problem.code === 'missing-column' ? columnFixes(within, span, inputs) : undefined;
  return SluiceError.from({ ...problem, setting: within.setting, span, fixes }, error);
}

/** Finds a query's columns by having DuckDB bind it over empty inputs, so no rule is restated here. */
export class Binder {
  private readonly known = new Map<string, Column[]>();

  /** `versions` stands for whatever else the query names. Without it nothing is remembered. */
  async columnsOf(
    session: Session,
    query: string,
    inputs: readonly Step[],
    pieces: readonly UserSql[],
    versions: string | undefined,
  ): Promise<Column[]> {
    const stubs = inputs.map(({ port, columns }) => ({
      port,
      query: emptyTable(columns),
      isScan: true,
    }));
    const sql = fuse([...stubs, { port: '.', query, isScan: false }]);
    const key = keyOf(sql, versions);
    const columns =
      this.known.get(key) ??
      (await session.describe(sql).catch((error: unknown) => {
        throw inUserTerms(error, DESCRIBE + sql, pieces, inputs);
      }));
    if (this.known.size >= MOST_REMEMBERED) this.known.clear();
    if (versions !== undefined) this.known.set(key, columns);
    return columns;
  }
}
