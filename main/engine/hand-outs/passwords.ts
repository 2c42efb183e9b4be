// Finds the passwords that people type into scripts and settings files, by what stands before them.
import { WORD } from '../../../operators/core/command-words';
import { withoutMistypedPasswords } from '../../../operators/core/mistyped-passwords';
import {
  IN_STATEMENT,
  MASK,
  PASSWORD_FLAG,
  SQOOP_COMMAND,
  STRING,
} from '../../../operators/core/redaction';
import { IN_ADDRESS, IN_OPTIONS } from '../../stores/catalog/secrets';

/** In a `query`, `password = '...'` compares a column, and `--password` may begin a comment. */
export type Syntax = 'query' | 'shell' | 'program' | 'settings';

/** A bare `token` or `pass` is as often a word of a text, or a mark. */
const NAME = String.raw`(?:password|passwd|_pwd|_pass|secret|(?:secret|api|access)_?key|(?:access|auth|api)_?token)`;
export const SECRET_NAME = new RegExp(`(?:${NAME}|^pwd)$`, 'i');
const ASSIGNED = String.raw`${STRING}|[^\s;&'"]+`;
/** It stops where another program follows, whose `-p` means something else. */
const REST_OF_COMMAND = String.raw`\b(?:'[^'\n]*'|"[^"\n]*"|\\\r?\n|[;|&](?!\s)|[^;|&'"\n]){0,500}?\s`;

const place = (opening: string, value: string, flags = 'gi'): RegExp =>
  new RegExp(`(${opening})(?:${value})`, flags);

/** In each, the first group is what stands before the password. */
const ANYWHERE = [
  IN_STATEMENT,
  IN_ADDRESS,
  IN_OPTIONS,
  place(String.raw`\bjdbc:oracle:\w+:\w+/`, String.raw`[^\s@]+(?=@)`),
  place(
    String.raw`\b(?:PASSWORD|SECRET|\w*TOKEN)\s+(?=')(?<=\bCREATE\s[\w\s]{0,40}SECRET\b[^;]{0,1000})`,
    STRING,
  ),
  place(String.raw`\b(?:mysql|mariadb)[a-z]*${REST_OF_COMMAND}-p`, WORD, 'g'),
  place(
    String.raw`\b(?:mongo(?:sh|import|export|dump|restore)?|beeline|cypher-shell|cqlsh|sshpass)${REST_OF_COMMAND}-p +(?!-)`,
    WORD,
    'g',
  ),
  place(String.raw`\bcurl${REST_OF_COMMAND}(?:-u|--user) +['"]?[^\s:]+:`, String.raw`[^\s'"]+`),
  // Oozie's arguments and Hadoop's properties.
  place(String.raw`password</(?:arg|name)>\s*<(?:arg|value)>`, '[^<]+'),
];
const PLACES: Record<Syntax, RegExp[]> = {
  query: ANYWHERE,
  shell: [
    ...ANYWHERE,
    place(String.raw`(?:${NAME}|(?<![a-z])(?:pwd?|pass))(?:=| = (?=['"]))`, ASSIGNED),
  ],
  // In `"password=" + word`, the quote ends a text.
  program: [...ANYWHERE, place(String.raw`${NAME}\s*(?:=|<-)\s*(?!['"] ?[+,] )`, STRING)],
  settings: [...ANYWHERE, place(String.raw`${NAME}['"]?[ \t]*[=:][ \t]*`, String.raw`\S.*`)],
};

/** What names a password that is kept elsewhere: an input, or a variable in braces or capitals. */
const REFERENCE = /^(['"]?)(?:%\{\w+\}|\$?\{[\w.]+\}|%s|\$[A-Z_][A-Z_\d]*|%[A-Z_]+%)\1$/;
const SHELL_REFERENCE = /^"?(?:\$\{?(\w+)\}?"?$|\$\(|`)/;
/** A mask, a pattern that looks for passwords, a switch, or the start of a count. */
const SAYS_NOTHING = /^(?:['"]?[*%]*['"]?|\[\^|true|false|yes|no|null|0)$/i;

export function withoutTypedPasswords(text: string, syntax: Syntax): string {
  const variables = new Set<string>();
  const hide = (whole: string, opening: string): string => {
    // An XML element may end where the password does.
    const value = whole.slice(opening.length).replace(/<\/\w+>.*/s, '');
    const reference = (syntax === 'shell' && SHELL_REFERENCE.exec(value)) || undefined;
    if (reference?.[1]) variables.add(reference[1]);
    if (reference || REFERENCE.test(value) || SAYS_NOTHING.test(value)) return whole;
    const quote = /^['"]/.exec(value)?.[0] ?? (/\s$/.test(opening) ? "'" : '');
    return opening + quote + MASK + quote + whole.slice(opening.length + value.length);
  };
  const hasFlags = syntax === 'shell' || SQOOP_COMMAND.test(text);
  const places = [...(hasFlags ? [PASSWORD_FLAG] : []), ...PLACES[syntax]];
  const hidden = places.reduce(
    (sofar, each) => sofar.replace(each, hide),
    hasFlags ? withoutMistypedPasswords(text, `'${MASK}'`) : text,
  );
  return [...variables].reduce(
    (sofar, name) => sofar.replace(place(String.raw`\b${name}=`, ASSIGNED), hide),
    hidden,
  );
}

const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** A list of texts is taken whole, since it may be the lines of a script or the words of a command. */
const JSON_TEXTS = new RegExp(
  String.raw`\[\s*${JSON_STRING}(?:\s*,\s*${JSON_STRING}){0,10000}\s*\]|${JSON_STRING}`,
  'g',
);
/** A line break and a blank that nobody types, so that it can be told from those within a text. */
const BREAK = '\n\uFEFF';

/** The same for the texts in a JSON file. All else in it stays as it was written. */
export function withoutPasswordsInJson(json: string, syntax: Syntax): string {
  return json.replace(JSON_TEXTS, (written) => {
    const value = JSON.parse(written) as string | string[];
    const text = [value].flat().join(BREAK);
    const hidden = withoutTypedPasswords(text, /^\s*%sh\b/.test(text) ? 'shell' : syntax);
    if (hidden === text) return written;
    return JSON.stringify(Array.isArray(value) ? hidden.split(BREAK) : hidden);
  });
}
