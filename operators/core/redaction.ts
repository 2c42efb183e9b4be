import { SluiceError } from './problem';
import { WORD } from './command-words';
import { withoutMistypedPasswords } from './mistyped-passwords';

export const STRING = String.raw`(?:'(?:[^'\\]|\\[^]|'')*'?|"(?:[^"\\]|\\[^])*"?)`;
export const MASK = '********';
const HIDDEN = `'${MASK}'`;

const IN_A_SENTENCE = String.raw`(?:\b(?:is|are|was|were|be|been|uniquely)|,)\s{1,9}identified`;

/** Each ends where a password starts. `password = '...'` is left alone: that compares a column. */
const OPENINGS = [
  String.raw`\b(?:CREATE|ALTER)\s+(?:USER|ROLE|GROUP|SERVER)\b[^;]{0,500}?\bPASSWORD\s+E?`,
  String.raw`\bIDENTIFIED(?<!${IN_A_SENTENCE})\s+(?:WITH\s+\S+\s+)?BY\s*(?:PASSWORD\s*)?`,
  String.raw`\bSET\s+PASSWORD\b[^;=]{0,200}=\s*`,
  String.raw`\bPASSWORD\s*\(\s*`,
  String.raw`\b(?:create|update)User\b[^;]{0,500}?\bpwd["']?\s*:\s*`,
  String.raw`\.(?:auth|changeUserPassword)\(\s*${STRING}\s*,\s*`,
];
export const IN_STATEMENT = new RegExp(`(${OPENINGS.join('|')})${STRING}`, 'gi');
export const SQOOP_COMMAND =
  /\bsqoop\b|[-–—] ?connect|^\s*(import|export|eval|job|list-\w+)\b.*\s[-–—]/m;
/** With the dashes and misspellings that it is typed with, since a command that fails is kept too. */
export const PASSWORD_FLAG = new RegExp(
  String.raw`((?<![^\s#])['"]?[-–—−]{1,2} ?(?:pas+w\w*|pass|pwd)['"]?(?:=|(?:\s|\\\s)+))(?!--\w)(${WORD})`,
  'gi',
);
const URL_WORD = new RegExp(String.raw`(?<!\S)(?=\S*:\/\/)(?:${WORD})`, 'g');
const SHELL_VARIABLE = /^"?\$\{?\w+\}?"?$/;

export function withoutUrlPassword(url: string): string {
  return url
    .replace(/(:\/\/[^:/?;@]*):[^/?]*(?=@)/, '$1')
    .replace(/;password=[^;]*|[?&]password=[^&]*$|(?<=[?&])password=[^&]*&/gi, '');
}

/** Text without the passwords of any Sqoop commands in it. A shell paragraph keeps its variables. */
export function withoutSqoopPasswords(text: string): string {
  if (!SQOOP_COMMAND.test(text)) return text;
  return withoutMistypedPasswords(text, HIDDEN)
    .replace(PASSWORD_FLAG, (whole, flag: string, value: string) =>
      /^\s*%sh\b/.test(text) && SHELL_VARIABLE.test(value) ? whole : flag + HIDDEN,
    )
    .replace(URL_WORD, (word) => word.replace(/^.*?(?=['"”’]?$)/s, withoutUrlPassword));
}

/** A script as it may be kept: without the passwords of the users that it creates or signs in. */
export function withoutPasswords(script: string): string {
  return withoutSqoopPasswords(script.replace(IN_STATEMENT, `$1${HIDDEN}`));
}

/** Running a kept script again would otherwise make the mask somebody's password. */
export function hasMaskedPassword(statement: string): boolean {
  return (
    statement.includes(HIDDEN) &&
    withoutPasswords(statement.replaceAll(HIDDEN, "''")).includes(HIDDEN)
  );
}

export function refuseMaskedPassword(statement: string): void {
  if (!hasMaskedPassword(statement)) return;
  throw new SluiceError('masked-password', 'The password in this statement was not kept.', {
    hint: 'Type it again in place of the asterisks.',
  });
}
