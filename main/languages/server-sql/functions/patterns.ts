import { namesOf } from '../../../../operators/core/columns';
import { elementType, fieldsOf } from '../../../../operators/core/nested-types';
import { quoted } from '../../../../operators/core/wording';
import { translateRegex, type Regex } from '../regex';
import { constantOf, unsupported, type Value } from '../value';
import type { Call, Functions } from './call';

function optionsOf(value: Value | undefined): string {
  const options = value ? constantOf(value, 'a set of options') : '';
  if (/^[isg]*$/.test(options)) return options;
  throw unsupported(`the options ${quoted(options)} of a regular expression`);
}

const patternOf = ({ args }: Call): string => constantOf(args[1], 'a regular expression');

function matches(call: Call): string {
  const { writer, name, args, sql } = call;
  const pattern = name === 'regexp_matches' ? patternOf(call) : `^(?:${patternOf(call)})$`;
  return writer.matches(sql[0] ?? '', pattern, optionsOf(args[2]));
}

/** For a function whose answer depends on where a match ends. `isRepeated` if it goes on after one. */
function regexOf(call: Call, isRepeated: boolean, options = ''): Regex {
  const { dialect } = call;
  const regex = translateRegex(patternOf(call), dialect, options);
  if (regex.mayBeEmpty && isRepeated)
    throw unsupported('finding every match of a pattern that can match no text at all');
  // PostgreSQL takes the longest match, where DuckDB takes the first that it finds.
  if (regex.isAmbiguous && dialect.kind === 'postgresql')
    throw unsupported('a regular expression that can match one text in several ways');
  return regex;
}

function replaced(call: Call): string {
  const { dialect, args, sql } = call;
  const options = optionsOf(args[3]);
  const isAll = options.includes('g');
  const { source, groups } = regexOf(call, isAll || dialect.kind === 'mysql', options);
  const isPostgres = dialect.kind === 'postgresql';
  // The others replace every match, so a first group takes all that precedes the first.
  const shift = isAll || isPostgres ? 0 : 2;
  const pattern = shift === 0 ? source : `^((?s:.*?))(${source})`;
  const group = (number: number): string => {
    if (number > groups + shift || number > 9) throw unsupported('this group in a replacement');
    return dialect.kind === 'hive'
      ? `$${number}`
      : `\\${isPostgres && number === 0 ? '&' : number}`;
  };
  const replacement = constantOf(args[2], 'a replacement').replace(
    /\\(.?)|[$\d]/gs,
    (text, next?: string) => {
      if (next === undefined) return dialect.kind === 'hive' ? `\\${text}` : text;
      if (next === '\\') return text;
      if (/\d/.test(next)) return group(Number(next) + shift);
      throw unsupported(`${quoted(text)} in a replacement`);
    },
  );
  return `regexp_replace(${sql[0]}, ${dialect.text(pattern)}, ${dialect.text((shift ? group(1) : '') + replacement)}${isAll && isPostgres ? ", 'g'" : ''})`;
}

function extracted(call: Call): string {
  const { dialect, name, args, type } = call;
  const { source, groups } = regexOf(call, name.endsWith('_all'));
  const group = (number: number): string => {
    if (number < 0 || number > groups) throw unsupported('a group that the pattern lacks');
    const text = args[0]?.sql;
    if (dialect.kind === 'hive') return `${name}(${text}, ${dialect.text(source)}, ${number})`;
    const operands = `${text}, ${dialect.text(`(${source})`)}`;
    const found = name.endsWith('_all')
      ? `ARRAY(SELECT m.groups[1] FROM regexp_matches(${operands}, 'g') AS m(groups))`
      : `coalesce((regexp_match(${operands}))[${number + 1}], '')`;
    return `CASE WHEN ${text} IS NOT NULL THEN ${found} END`;
  };
  const fields = fieldsOf(elementType(type) ?? type);
  if (!fields) return group(args[2] ? Number(constantOf(args[2], 'a group')) : 0);
  const parts = namesOf(fields).map((_, at) => group(at + 1));
  return dialect.cast(`${elementType(type) ? 'arrays_zip' : 'struct'}(${parts.join(', ')})`, type);
}

export const PATTERN_FUNCTIONS: Functions = {
  'regexp_matches regexp_full_match(text, text)': matches,
  'regexp_matches regexp_full_match(text, text, text)': matches,
  'regexp_replace(text, text, text)': replaced,
  'regexp_replace(text, text, text, text)': replaced,
  'regexp_extract regexp_extract_all(text, text)': { hive: extracted, postgresql: extracted },
  'regexp_extract(text, text, integer)': { hive: extracted, postgresql: extracted },
  // A group that took no part in a match is empty text here, and may be missing in DuckDB.
  'own regexp_extract regexp_extract_all(text, text, list)': {
    hive: extracted,
    postgresql: extracted,
  },
};
