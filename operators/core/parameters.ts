import { SluiceError } from './problem';
import type { Parameter } from './process';
import { identifier, literal, numberLiteral, unquoted } from './sql';
import { nameOf, tokenize, type Token } from './tokens';
import { listed, quoted } from './wording';

export const REFERENCE = /%\{([^{}\s]*)\}/g;
export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$/;

export function lookUp(name: string, parameters: readonly Parameter[]): Parameter {
  const found = parameters.find((parameter) => parameter.name === name);
  if (!found) {
    const known = listed(parameters.map((parameter) => parameter.name));
    throw new SluiceError('unknown-parameter', `There is no parameter ${quoted(name)}.`, {
      hint: known
        ? `The parameters are ${known}.`
        : 'Add it among the settings of the process, or the inputs of the notebook.',
    });
  }
  if (found.type === 'number' && !NUMBER.test(found.value.trim())) {
    throw new SluiceError(
      'bad-parameter',
      `The parameter ${name} must be a number, but is ${quoted(found.value)}.`,
    );
  }
  return found;
}

/** Puts each `%{name}`'s value into plain text. */
export function fillText(text: string, parameters: readonly Parameter[]): string {
  return text.replace(REFERENCE, (_, name: string) => lookUp(name, parameters).value);
}

function bindToken(token: Token, parameters: readonly Parameter[]): string {
  if (token.kind === 'parameter') {
    const { type, value } = lookUp(token.text.slice(2, -1), parameters);
    return type === 'number' ? numberLiteral(value.trim()) : literal(value);
  }
  if (token.text.search(REFERENCE) < 0) return token.text;
  if (token.kind === 'name') {
    return identifier(fillText(nameOf(token), parameters));
  }
  if (token.text.startsWith("'")) {
    return literal(fillText(unquoted(token.text), parameters));
  }
  throw new SluiceError('bad-parameter', 'A parameter can only go in a plain quoted string.', {
    span: token,
  });
}

/**
 * Puts each `%{name}` into SQL as a value, so that no parameter can change the statement. Comments
 * become spaces, so that the result can be embedded in a larger query.
 */
export function bindScript(sql: string, parameters: readonly Parameter[]): string {
  let bound = '';
  let at = 0;
  for (const token of tokenize(sql)) {
    bound += sql.slice(at, token.start);
    bound +=
      token.kind === 'comment' ? token.text.replace(/\S/g, ' ') : bindToken(token, parameters);
    at = token.end;
  }
  return bound;
}

export function bindSql(sql: string, parameters: readonly Parameter[]): string {
  return bindScript(sql, parameters).trim();
}
