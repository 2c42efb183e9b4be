// An import's part files. They are written aside, and move into the files area once all are whole.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import {
  distinctlyNamed,
  familyOf,
  namesOf,
  sameName,
  type Column,
} from '../../../../operators/core/columns';
import { problemOf, SluiceError, warning, type Problem } from '../../../../operators/core/problem';
import { counted, quoted } from '../../../../operators/core/wording';
import { withServerTypes } from '../../../connectors/fill-table';
import { ambiguousSql, writeDelimitedSql } from '../../../formats/delimited/delimited-writer';
import { explainFor } from '../../../formats/file-errors';
import { writeParquet } from '../../../formats/parquet/parquet-writer';
import { flush, moveSync } from '../../../formats/whole-file';
import type { FolderTarget } from '../../../languages/sqoop/requests';
import { FilesArea } from '../../../stores/files/file-operations';
import type { Destination, Commit } from './destination';
import type { Pulled } from './pull';
import { folderRecords, formatOfFile } from './records';
import { orderedSql } from './split';
import { asTabText, spool, spooledRows } from './spool';
import { columnNamed } from './remote-names';
import type { Transfer } from './transfer';

interface Written {
  rows: number;
  notices: Problem[];
}

async function writeText(
  { session }: Transfer,
  { delimiters }: FolderTarget,
  { all, parts, columns }: Pulled,
  files: string[],
): Promise<Written> {
  const fields = columns.map(({ type }, at) => ({
    sql: type === 'FLOAT' ? `CAST(CAST(c${at} AS FLOAT) AS VARCHAR)` : `c${at}`,
    isText: type === 'VARCHAR',
    isPlain: /^(number|date)$/.test(familyOf(type)),
  }));
  let rows = 0;
  for (const [at, part] of parts.entries()) {
    const [[count] = []] = await session.cells(
      writeDelimitedSql(part, fields, delimiters, files[at] ?? ''),
    );
    rows += Number(count);
  }
  const test = ambiguousSql(fields, delimiters);
  const ambiguous = test ? await session.count(`${all} WHERE ${test}`) : 0;
  const message = `With nothing to enclose fields, ${counted(ambiguous, 'row')} cannot be read back unchanged.`;
  return { rows, notices: ambiguous ? [warning('ambiguous-text', message)] : [] };
}

async function writeTyped(
  { session, scratch }: Transfer,
  { format }: FolderTarget,
  { all, parts, columns }: Pulled,
  files: string[],
): Promise<Written> {
  const write =
    format === 'avro'
      ? (await import('../../../formats/avro/avro-writer')).writeAvro
      : writeParquet;
  const rows = await session.count(all);
  const { notices } = await withServerTypes(session, all, columns, async (casts, typed) => {
    for (const [at, part] of parts.entries()) {
      const [from, file] = [`(SELECT ${casts.join(', ')} FROM ${part})`, files[at] ?? ''];
      await write({
        session,
        from,
        columns: typed,
        rows,
        file,
        isCompressed: false,
        options: {},
        temporary: scratch,
      });
    }
  });
  return { rows, notices };
}

export class FolderDestination implements Destination {
  readonly dataset;
  readonly title: string;
  readonly isSplit = true;
  private readonly area: FilesArea;
  private readonly location: string;

  constructor(
    private readonly transfer: Transfer,
    private readonly target: FolderTarget,
    private readonly mergeKeys: string[],
  ) {
    const { workspace } = transfer.resources;
    this.area = new FilesArea(workspace);
    this.location = path.resolve(this.area.locate(target.folder));
    this.title = this.area.nameOf(this.location);
    this.dataset = workspace.recorded({ kind: 'file', name: this.location });
  }

  async exists(): Promise<boolean> {
    return existsSync(this.location);
  }

  async check(names: string[]): Promise<void> {
    const { target, title, location } = this;
    if (title === '/')
      throw new SluiceError(
        'usage',
        'The target must be a folder inside the files area, not all of it.',
      );
    if (!existsSync(location)) return;
    if (target.ifExists === 'fail' || !statSync(location).isDirectory())
      throw new SluiceError('file-exists', `The output directory ${title} already exists.`, {
        hint: 'Choose another --target-dir, replace it with --delete-target-dir, or add to it with --append.',
      });
    const held = (await this.area.dataFiles(title)).find(({ bytes }) => bytes > 0);
    const format = held && (await formatOfFile(held.location, this.transfer.scratch));
    if (target.ifExists === 'append' && format && format !== target.format)
      throw new SluiceError(
        'mixed-files',
        `${title} holds ${format} files, so ${target.format} cannot be added.`,
      );
    if (target.ifExists === 'append' && format === 'text') await this.checkFields(names);
  }

  /** Text has no header, so a new part must have the same fields in the same places as the old. */
  private async checkFields(names: string[]): Promise<void> {
    const { transfer, title } = this;
    const held = await transfer.resources.workspace.writes.latestColumns(
      transfer.session,
      this.dataset,
    );
    const hint =
      'Import into another folder, or give the same fields with --columns or --query, and the same separators.';
    if (
      held &&
      (held.length !== names.length || held.some((name, at) => !sameName(name, names[at] ?? '')))
    )
      throw new SluiceError(
        'other-columns',
        `${title} holds the columns ${held.join(', ')}, so rows of ${names.join(', ')} cannot be added.`,
        { hint },
      );
    // Without either mark, not even the right files are sure to have the right number of fields.
    const { delimiters } = this.target;
    if (!delimiters.quote && !delimiters.escape) return;
    const records = await folderRecords(transfer, title, delimiters);
    try {
      for await (const rows of records.rows(names.map((name) => ({ name, type: 'VARCHAR' }))))
        if (rows.length > 0) return;
    } catch (error) {
      const { code, message } = problemOf(error);
      if (code !== 'bad-record') throw error;
      throw new SluiceError('other-columns', `These rows cannot be added to ${title}. ${message}`, {
        hint,
      });
    }
  }

  async fill(incoming: Pulled, commit: Commit): Promise<Written & { detail: string }> {
    const { transfer, target, location } = this;
    const adds = target.ifExists === 'append' && existsSync(location);
    const added = adds ? await transfer.session.count(incoming.all) : undefined;
    if (added === 0) {
      await commit(false, async () => undefined);
      return { rows: 0, notices: [], detail: `${this.title} is unchanged` };
    }
    const merges = adds && this.mergeKeys.length > 0;
    const rows = merges ? await this.merged(incoming) : incoming;
    const staging = await mkdtemp(path.join(transfer.scratch, 'parts-'));
    const names = this.partNames(rows.parts.length, merges ? 'r' : 'm', adds && !merges);
    const files = names.map((name) => path.join(staging, name));
    const written = await (target.format === 'text' ? writeText : writeTyped)(
      transfer,
      target,
      rows,
      files,
    );
    for (const file of files) await flush(file);
    const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
    await commit(!adds, async () => {
      await this.check(namesOf(distinctlyNamed(incoming.columns)));
      try {
        this.publish(staging, adds && !merges);
      } catch (error) {
        explainFor(this.title)(error);
      }
    });
    const detail = `${counted(bytes, 'byte')} in ${counted(files.length, 'part')}, in ${this.title}`;
    return { ...written, rows: added ?? written.rows, detail };
  }

  private partNames(count: number, stage: 'm' | 'r', adds: boolean): string[] {
    const { format, isCompressed } = this.target;
    const taken = adds
      ? readdirSync(this.location).map((name) => Number(/^part-\w-(\d+)/.exec(name)?.[1] ?? -1))
      : [];
    const first = taken.reduce((most, each) => Math.max(most, each), -1) + 1;
    const suffix = format === 'text' ? (isCompressed ? '.gz' : '') : `.${format}`;
    return Array.from(
      { length: count },
      (_, at) => `part-${stage}-${String(first + at).padStart(5, '0')}${suffix}`,
    );
  }

  /** The folder's rows whose keys are not among the new ones, and then those. */
  private async merged(incoming: Pulled): Promise<Pulled> {
    const { transfer, title } = this;
    const { columns } = incoming;
    const held = await folderRecords(transfer, title, this.target.delimiters);
    const typed = held.columns;
    if (typed && typed.length !== columns.length)
      throw new SluiceError(
        'extra-column',
        `The files in ${quoted(title)} have other columns than the new rows.`,
      );
    const old = await spool(
      transfer.scratch,
      columns.length,
      asTabText(
        held.rows(
          typed?.map((_, at) => columnNamed(typed, columns[at]?.name ?? '', title)) ?? columns,
        ),
      ),
    );
    const same = this.mergeKeys.map((name) => {
      const column: Column = columnNamed(columns, name, 'The import');
      const key = (side: string): string =>
        orderedSql(`${side}.c${columns.indexOf(column)}`, column);
      return `${key('kept')} IS NOT DISTINCT FROM ${key('incoming')}`;
    });
    const items = columns.map((_, at) => `c${at}`).join(', ');
    const all = `(FROM ${spooledRows([old], columns)} kept ANTI JOIN ${incoming.all} incoming ON ${same.join(' AND ')}
      UNION ALL SELECT ${items} FROM ${incoming.all})`;
    return { columns, all, parts: [all] };
  }

  /** Synchronous, so that no other job of this engine comes between the check and the move. */
  private publish(staging: string, adds: boolean): void {
    const { location } = this;
    if (adds) {
      const names = readdirSync(staging);
      if (names.some((name) => existsSync(path.join(location, name))))
        throw new SluiceError('file-exists', `Another import has just added to ${this.title}.`);
      for (const name of names) moveSync(path.join(staging, name), path.join(location, name));
      return;
    }
    mkdirSync(path.dirname(location), { recursive: true });
    // Beside it, and not among the temporary files: those are deleted after a crash.
    const old = path.join(path.dirname(location), `.${randomUUID()}.part`);
    if (existsSync(location)) moveSync(location, old);
    try {
      moveSync(staging, location);
    } catch (error) {
      if (existsSync(old)) moveSync(old, location);
      throw error;
    }
    rmSync(old, { recursive: true, force: true });
  }
}
