import type { Column } from './columns';
import { unquoted } from './sql';

/** `BIGINT` for `BIGINT[]`. Nothing for a type that is no array. */
export function elementType(type: string): string | undefined {
  return /^(.*)\[\d*\]$/s.exec(type)?.[1];
}

/** What stands in `KIND(…)`, split at the commas that are outside brackets and quotes. */
export function membersOf(type: string, kind: 'STRUCT' | 'MAP'): string[] | undefined {
  if (!type.startsWith(`${kind}(`) || !type.endsWith(')')) return undefined;
  const members = [''];
  let depth = 0;
  for (const [piece] of type.slice(kind.length + 1, -1).matchAll(/"[^"]*"|'[^']*'|./gs)) {
    depth += Number(piece === '(') - Number(piece === ')');
    if (piece === ',' && depth === 0) members.push('');
    else members[members.length - 1] += piece;
  }
  return members.map((member) => member.trim()).filter(Boolean);
}

/** The fields of a `STRUCT(…)` type. Nothing for any other type. */
export function fieldsOf(type: string): Column[] | undefined {
  return membersOf(type, 'STRUCT')?.map((member) => {
    const [, name = '', rest = ''] = /^((?:"[^"]*")+|\S+) (.*)$/s.exec(member) ?? [];
    return { name: name.startsWith('"') ? unquoted(name) : name, type: rest };
  });
}
