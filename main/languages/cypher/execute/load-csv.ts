import Papa from 'papaparse';
import { SluiceError } from '../../../../operators/core/problem';
import { quoted } from '../../../../operators/core/wording';
import type { ClauseOf } from '../ast';
import { typeError, type Value } from '../values';
import type { Context, Stage } from './context';

const CHUNK_CHARACTERS = 1 << 15;
const loosely = (name: string): string => name.trim().toLowerCase();

/** The separator of a row that has no commas, or only such as may be decimal commas. */
function otherSeparator(fields: string[]): string | undefined {
  const line = fields.join();
  return fields.length === 1 || !/(?<!\d),|,(?!\d)/.test(line)
    ? /[;\t|]/.exec(line)?.[0]
    : undefined;
}

export function loadCsv(
  { address, headers, separator, item, use }: ClauseOf<'loadCsv'>,
  context: Context,
): Stage {
  const columns = [...use.fields.keys()];
  const slots = [...use.fields.values()];
  const addressOf = context.compile(address);
  return (next) => (row) => {
    const source = addressOf(row);
    if (typeof source !== 'string') throw typeError('an address', source);
    const refuse = (message: string, hint?: string): never => {
      throw new SluiceError('unreadable-csv', `${source} ${message}.`, {
        hint,
        span: { start: address.start, end: address.end },
      });
    };
    const checkFirst = (fields: string[]): void => {
      const other = separator === undefined && otherSeparator(fields);
      if (other)
        refuse(
          'is not separated by commas, to judge by its first row',
          `Add FIELDTERMINATOR ${JSON.stringify(other)} after the row’s name, or FIELDTERMINATOR "," if it is.`,
        );
      const repeated = (headers && use.isWhole ? fields : columns).find(
        (name) => name && fields.indexOf(name) !== fields.lastIndexOf(name),
      );
      if (repeated) refuse(`has two columns called ${quoted(repeated)}`, 'Rename one of them.');
      const padded =
        headers &&
        use.isWhole &&
        fields.find((name) => name !== name.trim() && !columns.includes(name));
      if (padded)
        refuse(
          `has spaces around the column name ${quoted(padded)}`,
          'Remove them, and any after separators.',
        );
      const missing = columns.filter((name) => !fields.includes(name));
      const isMisread =
        missing.length === columns.length ||
        missing.some((name) => fields.map(loosely).includes(loosely(name)));
      const lacks = `has no column called ${missing.map(quoted).join(' or ')}`;
      if (missing.length > 0 && isMisread)
        refuse(lacks, `Its first row has: ${fields.map(quoted).join(', ')}.`);
      if (missing.length > 0) context.warnings.set(source, `${source} ${lacks}, so that is null.`);
    };
    let names: string[] | undefined;
    let places: number[] = [];
    let unnamed: number[] = [];
    let count = 0;
    let more = true;
    const take = (fields: string[]): boolean => {
      context.tick();
      count++;
      if (fields.every((field) => field.trim() === '')) return true;
      if (!names) {
        checkFirst((names = fields));
        places = columns.map((name) => fields.indexOf(name));
        // Only the first may lack a name, as the row numbers that pandas and R write do.
        unnamed = fields.flatMap((name, at) => (name === '' && at > 0 ? at : []));
        if (headers) return true;
      }
      if (headers) {
        if (fields.length > names.length && fields.slice(names.length).some(Boolean))
          refuse(
            `has more fields in row ${count} than in its header`,
            'Remove any title above the header, and quote fields that hold the separator.',
          );
        for (let at = 0; at < slots.length; at++)
          row[slots[at] as number] = fields[places[at] as number] || null;
        if (use.isWhole) {
          if (unnamed.some((at) => fields[at]))
            refuse(
              `has a value in row ${count} under a column with no name`,
              'Remove any title above the header, or name the column.',
            );
          const record = new Map<string, Value>();
          for (const [at, name] of names.entries())
            if (name || at === 0) record.set(name, fields[at] || null);
          row[item.slot] = record;
        }
      } else row[item.slot] = fields.map((field) => field || null);
      return next(row);
    };
    const text = context.readText(source).replace(/\r\n?/g, '\n');
    const parser = new Papa.Parser({ delimiter: separator ?? ',', newline: '\n' });
    // A chunk's unfinished last row is left for the next, which is longer if no row fitted.
    for (let at = 0, size = CHUNK_CHARACTERS; more && at < text.length;) {
      const isLast = at + size >= text.length;
      const { data, errors, meta } = parser.parse(
        text.slice(at, at + size),
        0,
        !isLast,
      ) as Papa.ParseResult<string[]>;
      const broken = errors.find((error) => (error.row ?? 0) < data.length);
      if (broken)
        refuse(`has a quote that is not closed properly in row ${count + (broken.row ?? 0) + 1}`);
      more = data.every(take);
      at = isLast ? text.length : at + meta.cursor;
      size = data.length > 0 ? CHUNK_CHARACTERS : size * 2;
    }
    return more;
  };
}
