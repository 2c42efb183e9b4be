import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Column } from '../../../operators/core/columns';
import { notice, problemOf, type Problem } from '../../../operators/core/problem';
import type { Detected, ReadOptions, Shortcut, SqlSession } from '../../../operators/core/services';
import { aliased, identifier, literal, select } from '../../../operators/core/sql';
import { counted, listed, quoted } from '../../../operators/core/wording';
import type { Batch, Targets } from '../reader';
import { BLANK_ROWS, receipt, rejectedRows, wrongEncoding, type Reject } from '../rejects';
import { withTemporaryFile } from '../source';
import { createTable } from '../temporary-tables';
import {
  ColumnTyping,
  evidenceIn,
  firstFitting,
  settle,
  type TypedColumn,
} from '../typing/column-typing';
import { demandedTypes } from '../typing/demands';
import type { Convention } from '../typing/reading';
import {
  asColumn,
  cell,
  convertedColumns,
  isBlankRow,
  missingMarkNotices,
  refuseUnsettled,
  rejectReason,
  verifyTyping,
} from '../typing/text-table';
import { parseRows } from './dialect';
import { isGuardedSql, unguardedSql } from './formula-guard';
import type { Layout } from './layout';
import { countPlainRows, plainPatterns, type PlainPatterns } from './plain-scan';
import { LONGEST_ROW_BYTES, readCsvSql } from './read-csv-sql';
import { NOT_UTF8, unreadableLines } from './rejects';
import { withOneNewline } from './rewrite';

/** How often a late row may widen the types before the file is read as text instead. */
const MOST_WIDENINGS = 3;
const ROWS_TO_LEARN_FROM = 500;

function apostrophesDropped(rows: number): Problem {
  return notice(
    'apostrophes',
    `Dropped the apostrophe that guards a formula in ${counted(rows, 'row')}.`,
    {
      fixes: [{ kind: 'set', label: 'Keep it', setting: ['apostrophes'], value: 'keep' }],
    },
  );
}

/** Reads UTF-8 text of a known layout into a table whose types hold for every row. */
export class CsvTable {
  private readonly typings: ColumnTyping[];
  private readonly quotedColumns: string[];

  constructor(
    private readonly layout: Layout,
    private readonly options: ReadOptions,
    private readonly temporary: string,
  ) {
    const { names, sample } = layout;
    const demanded = demandedTypes(names, options);
    this.quotedColumns = names.filter(
      (_, index) => layout.quotedAsText.includes(index) && !demanded[index],
    );
    this.typings = names.map((name, index) => {
      const typing = new ColumnTyping(
        name,
        options,
        demanded[index] ?? (this.quotedColumns.includes(name) ? 'text' : undefined),
      );
      typing.observe(evidenceIn(sample.map((row) => row[index])));
      return typing;
    });
  }

  /** The columns and notices, going by the values seen so far. */
  describe(): { columns: Column[]; notices: Problem[] } {
    const { columns, notices } = this.settled();
    return {
      columns: columns.map(asColumn),
      notices: [...this.layout.notices, ...this.quotedNotices(), ...notices],
    };
  }

  /** The conventions that the typed columns follow. */
  conventions(): Detected {
    const readings = this.settled().columns.flatMap(({ reading }) => reading ?? []);
    const used = (convention: Convention): boolean =>
      readings.some((each) => each.convention === convention);
    return {
      decimalMark: used(',') ? 'comma' : used('.') ? 'point' : undefined,
      dateOrder: (['day-first', 'month-first'] as const).find(used),
    };
  }

  async read(session: SqlSession, file: string, targets: Targets): Promise<Problem[]> {
    const isPlain = await this.readPlain(session, file, targets.rows);
    const notices = isPlain ? [] : await this.readAsText(session, file, targets);
    return [...this.describe().notices, ...notices];
  }

  private quotedNotices(): Problem[] {
    const { quotedColumns, layout, options } = this;
    if (quotedColumns.length === 0) return [];
    const message = `The values of ${listed(quotedColumns.map(quoted))} are in quotes, unlike the rest of the file, so they stay text.`;
    const types = quotedColumns.map((column) => {
      const cells = layout.sample.map((row) => row[layout.names.indexOf(column)]);
      return { column, type: firstFitting(evidenceIn(cells))?.kind ?? 'number' };
    });
    const value = [...(options.types ?? []), ...types];
    return [
      notice('stored-as-text', message, {
        fixes: [{ kind: 'set', label: 'Convert them', setting: ['types'], value }],
      }),
    ];
  }

  private settled(): ReturnType<typeof settle> {
    // 1.250 has decimals unless semicolons hint at Europe. Nothing is assumed about 1,250.
    const usual = ({ contenders }: ColumnTyping): Convention | undefined =>
      this.layout.separator !== ';' &&
      contenders.some((each) => each.convention === '.' && each.kind === 'number')
        ? '.'
        : undefined;
    return settle(this.typings, usual);
  }

  /** The short way: DuckDB reads typed columns while a scan proves that it may. */
  private plainReading(): { query: Batch['query']; patterns: PlainPatterns } | undefined {
    const { columns } = this.settled();
    const patterns = plainPatterns(this.layout, columns);
    if (!patterns || this.layout.hasBlankRows || this.options.keepBlankRows) return undefined;
    const typed = columns.map((column): [string, string] => [
      column.name,
      column.plain?.convert ? 'VARCHAR' : asColumn(column).type,
    ]);
    const conversions = columns.flatMap(({ name, plain }) =>
      plain?.convert ? aliased(plain.convert(identifier(name)), name) : [],
    );
    const all = conversions.length ? `* REPLACE (${conversions.join(', ')})` : '*';
    // DuckDB skips the blank lines at the end of a file, unless it has only one column.
    const lonely = columns.length === 1 ? 'WHERE #1 IS NOT NULL' : '';
    return {
      query: (files, ...more) =>
        select([all, ...more], readCsvSql(files, this.layout, typed), lonely),
      patterns,
    };
  }

  shortcut(file: string): Shortcut | undefined {
    const plain = this.plainReading();
    return (
      plain && {
        query: plain.query([file]),
        prove: async (signal) => {
          const rows = await countPlainRows(file, plain.patterns, signal);
          return typeof rows === 'string'
            ? undefined
            : [...this.describe().notices, receipt(rows, 0)];
        },
      }
    );
  }

  batch(file: string): Batch | undefined {
    const plain = this.plainReading();
    return (
      plain && {
        query: plain.query,
        prove: async (signal) =>
          typeof (await countPlainRows(file, plain.patterns, signal)) === 'number',
      }
    );
  }

  private async readPlain(session: SqlSession, file: string, table: string): Promise<boolean> {
    let tried = '';
    for (let attempt = 0; attempt <= MOST_WIDENINGS; attempt++) {
      const plain = this.plainReading();
      if (!plain || plain.patterns.row.source === tried) return false;
      tried = plain.patterns.row.source;
      const [proof, read] = await Promise.allSettled([
        countPlainRows(file, plain.patterns, session.signal),
        session.run(`${createTable(table)} AS ${plain.query([file])}`),
      ]);
      if (proof.status === 'rejected') return false;
      if (typeof proof.value === 'number') return read.status === 'fulfilled';
      this.learnFrom(proof.value);
    }
    return false;
  }

  /** Widens the types to fit the rows at which a scan stopped. */
  private learnFrom(text: string): void {
    const { rows, faults } = parseRows(text, this.layout, ROWS_TO_LEARN_FROM);
    // The last row may be cut short, and a row that will be rejected must decide nothing.
    const whole = rows.length > 1 ? rows.slice(0, -1) : rows;
    if (faults > 0 || whole.some((row) => row.length !== this.typings.length)) return;
    for (const [index, typing] of this.typings.entries())
      typing.observe(evidenceIn(whole.map((row) => row[index])));
  }

  /** The general way: read every cell as text, find the types that fit, then convert. */
  private async readAsText(
    session: SqlSession,
    file: string,
    targets: Targets,
  ): Promise<Problem[]> {
    const id = randomUUID().replaceAll('-', '');
    const [texts, errors, scans] = [`texts_${id}`, `errors_${id}`, `scans_${id}`];
    const width = this.typings.length;
    const cells = this.typings.map((_, index): [string, string] => [cell(index), 'VARCHAR']);
    const load = async (source: string): Promise<void> => {
      await session.run(`DROP TABLE IF EXISTS ${errors}; DROP TABLE IF EXISTS ${scans}`);
      const listing = `rejects_table = '${errors}', rejects_scan = '${scans}'`;
      const limits = `max_line_size = ${LONGEST_ROW_BYTES}, buffer_size = ${LONGEST_ROW_BYTES}`;
      await session.run(
        `CREATE OR REPLACE TEMP TABLE ${texts} AS FROM ${readCsvSql([source], this.layout, cells, listing, limits)}`,
      );
    };
    const mixesNewlines = await load(file).then(
      async () => (await session.count(`${errors} WHERE error_type = 'INVALID STATE'`)) > 0,
      (error: unknown) => {
        if (/invalid state/i.test(problemOf(error).message)) return true;
        throw error;
      },
    );
    if (mixesNewlines) {
      const uniform = withOneNewline(createReadStream(file, 'utf8'), this.layout.quote);
      await withTemporaryFile(this.temporary, uniform, session.signal, load);
    }
    await session.run(`INSERT INTO ${targets.rejects} ${unreadableLines(errors, width)}`);
    const notices = await this.convert(session, texts, targets);
    await session.run(`DROP TABLE ${texts}`);
    return notices;
  }

  private async convert(session: SqlSession, texts: string, targets: Targets): Promise<Problem[]> {
    await this.stopOnRejects(session, targets.rejects);
    for (const [index, typing] of this.typings.entries())
      await verifyTyping(session, texts, typing, index);
    const { columns } = this.settled();
    refuseUnsettled(this.typings, columns);

    const reason = rejectReason(columns);
    if (reason) {
      const row = columns.map((_, index) => `coalesce(${cell(index)}, '')`).join(', ');
      await session.run(`
        INSERT INTO ${targets.rejects}
        SELECT 'row ' || rowid + 1, ${reason} AS reason, concat_ws(${literal(this.layout.separator)}, ${row})
        FROM ${texts} WHERE reason IS NOT NULL`);
      await this.stopOnRejects(session, targets.rejects);
    }
    const looksBlank = this.options.keepBlankRows ? 'false' : isBlankRow(columns.length);
    const cells = columns.map((_, index) => cell(index)).join(', ');
    const isMarked =
      this.layout.quotesSparingly && !this.layout.quotesAll
        ? `list_contains([${cells}], '')`
        : 'false';
    const isBlank = `if(${looksBlank}, NOT ${isMarked}, false)`;
    const guarded = await this.countGuarded(session, texts, columns);
    const asText = (text: string): string => {
      const bare = guarded ? unguardedSql(text) : text;
      return this.layout.padded ? `nullif(ltrim(${bare}, ' '), '')` : bare;
    };
    await session.run(`
      ${createTable(targets.rows)} AS
      SELECT ${convertedColumns(columns, asText).join(', ')}
      FROM ${texts} WHERE NOT ${isBlank} AND ${reason ?? 'NULL'} IS NULL`);
    const [{ blank, marked } = { blank: 0, marked: 0 }] = await session.rows<
      Record<'blank' | 'marked', number>
    >(
      `SELECT count(*)::INTEGER AS blank, count(*) FILTER (${isMarked})::INTEGER AS marked FROM ${texts} WHERE ${looksBlank}`,
    );
    // DuckDB skips empty lines itself, so only the layout has seen those.
    const hasBlankRows =
      !this.options.keepBlankRows && (blank > marked || (this.layout.hasBlankRows && marked === 0));
    return [
      ...(hasBlankRows ? [BLANK_ROWS] : []),
      ...(guarded ? [apostrophesDropped(guarded)] : []),
      ...(await missingMarkNotices(session, texts, columns)),
    ];
  }

  private async countGuarded(
    session: SqlSession,
    texts: string,
    columns: TypedColumn[],
  ): Promise<number> {
    const tests = columns.flatMap(({ reading }, index) =>
      reading ? [] : isGuardedSql(cell(index)),
    );
    if (this.options.keepApostrophes || tests.length === 0) return 0;
    return session.count(`${texts} WHERE list_bool_or([${tests.join(', ')}])`);
  }

  private async stopOnRejects(session: SqlSession, rejects: string): Promise<void> {
    const [first] = await session.rows<Reject>(
      `FROM ${rejects} ORDER BY reason <> '${NOT_UTF8}', rowid LIMIT 1`,
    );
    // Skipping would lose every row with an accent, which is never what the user meant.
    if (first?.reason === NOT_UTF8) throw wrongEncoding(`at ${first.place}, ${NOT_UTF8}.`);
    if (first && !this.options.skipRejects) throw rejectedRows(first, await session.count(rejects));
  }
}
