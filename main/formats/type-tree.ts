import { elementType, fieldsOf, membersOf } from '../../operators/core/nested-types';
import { identifier } from '../../operators/core/sql';

/** A DuckDB type, taken apart. */
export type TypeTree =
  | { kind: 'scalar'; type: string }
  | { kind: 'list'; item: TypeTree }
  | { kind: 'map'; key: TypeTree; value: TypeTree }
  | { kind: 'struct'; fields: [string, TypeTree][] };

export function parseType(type: string): TypeTree {
  const item = elementType(type);
  if (item) return { kind: 'list', item: parseType(item) };
  const [key, value] = membersOf(type, 'MAP') ?? [];
  if (key && value) return { kind: 'map', key: parseType(key), value: parseType(value) };
  const fields = fieldsOf(type)?.map((field): [string, TypeTree] => [
    field.name,
    parseType(field.type),
  ]);
  return fields?.length ? { kind: 'struct', fields } : { kind: 'scalar', type };
}

/** The type with some of the scalars in it exchanged. Unchanged if none is. */
export function withScalars(type: string, exchange: (scalar: string) => string): string {
  let isChanged = false;
  const write = (tree: TypeTree): string => {
    if (tree.kind === 'list') return `${write(tree.item)}[]`;
    if (tree.kind === 'map') return `MAP(${write(tree.key)}, ${write(tree.value)})`;
    if (tree.kind === 'struct')
      return `STRUCT(${tree.fields.map(([name, field]) => `${identifier(name)} ${write(field)}`).join(', ')})`;
    isChanged ||= exchange(tree.type) !== tree.type;
    return exchange(tree.type);
  };
  const written = write(parseType(type));
  return isChanged ? written : type;
}
