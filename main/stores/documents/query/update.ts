import { briefText } from '../../../../operators/core/bson/shell-text';
import {
  getField,
  isDoc,
  isNumeric,
  isRegex,
  Opaque,
  setField,
  typeOf,
  type Doc,
  type Maybe,
  type Numeric,
  type Value,
} from '../../../../operators/core/bson/value';
import { compare, distinctValues } from './compare';
import {
  entryIn,
  MongoError,
  needArray,
  needDoc,
  needInteger,
  needOptions,
  needText,
  wrongType,
} from './errors';
import { itemOrder } from './expression';
import { compileFilter, conjuncts, elementTest, isOperators } from './match';
import { add, isInteger, multiply } from './numbers';
import { isPosition, valueAt, type Test } from './paths';
import { matchedPosition } from './position';

/** Gives a field's new value, or nothing to leave it absent. */
type Change = (old: Maybe, root: Doc) => Maybe;
export type Update = (doc: Doc, isInsert: boolean) => Doc;

const LONGEST_PADDING = 1_500_000;

function numeric(name: string, operate: (left: Numeric, right: Numeric) => Numeric) {
  return (operand: Value, path: string): Change => {
    if (!isNumeric(operand))
      throw wrongType(`The argument of ${name} for '${path}'`, 'a number', operand);
    return (old = 0) => {
      if (!isNumeric(old))
        throw new MongoError(
          `Cannot apply ${name} to a value of non-numeric type. The field '${path}' is of type ${typeOf(old)}`,
          14,
        );
      const result = operate(old, operand);
      if (isInteger(old) && isInteger(operand) && !isInteger(result))
        throw new MongoError(`${name} overflows the Int64 in '${path}'`);
      return result;
    };
  };
}

const itemsIn = (old: Maybe, path: string): Value[] =>
  old === undefined ? [] : needArray(old, `The field '${path}'`);
const removing =
  (path: string, test: Test): Change =>
  (old) =>
    old === undefined ? old : itemsIn(old, path).filter((item) => !test(item));
const hasEach = (operand: Value): boolean => isDoc(operand) && operand.$each !== undefined;

const OPERATORS: Record<string, (operand: Value, path: string) => Change> = {
  $set: (value) => () => value,
  $setOnInsert: (value) => () => value,
  $unset: () => () => undefined,
  $inc: numeric('$inc', add),
  $mul: numeric('$mul', multiply),
  $min: (value) => (old) => (old === undefined || compare(value, old) < 0 ? value : old),
  $max: (value) => (old) => (old === undefined || compare(value, old) > 0 ? value : old),
  $currentDate: (kind) => {
    const type = typeof kind === 'boolean' ? 'date' : needDoc(kind, '$currentDate').$type;
    if (type !== 'date' && type !== 'timestamp')
      throw new MongoError("The $type of $currentDate must be 'date' or 'timestamp'");
    return () =>
      type === 'date' ? new Date() : new Opaque(`~t${Math.floor(Date.now() / 1000)}/1`);
  },
  $push: (operand, path) => {
    const { $each, $position, $sort, $slice } = hasEach(operand)
      ? needOptions(operand, '$push', ['$each', '$position', '$sort', '$slice'])
      : ({ $each: [operand] } as Doc);
    const added = needArray($each, '$each');
    return (old) => {
      const before = itemsIn(old, path);
      const at = needInteger($position ?? before.length, '$position');
      const items = [...before.slice(0, at), ...added, ...before.slice(at)];
      if ($sort !== undefined) items.sort(itemOrder($sort));
      const kept = needInteger($slice ?? items.length, '$slice');
      return kept < 0 ? items.slice(kept) : items.slice(0, kept);
    };
  },
  $addToSet: (operand, path) => {
    const added = hasEach(operand)
      ? distinctValues(needArray(needOptions(operand, '$addToSet', ['$each']).$each, '$each'))
      : [operand];
    return (old) => {
      const items = itemsIn(old, path);
      return [
        ...items,
        ...added.filter((value) => !items.some((item) => compare(item, value) === 0)),
      ];
    };
  },
  $pop: (end, path) => {
    if (Math.abs(needInteger(end, '$pop')) !== 1) throw new MongoError('$pop expects 1 or -1', 9);
    return (old) =>
      old === undefined
        ? old
        : itemsIn(old, path).toSpliced(needInteger(end, '$pop') < 0 ? 0 : -1, 1);
  },
  $pull: (condition, path) => {
    if (isDoc(condition) && !/^\$(?!and$|or$|nor$)/.test(Object.keys(condition)[0] ?? '')) {
      const test = elementTest(condition);
      return removing(path, (item) => isDoc(item) && test(item));
    }
    if (!isDoc(condition) && !isRegex(condition))
      return removing(path, (item) => compare(item, condition) === 0);
    const test = compileFilter({ item: condition });
    return removing(path, (item) => test({ item: item as Value }));
  },
  $pullAll: (list, path) => {
    const values = needArray(list, '$pullAll');
    return removing(path, (item) => values.some((value) => compare(item, value) === 0));
  },
  $bit:
    (operations, path) =>
    (old = 0) =>
      Object.entries(needOptions(operations, '$bit', ['and', 'or', 'xor'])).reduce<Value>(
        (value, [name, mask]) => {
          if (!isInteger(value) || !isInteger(mask))
            throw new MongoError(`$bit needs integers, in '${path}'`);
          const [left, right] = [BigInt(value), BigInt(mask)];
          const result = { and: left & right, or: left | right }[name] ?? left ^ right;
          return typeof value === 'number' && typeof mask === 'number' ? Number(result) : result;
        },
        old,
      ),
};

interface Edit {
  parts: string[];
  change: Change;
  onlyOnInsert?: boolean;
  /** It creates nothing, yet is refused where its path could not be created. */
  needsPath?: boolean;
}

const arrayFilterName = (part: string): string | undefined => /^\$\[(.*)\]$/.exec(part)?.[1];

/** Gives `value` itself where nothing changed, and copies only what did. */
function applyAt(
  value: Maybe,
  edit: Edit,
  depth: number,
  root: Doc,
  filters: Map<string, Test>,
): Maybe {
  const part = edit.parts[depth];
  if (part === undefined) return edit.change(value, root);
  const inner = (old: Maybe): Maybe => applyAt(old, edit, depth + 1, root, filters);
  const name = part.startsWith('$') ? arrayFilterName(part) : undefined;
  if (name !== undefined) {
    const items = needArray(
      value,
      `To apply array updates, '${edit.parts.slice(0, depth).join('.')}'`,
    );
    return items.map((item) =>
      name === '' || filters.get(name)?.({ [name]: item }) ? (inner(item) ?? null) : item,
    );
  }
  if (Array.isArray(value) && isPosition(part)) {
    const at = Number(part);
    const next = inner(value[at]);
    if (next === value[at]) return value;
    if (at > value.length + LONGEST_PADDING)
      throw new MongoError(`can't backfill more than ${LONGEST_PADDING} elements`, 34);
    return Array.from(
      { length: Math.max(value.length, at + 1) },
      (_, each) => (each === at ? next : value[each]) ?? null,
    );
  }
  const old = isDoc(value) ? getField(value, part) : undefined;
  const next = inner(old);
  const isBlocked = value !== undefined && !isDoc(value);
  if (next === old && !(isBlocked && edit.needsPath)) return value;
  if (isBlocked)
    throw new MongoError(
      `Cannot create field '${part}' in element {${edit.parts[depth - 1]}: ${briefText(value)}}`,
      28,
    );
  const copy: Doc = { ...value };
  if (next === undefined) delete copy[part];
  else setField(copy, part, next);
  return copy;
}

function renaming(from: string, to: string): Edit[] {
  const [source, target] = [from.split('.'), to.split('.')];
  const change: Change = (old, root) => {
    const crossesArray = (parts: string[]): boolean =>
      parts.some((_, at) => Array.isArray(valueAt(root, parts.slice(0, at))));
    const moved = valueAt(root, source);
    if (crossesArray(source) || (moved !== undefined && crossesArray(target)))
      throw new MongoError(`$rename cannot reach into an array: ${from}`);
    return moved === undefined ? old : moved;
  };
  return [
    { parts: source, change: () => undefined },
    { parts: target, change },
  ];
}

/** MongoDB applies edits in the order of their paths, which is the order that new fields get. */
function inOrder(edits: Edit[]): Edit[] {
  const sorted = edits.toSorted((left, right) => compare(left.parts, right.parts));
  for (const [at, { parts }] of sorted.entries()) {
    const later = sorted[at + 1]?.parts;
    if (parts.includes(''))
      throw new MongoError(`The update path '${parts.join('.')}' contains an empty field name`, 56);
    if (later && parts.every((part, depth) => part === later[depth]))
      throw new MongoError(
        `Updating the path '${later.join('.')}' would create a conflict at '${parts.join('.')}'`,
        40,
      );
  }
  return sorted;
}

function compileArrayFilters(given: Maybe, edits: Edit[]): Map<string, Test> {
  const nameIn = (filter: Value): string => {
    const [path = '', condition] = Object.entries(needDoc(filter, 'An array filter'))[0] ?? [];
    return path.startsWith('$')
      ? nameIn(needArray(condition, path)[0] ?? null)
      : (path.split('.')[0] as string);
  };
  const filters = new Map(
    needArray(given ?? [], 'arrayFilters').map((filter) => [nameIn(filter), compileFilter(filter)]),
  );
  const used = edits.flatMap(({ parts }) => parts.flatMap((part) => arrayFilterName(part) || []));
  const absent = used.find((name) => !filters.has(name));
  if (absent) throw new MongoError(`No array filter found for identifier '${absent}'`);
  const idle = [...filters.keys()].find((name) => !used.includes(name));
  if (idle !== undefined)
    throw new MongoError(`The array filter for identifier '${idle}' was not used in the update`, 9);
  return filters;
}

export function compileOperators(spec: Doc, filter: Doc, arrayFilters?: Value): Update {
  const edits = inOrder(
    Object.entries(spec).flatMap(([name, fields]) => {
      const operator = entryIn(OPERATORS, name);
      if (!operator && name !== '$rename') throw new MongoError(`Unknown modifier: ${name}`, 9);
      return Object.entries(needDoc(fields, name)).flatMap(([path, operand]): Edit[] => {
        if (!operator) return renaming(path, needText(operand, "The 'to' field of $rename"));
        return [
          {
            parts: path.split('.'),
            change: operator(operand, path),
            needsPath: /^\$(pull|pullAll|pop)$/.test(name),
            onlyOnInsert: name === '$setOnInsert',
          },
        ];
      });
    }),
  );
  const filters = compileArrayFilters(arrayFilters, edits);
  return (doc, isInsert) =>
    edits.reduce((result, edit) => {
      if (edit.onlyOnInsert && !isInsert) return result;
      const at = edit.parts.indexOf('$');
      const placed =
        at < 0
          ? edit
          : {
              ...edit,
              parts: edit.parts.with(
                at,
                String(matchedPosition(doc, edit.parts.slice(0, at), filter)),
              ),
            };
      return applyAt(result, placed, 0, doc, filters) as Doc;
    }, doc);
}

/** What an upsert starts from: the fields that the filter sets equal to something. */
export function upsertSeed(filter: Doc): Doc {
  const equalities = conjuncts(filter).flatMap(([path, condition]): [string, Value][] => {
    if (!isOperators(condition)) return isRegex(condition) ? [] : [[path, condition]];
    const list = condition.$in ?? condition.$all;
    const only =
      Array.isArray(list) && list.length === 1 && !isRegex(list[0]) && !isOperators(list[0])
        ? list[0]
        : condition.$eq;
    return only === undefined ? [] : [[path, only]];
  });
  return compileOperators({ $set: Object.fromEntries(equalities) }, {})({}, true);
}
