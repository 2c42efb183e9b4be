import { withoutPasswords } from '../../../operators/core/redaction';
import type { Dataset } from '../../../operators/core/services';

export const IN_ADDRESS = /(\b[a-z][\w+.-]{0,30}:\/\/[^\s:/@'"]*:)[^\s/'"]+(?=@)/gi;
/** In a connection string, where the value has no quotes of its own. */
export const IN_OPTIONS =
  /((?:['?&;]|\b(?:host|user|dbname|port)=\S+\s+)(?:password|pwd)=)[^\s&;'"]+/gi;

function redacted(text: string): string {
  return text.replace(IN_ADDRESS, '$1********').replace(IN_OPTIONS, '$1********');
}

export function withoutSecret(dataset: Dataset): Dataset {
  return dataset.kind === 'remote' ? { ...dataset, name: redacted(dataset.name) } : dataset;
}

export const statementToKeep = (statement: string): string => redacted(withoutPasswords(statement));
