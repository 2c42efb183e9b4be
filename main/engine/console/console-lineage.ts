import path from 'node:path';
import { foldName, sameName } from '../../../operators/core/columns';
import type { Dataset } from '../../../operators/core/services';
import { identifier } from '../../../operators/core/sql';
import { codeTokens, nameOf } from '../../../operators/core/tokens';
import { withArguments, withFilesSpelledOut } from '../../languages/sql/lineage/computed-files';
import { lineageOf, merged, named, type TracedColumn } from '../../languages/sql/lineage/origin';
import {
  columnNamesOf,
  fileOf,
  FIRST_PATH,
  firstThere,
  mayBeTemporary,
  placesOf,
  searchPathOf,
  type Place,
} from '../../languages/sql/lineage/places';
import {
  distinct,
  traceText,
  unread,
  variableKey,
  type Surroundings,
  type Traced,
} from '../../languages/sql/lineage/trace';
import { effectOf, hiddenWrites, type Effect } from '../../languages/sql/statement-effect';
import { sideEffectOf } from '../../languages/sql/side-effect';
import type { WriteRecord } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import { listTables } from '../../stores/tables/table-list';
import type { Workspace } from '../../stores/workspace/workspace';
import type { Tracing } from '../results/results';

export type Written = Omit<WriteRecord, 'origin' | 'language' | 'statement'>;

const sqlOf = (names: string[], place: Place | undefined): string =>
  place?.sql ?? `temp.main.${identifier(names.at(-1) ?? '')}`;

const consoles = new WeakMap<Session['connection'], ConsoleLineage>();

/** Works out what one console's statements write, and where the values come from. */
export class ConsoleLineage {
  private searchPath = FIRST_PATH;
  /** A temporary table is no dataset, so whatever reads it is traced to what filled it. */
  private temporary = new Map<string, Traced>();
  /** The same, as a rollback would leave them. */
  private committed = this.temporary;
  private readonly prepared = new Map<string, string>();
  private readonly variables = new Map<string, Traced>();
  private collections = new Map<string, Traced>();

  /** For statements that no console runs. Otherwise, ask `of`. */
  constructor(private readonly workspace: Workspace) {}

  static of(workspace: Workspace, { connection }: Session): ConsoleLineage {
    const lineage = consoles.get(connection) ?? new ConsoleLineage(workspace);
    consoles.set(connection, lineage);
    return lineage;
  }

  /** The collections that the next statement may read, by the names that it has for them. */
  see(collections: ReadonlyMap<string, Dataset>): void {
    this.collections = new Map(
      Array.from(collections, ([name, dataset]) => [name, unread([dataset])]),
    );
  }

  /** Traces a query later, on any session, with its names meaning what they do now. */
  later(query: string): Tracing {
    const surroundings = this.surroundings();
    return async (session, names) => {
      const { reads, columns } = await traceText(session, query, surroundings);
      const known = named(columns, names);
      return { reads, columns: known && lineageOf(known) };
    };
  }

  /** Calls `run`, which runs `sql`, and tells `written` what that wrote outside the console. */
  async observe<T>(
    session: Session,
    sql: string,
    written: (write: Written) => void,
    run: () => Promise<T>,
  ): Promise<T> {
    const [first, second, third] = codeTokens(sql.slice(0, 500));
    const [verb, name] = [first?.text.toUpperCase(), foldName(second ? nameOf(second) : '')];
    const meant = await this.meant(session, sql);
    const effect = effectOf(meant);
    const conclude = effect.kind === 'other' && (await this.foresee(session, sql, written));
    const result = await hiddenWrites(meant).reduce(
      (inner, write) => () => this.observeWrite(session, write, written, inner),
      () => this.observeEffect(session, effect, written, run),
    )();
    if (conclude) await conclude();
    if (verb === 'PREPARE') this.prepared.set(name, sql.slice(third?.end).trim());
    if (effect.kind === 'begin') this.temporary = new Map(this.committed);
    if (verb === 'COMMIT' || verb === 'END') this.committed = this.temporary;
    if (effect.kind === 'end') this.rollBack();
    if (/^(USE|SET|RESET|ATTACH|DETACH)$/.test(verb ?? ''))
      this.searchPath = await searchPathOf(session);
    return result;
  }

  /** Forgets what an open transaction did to temporary tables. */
  rollBack(): void {
    this.temporary = this.committed;
  }

  /** The statement that an EXECUTE stands for, and with the names that it computes for its files. */
  meant(session: Session, sql: string): Promise<string> {
    const [first, second] = codeTokens(sql.slice(0, 500));
    const isExecute = first?.text.toUpperCase() === 'EXECUTE' && second;
    const prepared = isExecute && this.prepared.get(foldName(nameOf(second)));
    return withFilesSpelledOut(session, prepared ? withArguments(prepared, sql) : sql);
  }

  /** For a statement that names no table to write. It gives what to do once that has run. */
  private async foresee(
    session: Session,
    sql: string,
    written: (write: Written) => void,
  ): Promise<(() => unknown) | undefined> {
    const effect = sideEffectOf(sql);
    if (!effect) return undefined;
    const { kind, name } = effect;
    if (kind === 'macro')
      // On another session, since the user's transaction may be another database's.
      return () =>
        this.workspace.database.withSession(session, (own) =>
          this.workspace.writes.noteMacro(own, name),
        );
    if (kind === 'variable') {
      const traced = await traceText(session, effect.query, this.surroundings());
      return () => this.variables.set(variableKey(name), traced);
    }
    if (!sameName(effect.database ?? this.searchPath.current, DATABASE)) return undefined;
    const tables = (await listTables(session)).map((table): Dataset => ({
      kind: 'table',
      name: table.name,
    }));
    if (kind === 'drop-schema')
      return () => {
        for (const target of tables)
          if (foldName(target.name).startsWith(`${foldName(name)}.`))
            written({ target, reads: [], action: 'drop' });
      };
    const file = kind === 'copy-database' ? fileOf(name, this.searchPath) : name;
    return () => file && written({ target: this.file(file), reads: tables });
  }

  private async observeEffect<T>(
    session: Session,
    effect: Effect,
    written: (write: Written) => void,
    run: () => Promise<T>,
  ): Promise<T> {
    if (effect.kind === 'write') return this.observeWrite(session, effect, written, run);
    const traced =
      effect.kind === 'export'
        ? await traceText(session, effect.query, this.surroundings())
        : undefined;
    const result = await run();
    if (effect.kind === 'export' && traced) {
      const columns = traced.columns?.every(({ name }) => name)
        ? lineageOf(traced.columns)
        : undefined;
      written({ target: this.file(effect.file), reads: traced.reads, columns, isFresh: true });
    }
    return result;
  }

  /** The table that a write goes to. Nothing for a temporary one. */
  private async placeOf(
    session: Session,
    { target, isTemporary, isCreate }: Extract<Effect, { kind: 'write' }>,
  ): Promise<Place | undefined> {
    const isHidden =
      !isCreate && mayBeTemporary(target) && this.temporary.has(foldName(target.at(-1) ?? ''));
    if (isTemporary || isHidden || (target.length > 1 && sameName(target[0] ?? '', 'temp')))
      return undefined;
    const places = placesOf(target, this.searchPath);
    return (!isCreate && places.length > 1 && (await firstThere(session, places))) || places[0];
  }

  private async observeWrite<T>(
    session: Session,
    effect: Extract<Effect, { kind: 'write' }>,
    written: (write: Written) => void,
    run: () => Promise<T>,
  ): Promise<T> {
    const {
      target: names,
      query,
      into,
      files = [],
      crossed = [],
      isFresh,
      unless,
      isDrop,
      rename,
    } = effect;
    const place = await this.placeOf(session, effect);
    const sql = sqlOf(names, place);
    if (unless && !!(await columnNamesOf(session, sql)) === (unless === 'there')) return run();
    // Before it runs, since it may replace what it reads.
    const traced: Traced = query
      ? await traceText(session, query, this.surroundings())
      : { reads: files.map((file) => this.file(file)), columns: files.length ? undefined : [] };
    const result = await run();
    const targets = async (): Promise<string[]> =>
      Array.isArray(into) ? into : ((await columnNamesOf(session, sql)) ?? []);
    const byName = traced.columns?.every(({ name }) => name) ? traced.columns : undefined;
    // By position, nothing says what a file calls the column that goes into each.
    const isBlind = !effect.keepsNames && traced.columns?.some(({ rest }) => rest);
    const inOrder = into === 'any' || isBlind ? undefined : traced.columns;
    const filled = !query || into === 'by-name' ? byName : named(inOrder, await targets());
    const own = crossed.length ? await columnNamesOf(session, sql) : [];
    const isCrossed = own?.some((column) => crossed.some((name) => sameName(name, column)));
    const columns = isCrossed ? undefined : filled;
    const target = place?.dataset;
    if (!target) {
      const { reads } = traced;
      if (!place?.file) await this.keepTemporary(session, effect, place, { reads, columns });
      else if (reads.length > 0) written({ target: this.file(place.file), reads });
      return result;
    }
    if (!rename)
      written({
        target,
        reads: isCrossed ? distinct([...traced.reads, target]) : traced.reads,
        columns: columns && lineageOf(columns),
        isFresh,
        action: isDrop ? 'drop' : undefined,
      });
    else if (rename.column)
      written({
        target,
        reads: [],
        action: 'rename-column',
        columns: [{ name: rename.to, from: [{ dataset: target, column: rename.column }] }],
      });
    else
      written({
        target: { ...target, name: target.name.slice(0, -(names.at(-1) ?? '').length) + rename.to },
        reads: [target],
        action: 'rename',
      });
    return result;
  }

  private async keepTemporary(
    session: Session,
    { target, query, isFresh, isView, isDrop, rename }: Extract<Effect, { kind: 'write' }>,
    place: Place | undefined,
    added: Traced,
  ): Promise<void> {
    // A table of a database in memory goes by its name in full.
    const keyFor = (name: string): string =>
      foldName(
        place ? (placesOf([...target.slice(0, -1), name], this.searchPath)[0]?.sql ?? name) : name,
      );
    const key = foldName(place?.sql ?? target.at(-1) ?? '');
    const before = isFresh ? { reads: [], columns: [] } : this.temporary.get(key);
    this.temporary.delete(key);
    if (isDrop || !before) return;
    if (rename)
      return void this.temporary.set(
        rename.column ? key : keyFor(rename.to),
        rename.column ? { reads: before.reads } : before,
      );
    const parts = before.columns && added.columns && [...before.columns, ...added.columns];
    const originOf = (name: string): TracedColumn => ({
      name,
      origin: merged(
        parts?.flatMap((each) => (sameName(each.name, name) ? each.origin : [])) ?? [],
      ),
    });
    const columns = parts && (await columnNamesOf(session, sqlOf(target, place)))?.map(originOf);
    this.temporary.set(key, {
      reads: distinct([...before.reads, ...added.reads]),
      columns,
      view: isView ? query : undefined,
    });
  }

  private file(name: string): Dataset {
    return this.workspace.recorded({ kind: 'file', name: path.resolve(name) });
  }

  private surroundings(): Surroundings {
    return {
      searchPath: this.searchPath,
      own: new Map([...this.collections, ...this.temporary, ...this.variables]),
      macros: this.workspace.writes.macros,
      workspace: this.workspace,
    };
  }
}
