import path from 'node:path';
import {
  familyOf,
  findColumn,
  foldName,
  namesOf,
  sameName,
  without,
  type Column,
} from '../../operators/core/columns';
import { notice, SluiceError, type Problem } from '../../operators/core/problem';
import type { ReadOptions, SqlSession } from '../../operators/core/services';
import { aliased, identifier, literal } from '../../operators/core/sql';
import { counted, listed, quoted } from '../../operators/core/wording';
import { readAlike } from './alike-files';
import { named, naming, type Reader, type Targets } from './reader';
import { createRejects } from './rejects';
import type { Source } from './source';
import { temporaryName } from './temporary-tables';
import { demandedTypes } from './typing/demands';
import { fillRetyped, retypedColumns } from './typing/retype';

/** A preview of many files reads this many of them. */
export const FIRST_FILES = 20;

type Open = (source: Source, options: ReadOptions) => Promise<Reader>;

interface Part extends Targets {
  source: Source;
  label: string;
  columns: Column[];
  notices: Problem[];
}

/** Every column once, in the order in which they turn up. */
function allColumns(parts: { columns: Column[] }[]): Column[] {
  const all = new Map<string, Column>();
  for (const column of parts.flatMap(({ columns }) => columns))
    if (!all.has(foldName(column.name))) all.set(foldName(column.name), column);
  return [...all.values()];
}

/** The shortest paths that tell the files apart. */
function labelsOf(sources: Source[]): string[] {
  let folder = path.dirname(sources[0]?.file ?? '');
  const holdsAll = (): boolean =>
    sources.every(({ file }) => file.startsWith(path.join(folder, path.sep)));
  while (!holdsAll() && folder !== path.dirname(folder)) folder = path.dirname(folder);
  return sources.map(({ file }) => path.relative(folder, file).replaceAll(path.sep, '/'));
}

/** Columns to which the files give different types. Joining them as they are could alter values. */
function disputed(parts: Part[]): string[] {
  return namesOf(allColumns(parts)).filter((name) => {
    const types = new Set(parts.flatMap(({ columns }) => findColumn(columns, name)?.type ?? []));
    const areNested = [...types].every((type) => familyOf(type) === 'nested' && type !== 'JSON');
    return types.size > 1 && !areNested;
  });
}

const filesRead = (count: number): Problem => notice('files', `Read ${counted(count, 'file')}.`);

function noticesOf(
  parts: Pick<Part, 'label' | 'columns' | 'notices'>[],
  retyped: string[],
): Problem[] {
  const names = namesOf(allColumns(parts));
  // What one file left open may have been settled by the others.
  const isOutdated = ({ code, message }: Problem): boolean =>
    code.endsWith('-column') && retyped.some((name) => message.startsWith(`${quoted(name)} stays`));
  return parts.flatMap(({ label, columns, notices }) => {
    const absent = names.filter((name) => !findColumn(columns, name)).map(quoted);
    return [
      ...notices
        .filter((each) => !isOutdated(each))
        .map((each) => ({ ...each, message: `${label}: ${each.message}` })),
      ...(absent.length ? [notice('absent-columns', `${label} has no ${listed(absent)}.`)] : []),
    ];
  });
}

/** Files as one table, their columns matched by name. Each file has its own settings detected. */
export async function openSeveral(
  sources: Source[],
  options: ReadOptions,
  open: Open,
): Promise<Reader> {
  const { fileColumn, types = [] } = options;
  const subject = `The ${counted(sources.length, 'file')}`;
  const labels = labelsOf(sources);
  const untyped = { ...options, types: [] };
  const readers: Reader[] = [];
  for (const source of sources) readers.push(await open(source, untyped));
  const found = allColumns(readers);
  if (fileColumn && findColumn(found, fileColumn)) {
    throw new SluiceError('bad-setting', `The files have a column ${quoted(fileColumn)} already.`, {
      setting: ['fileColumn'],
    });
  }
  const added = fileColumn ? [{ name: fileColumn, type: 'VARCHAR' }] : [];
  try {
    demandedTypes(namesOf(found), options);
  } catch (error) {
    throw naming(subject, error);
  }

  async function fill(
    session: SqlSession,
    part: Part,
    reader: Reader,
    isBrief: boolean,
  ): Promise<void> {
    await createRejects(session, part.rejects);
    part.notices = await reader.read(session, part, isBrief && part.source.isLarge);
    part.columns = await session.describe(`FROM ${part.rows}`);
  }

  async function read(session: SqlSession, targets: Targets, isBrief: boolean): Promise<Problem[]> {
    const origin = fileColumn ? { fileColumn, labels } : undefined;
    if (
      isBrief ||
      types.length ||
      !(await readAlike(session, sources, readers, targets.rows, origin))
    )
      return readEach(session, targets, isBrief);
    const parts = readers.map((reader, at) => ({ ...reader, label: labels[at] ?? '' }));
    return [filesRead(parts.length), ...noticesOf(parts, [])];
  }

  async function readEach(
    session: SqlSession,
    targets: Targets,
    isBrief: boolean,
  ): Promise<Problem[]> {
    const parts = sources.slice(0, isBrief ? FIRST_FILES : undefined).map((source, at): Part => ({
      source,
      label: labels[at] ?? '',
      rows: temporaryName(),
      rejects: temporaryName(),
      columns: [],
      notices: [],
    }));
    for (const [at, part] of parts.entries())
      await fill(session, part, readers[at] as Reader, isBrief);
    // Such columns are read again as they are written, and typed over the rows of all the files.
    const demanded = types.map(({ column }) => column);
    const retyped = [...disputed(parts), ...demanded];
    const numbers = retyped.filter((name) =>
      parts.every(
        ({ columns }) => familyOf(findColumn(columns, name)?.type ?? 'BIGINT') === 'number',
      ),
    );
    const isNumberInAll = (name: string): boolean => numbers.some((each) => sameName(each, name));
    const pointed: string[] = [];
    for (const [at, part] of parts.entries()) {
      const own = part.columns.filter(
        ({ name, type }) => type !== 'VARCHAR' && retyped.some((each) => sameName(each, name)),
      );
      // Numbers are known to be numbers, however each file spells them, unless another has text there.
      const unsure = own.filter(
        ({ name }) => !isNumberInAll(name) || demanded.some((each) => sameName(each, name)),
      );
      pointed.push(...namesOf(without(own, unsure)));
      if (unsure.length === 0) continue;
      if (readers[at]?.detected.format !== 'csv') pointed.push(...namesOf(unsure));
      const asText = unsure.map(({ name }) => ({ column: name, type: 'text' as const }));
      await fill(session, part, await open(part.source, { ...options, types: asText }), isBrief);
    }

    const selects = parts.map(({ rows, label, columns }) => {
      const items = namesOf(columns).map((name) =>
        retyped.some((each) => sameName(each, name))
          ? aliased(`CAST(${identifier(name)} AS VARCHAR)`, name)
          : identifier(name),
      );
      const origin = fileColumn ? `, ${aliased(literal(label), fileColumn)}` : '';
      return `SELECT ${items.join(', ')}${origin} FROM ${rows}`;
    });
    const columns = [...allColumns(parts), ...added];
    const byName = (names: string[]): string[] =>
      names.map((name) => findColumn(columns, name)?.name ?? name);
    const query = `SELECT ${namesOf(columns).map(identifier).join(', ')} FROM (${balancedUnion(selects)})`;
    for (const { label, rejects } of parts) {
      await session.run(
        `INSERT INTO ${targets.rejects} SELECT ${literal(`${label}, `)} || place, reason, text FROM ${rejects}`,
      );
    }
    const typing = await fillRetyped(
      session,
      { query, columns, open: retyped, pointed: byName(pointed) },
      options,
      targets,
    );
    for (const { rows, rejects } of parts)
      await session.run(`DROP TABLE ${rows}; DROP TABLE ${rejects}`);
    return [filesRead(parts.length), ...noticesOf(parts, retyped), ...typing];
  }

  return named(subject, {
    columns: [...retypedColumns(found, options), ...added],
    notices: [],
    detected: { ...readers[0]?.detected, files: labels },
    read,
  });
}

/** A tree of unions, since a chain of a thousand would be deeper than DuckDB allows. */
function balancedUnion(selects: string[]): string {
  if (selects.length === 1) return selects.join('');
  const half = Math.ceil(selects.length / 2);
  return `(${balancedUnion(selects.slice(0, half))}) UNION ALL BY NAME (${balancedUnion(selects.slice(half))})`;
}
