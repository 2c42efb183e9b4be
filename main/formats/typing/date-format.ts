import { escapeRegExp } from '../../../operators/core/patterns';
import { SluiceError } from '../../../operators/core/problem';
import { literal } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { DAY, MONTH, NAMED_MONTH } from './date-readings';
import type { Reading } from './reading';

const SIXTY = String.raw`[0-5]\d`;
const PARTS: Record<string, string> = {
  '%Y': String.raw`[1-9]\d{3}`,
  '%y': String.raw`\d\d`,
  '%m': MONTH,
  '%b': '[A-Za-z]{3}',
  '%B': NAMED_MONTH,
  '%d': DAY,
  '%a': '[A-Za-z]{3}',
  '%A': '[A-Za-z]{6,9}',
  '%H': String.raw`(?:[01]?\d|2[0-3])`,
  '%I': MONTH,
  '%M': SIXTY,
  '%S': SIXTY,
  '%f': String.raw`\d{1,6}`,
  '%p': '[AaPp][Mm]',
};

function badFormat(format: string, why: string): SluiceError {
  return new SluiceError('bad-setting', `The date format ${quoted(format)} ${why}.`, {
    hint: `Write it as in %d/%m/%y or %Y%m%d %H:%M. The parts are ${Object.keys(PARTS).join(' ')}.`,
    setting: ['dateFormat'],
  });
}

/** Dates in the `strptime` format that the user gave. */
export function formatReading(format: string): Reading {
  if (!/%[Yy]/.test(format) || !/%[mbB]/.test(format))
    throw badFormat(format, 'needs a year and a month');
  // Parts that touch have all their digits, or the number 202311 would pass for 1 January.
  const isPacked = /%[YymdH]%/.test(format);
  const pattern = format.replace(/%.?|[^%]+/gs, (piece) => {
    if (!piece.startsWith('%')) return escapeRegExp(piece);
    const part = PARTS[piece];
    if (!part) throw badFormat(format, `has the unknown part ${piece}`);
    return isPacked ? part.replace(/(0|\[01\])\?/, '$1') : part;
  });
  const [kind, type] = /%[HI]/.test(format)
    ? (['timestamp', 'TIMESTAMP'] as const)
    : (['date', 'DATE'] as const);
  return {
    kind,
    type,
    pattern,
    convert: (text) => `CAST(try_strptime(${text}, ${literal(format)}) AS ${type})`,
  };
}

/** The formats that a date with a two-digit year, such as 03/04/22, might have. */
export function shortYearFormats(example: string): string[] {
  const mark = /[-/.]/.exec(example)?.[0] ?? '/';
  const clock = ['', ' %H:%M', ' %H:%M:%S'][example.split(':').length - 1] ?? '';
  const orders = /^\d+.[a-z]/i.test(example) ? ['%d %b %y'] : ['%d %m %y', '%m %d %y', '%y %m %d'];
  return orders
    .map((order) => order.replaceAll(' ', mark) + clock)
    .filter((format) => new RegExp(`^${formatReading(format).pattern}$`).test(example));
}
