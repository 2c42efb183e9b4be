// Reads a command's words, as typed or as a web page has mangled them.
import { SluiceError } from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { listed, quoted } from '../../../operators/core/wording';
import { withoutUrlPassword } from '../../../operators/core/redaction';
import {
  flagsOf,
  isTool,
  LACKING,
  SHORT_FLAGS,
  spelledFlag,
  TOOLS,
} from '../../contract/sqoop-flags';
import type { Flag, Flags, Tool } from '../../contract/sqoop-flags';

export interface Command {
  tool: Tool;
  flags: Flags;
  /** What follows `help`, or the lone `--` of `job`. */
  rest: string[];
}

const DASHES = /^[-–—−]+/;
const TEXT_SPLITTER = /^-D\s*org\.apache\.sqoop\.splitter\.allow_text_splitter=true$/;
/** A string in straight quotes is left alone, so that 'O’Brien' keeps its apostrophe. */
const SQL_STRING = /'[^']*'|[‘’]((?:[^'’]|’(?=\p{L}))*)['’]|[“”]/gu;

export function usage(message: string, hint?: string): SluiceError {
  return new SluiceError('usage', message, { hint });
}

function straightened(sql: string): string {
  return sql.replace(SQL_STRING, (whole, inner?: string) => {
    if (whole.startsWith("'")) return whole;
    return inner === undefined ? '"' : `'${inner}'`;
  });
}

/** Takes the next value. A shell knows no curly quotes, so it has split such a value at its spaces. */
function takeValue(words: string[], flag: string): string {
  const opener =
    /^[“‘]./.test(words[0] ?? '') || (words.length > 1 && /^[“‘]$/.test(words[0] ?? ''));
  if (!opener) return words.shift() ?? '';
  const closer = words[0]?.startsWith('“') ? /[”“"]$/ : /[’']$/;
  const last = words.findIndex(
    (word, at) =>
      closer.test(at === 0 ? word.slice(1) : word) &&
      /^([-–—−]+$|[-–—−]+[a-zP])/.test(words[at + 1] ?? '-'),
  );
  if (last < 0) throw usage(`The quote after ${spelledFlag(flag)} is never closed.`);
  return words
    .splice(0, last + 1)
    .join(' ')
    .slice(1, -1)
    .replaceAll('\\$', '$');
}

function unknownFlag(tool: Tool, name: string): SluiceError {
  const lacking = LACKING.find(([names]) => names.test(name));
  const flag = name.startsWith('D') ? '-D' : spelledFlag(name);
  if (lacking) return usage(`Sluice does not support Sqoop’s ${flag}.`, lacking[1] || undefined);
  const [similar] = similarNames(name, [...flagsOf(tool).keys()]);
  // It may be a password, joined to its flag as MySQL's client takes it.
  if (/^p/i.test(name) && (!similar || name.startsWith('password')))
    return usage(
      `sqoop ${tool} has no such flag beginning with ${name.startsWith('password') ? '--password' : `-${name[0]}`}.`,
      'Give a password as --password PASSWORD, or have it asked for with -P alone.',
    );
  return usage(
    `sqoop ${tool} has no flag ${flag}.`,
    `${similar ? `Did you mean ${spelledFlag(similar)}? ` : ''}sqoop help ${tool} lists its flags.`,
  );
}

export function parseFlags(tool: Tool, given: readonly string[]): Command {
  const known = flagsOf(tool);
  const longName = (name = ''): string => SHORT_FLAGS.get(name) ?? name;
  const [words, flags]: [string[], Flags] = [[...given], {}];
  let previous = tool as string;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '-D') word += words.shift() ?? '';
    // Text columns can always be split by.
    if (TEXT_SPLITTER.test(word)) continue;
    // The word is not repeated, since it may be the rest of a password.
    if (!DASHES.test(word))
      throw usage(
        `A word after ${previous} belongs to no flag.`,
        'Put a value with spaces in quotes.',
      );
    let written = word.replace(DASHES, '');
    // A page may break a flag at its dashes: “— password”, “–target- dir”.
    while (
      /(^|-)$/.test(written) &&
      [...known.keys()].some((name) => name.startsWith(written + longName(words[0] ?? ' ')))
    )
      written += words.shift() ?? '';
    if (written === '' && tool === 'job') return { tool, flags, rest: words };
    if (written === '') continue;
    const [, short = '', attached] =
      /^(m(?=\d+$)|[^=]*)(?:(?:=|(?=\d))(.*))?$/s.exec(written) ?? [];
    const name = longName(short) as Flag;
    const [valueName] = known.get(name) ?? [];
    if (valueName === undefined) throw unknownFlag(tool, short);
    previous = spelledFlag(name);
    if (name in flags) throw usage(`${previous} is given twice.`);
    if (attached !== undefined && !valueName) throw usage(`${previous} takes no value.`);
    if (attached !== undefined) words.unshift(attached);
    else if (
      valueName &&
      (words[0] === undefined || known.has(/^(?:--|[–—])(.+)/.exec(words[0])?.[1] ?? ''))
    )
      throw usage(`${previous} needs a value: ${previous} <${valueName}>.`);
    const value = valueName ? takeValue(words, name) : '';
    flags[name] = name === 'where' || name === 'query' ? straightened(value) : value;
  }
  return { tool, flags, rest: [] };
}

/** The words may begin with a prompt, and with `sluice sqoop`, `sqoop` or `sqoop-`. */
export function withoutProgram(words: readonly string[]): string[] {
  const start = words.findIndex((word) => !/^(\$|sluice|sqoop)$/.test(word));
  const [first, ...rest] = start < 0 ? [] : words.slice(start);
  return first === undefined ? [] : [first.replace(/^sqoop-/, ''), ...rest];
}

export function toolNamed(name: string): Tool {
  if (isTool(name)) return name;
  throw usage(
    // Anything else may be a flag or a URL with a password.
    /^[a-z][a-z-]*$/i.test(name)
      ? `There is no Sqoop tool ${quoted(name)} in Sluice.`
      : 'A command must begin with its tool.',
    `The tools are ${listed(Object.keys(TOOLS))}.`,
  );
}

export function parseCommand(words: readonly string[]): Command {
  const [name = 'help', ...rest] = withoutProgram(words);
  if (/^(help|--help|-h)$/.test(name)) return { tool: 'help', flags: {}, rest };
  const command = parseFlags(toolNamed(name), rest);
  return 'help' in command.flags ? { tool: 'help', flags: {}, rest: [name] } : command;
}

/** The words of a command in its plain spelling, without its password. */
export function savedWords({ tool, flags }: Pick<Command, 'tool' | 'flags'>): string[] {
  const known = flagsOf(tool);
  const { password: _, ...kept } = flags;
  return [
    tool,
    ...Object.entries(kept).flatMap(([name, value]) => [
      spelledFlag(name),
      ...(known.get(name)?.[0] ? [name === 'connect' ? withoutUrlPassword(value) : value] : []),
    ]),
  ];
}
