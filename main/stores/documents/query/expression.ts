import {
  double,
  getField,
  isDoc,
  isNil,
  mapFields,
  setField,
  type Doc,
  type Maybe,
  type Value,
} from '../../../../operators/core/bson/value';
import { SUMMARIES } from './accumulators';
import { compare, isTrue } from './compare';
import { convert } from './convert';
import { DATE_OPERATORS, dateOperation, takesBareDate } from './dates';
import {
  entryIn,
  MongoError,
  needArray,
  needDoc,
  needInteger,
  needOptions,
  needText,
  onlyEntry,
  unsupported,
} from './errors';
import { FUNCTIONS } from './functions';
import { compileFilter, isOperators } from './match';
import { NAMED_FUNCTIONS } from './named-functions';
import { fieldPath, pathReader, type Test } from './paths';
import { asksForScore, scoreOf } from './text-score';
import { typeNamed } from './type-names';

export type Evaluate = (doc: Doc) => Maybe;
interface Variable {
  value: Maybe;
}
/** The variables in reach. Whoever declares one sets its value before evaluating. */
export type Scope = ReadonlyMap<string, Variable>;

export function rootScope(): Scope {
  return new Map<string, Variable>([
    ['NOW', { value: new Date() }],
    ['REMOVE', { value: undefined }],
  ]);
}

function declare(scope: Scope, name: string): [Scope, Variable] {
  const variable = { value: undefined };
  return [new Map(scope).set(name, variable), variable];
}

/** Declares the variables of a `let`, and gives the function that sets them for a document. */
export function bind(variables: Maybe, outer: Scope): [Scope, (doc: Doc) => void] {
  let scope = outer;
  const setters = Object.entries(needDoc(variables ?? {}, 'A set of variables')).map(
    ([name, expression]) => {
      const evaluate = compileExpression(expression, outer);
      const [inner, variable] = declare(scope, name);
      scope = inner;
      return (doc: Doc) => (variable.value = evaluate(doc));
    },
  );
  return [scope, (doc) => setters.forEach((set) => set(doc))];
}

function listOf(operand: Value, scope: Scope): Evaluate[] {
  return (Array.isArray(operand) ? operand : [operand]).map((each) =>
    compileExpression(each, scope),
  );
}

/** Checks named arguments. A name that ends in `?` is optional. */
function named(operand: Maybe, name: string, fields: string[]): Doc {
  const args = needOptions(
    operand,
    name,
    fields.map((field) => field.replace('?', '')),
  );
  const absent = fields.find((field) => !field.endsWith('?') && args[field] === undefined);
  if (absent) throw new MongoError(`Missing '${absent}' parameter to ${name}`);
  return args;
}

function evaluateFields(args: Doc, scope: Scope): (doc: Doc) => Record<string, Maybe> {
  const compiled = mapFields(args, (each) => compileExpression(each, scope));
  return (doc) => mapFields(compiled, (evaluate) => evaluate(doc));
}

function overItems(
  input: Maybe,
  scope: Scope,
  name: string,
  apply: (items: Value[], doc: Doc) => Maybe,
): Evaluate {
  const evaluate = compileExpression(input, scope);
  return (doc) => {
    const items = evaluate(doc);
    return isNil(items) ? null : apply(needArray(items, `The input of ${name}`), doc);
  };
}

function perItem(body: Maybe, as: Maybe, scope: Scope): (item: Value, doc: Doc) => Maybe {
  const [inner, variable] = declare(scope, needText(as ?? 'this', 'as'));
  const evaluate = compileExpression(body, inner);
  return (item, doc) => {
    variable.value = item;
    return evaluate(doc);
  };
}

/** The operators that decide which of their arguments to evaluate. */
const FORMS: Record<string, (operand: Value, scope: Scope, name: string) => Evaluate> = {
  $meta: (operand) => {
    asksForScore({ $meta: operand });
    return (doc) => double(scoreOf(doc));
  },
  $literal: (value) => () => value,
  $and: (operand, scope) => {
    const parts = listOf(operand, scope);
    return (doc) => parts.every((part) => isTrue(part(doc)));
  },
  $or: (operand, scope) => {
    const parts = listOf(operand, scope);
    return (doc) => parts.some((part) => isTrue(part(doc)));
  },
  $ifNull: (operand, scope) => {
    const parts = listOf(operand, scope);
    if (parts.length < 2) throw new MongoError('$ifNull needs at least two arguments');
    return parts.reduce((first, second) => (doc) => first(doc) ?? second(doc));
  },
  $cond: (operand, scope, name) => {
    const fields = ['if', 'then', 'else'];
    const list = Array.isArray(operand)
      ? operand
      : fields.map((field) => named(operand, name, fields)[field] as Value);
    const [test, yes, no, extra] = listOf(list, scope);
    if (!test || !yes || !no || extra)
      throw new MongoError('Expression $cond takes exactly 3 arguments');
    return (doc) => (isTrue(test(doc)) ? yes(doc) : no(doc));
  },
  $switch: (operand, scope, name) => {
    const args = named(operand, name, ['branches', 'default?']);
    const branches = needArray(args.branches, 'branches').map((branch) => {
      const parts = named(branch, name, ['case', 'then']);
      return {
        test: compileExpression(parts.case, scope),
        result: compileExpression(parts.then, scope),
      };
    });
    const otherwise =
      args.default === undefined ? undefined : compileExpression(args.default, scope);
    return (doc) => {
      const chosen = branches.find(({ test }) => isTrue(test(doc)))?.result ?? otherwise;
      if (!chosen)
        throw new MongoError(
          '$switch could not find a matching branch for an input, and no default was specified.',
          40_066,
        );
      return chosen(doc);
    };
  },
  $let: (operand, scope, name) => {
    const args = named(operand, name, ['vars', 'in']);
    const [inner, set] = bind(args.vars, scope);
    const evaluate = compileExpression(args.in, inner);
    return (doc) => {
      set(doc);
      return evaluate(doc);
    };
  },
  $map: (operand, scope, name) => {
    const args = named(operand, name, ['input', 'as?', 'in']);
    const each = perItem(args.in, args.as, scope);
    return overItems(args.input, scope, name, (items, doc) =>
      items.map((item) => each(item, doc) ?? null),
    );
  },
  $filter: (operand, scope, name) => {
    const args = named(operand, name, ['input', 'as?', 'cond', 'limit?']);
    const each = perItem(args.cond, args.as, scope);
    const limit = compileExpression(args.limit, scope);
    return overItems(args.input, scope, name, (items, doc) =>
      items
        .filter((item) => isTrue(each(item, doc)))
        .slice(0, needInteger(limit(doc) ?? items.length + 1, 'limit', 1)),
    );
  },
  $reduce: (operand, scope, name) => {
    const args = named(operand, name, ['input', 'initialValue', 'in']);
    const [inner, total] = declare(scope, 'value');
    const each = perItem(args.in, 'this', inner);
    const initial = compileExpression(args.initialValue, scope);
    return overItems(args.input, scope, name, (items, doc) => {
      total.value = initial(doc);
      for (const item of items) total.value = each(item, doc);
      return total.value;
    });
  },
  $sortArray: (operand, scope, name) => {
    const { input, sortBy } = named(operand, name, ['input', 'sortBy']);
    const order = itemOrder(sortBy);
    return overItems(input, scope, name, (items) => items.toSorted(order));
  },
  $convert: (operand, scope, name) => {
    const { onError, ...args } = named(operand, name, ['input', 'to', 'onError?', 'onNull?']);
    const evaluate = evaluateFields(args, scope);
    const fallback = compileExpression(onError, scope);
    return (doc) => {
      const { input, to, onNull = null } = evaluate(doc);
      return isNil(input)
        ? onNull
        : convert(input, typeNamed(to), onError === undefined ? undefined : () => fallback(doc));
    };
  },
  $getField: (operand, scope, name) => {
    const evaluate = evaluateFields(
      {
        input: '$$ROOT',
        ...(isDoc(operand) && !isOperators(operand)
          ? named(operand, name, ['field', 'input?'])
          : { field: operand }),
      },
      scope,
    );
    return (doc) => {
      const { input, field } = evaluate(doc);
      if (isDoc(input)) return getField(input, needText(field, 'The field of $getField'));
      return input === null ? null : undefined;
    };
  },
};

/** The order of `$sortArray` and of `$push` with `$sort`. */
export function itemOrder(spec: Maybe): (left: Value, right: Value) => number {
  const keys = Object.entries(isDoc(spec) ? spec : { '': spec }).map(([path, given]) => {
    const direction = needInteger(given, 'A sort direction');
    if (Math.abs(direction) !== 1) throw new MongoError('A sort direction must be 1 or -1');
    return { read: pathReader(path ? fieldPath(path) : []), direction };
  });
  return (left, right) =>
    keys.reduce(
      (order, { read, direction }) =>
        order || compare(read(left) ?? null, read(right) ?? null) * direction,
      0,
    );
}

function compileOperator(name: string, operand: Value, scope: Scope): Evaluate {
  const form = entryIn(FORMS, name);
  if (form) return form(operand, scope, name);
  const func = entryIn(FUNCTIONS, name);
  if (func) {
    const [least, most, apply] = func;
    const args = listOf(operand, scope);
    if (args.length < least || args.length > most)
      throw new MongoError(`Expression ${name} cannot take ${args.length} arguments`, 16_020);
    return (doc) =>
      apply(
        args.map((each) => each(doc)),
        name,
      );
  }
  const summary = entryIn(SUMMARIES, name);
  if (summary) {
    const args = listOf(operand, scope);
    return (doc) => {
      const accumulator = summary();
      const values = args.map((each) => each(doc));
      for (const value of values.length === 1 ? values.flat() : values) accumulator.add(value);
      return accumulator.result();
    };
  }
  const withNames = entryIn(NAMED_FUNCTIONS, name);
  if (withNames) {
    const evaluate = evaluateFields(named(operand, name, withNames[0]), scope);
    return (doc) => withNames[1](evaluate(doc), name);
  }
  const dateFields = entryIn(DATE_OPERATORS, name)?.[0];
  if (!dateFields) throw unsupported(`the expression ${name}`, 'Check its spelling.');
  const isBare = takesBareDate(name) && (!isDoc(operand) || isOperators(operand));
  const evaluate = evaluateFields(
    isBare ? { date: [operand].flat()[0] ?? null } : needOptions(operand, name, dateFields),
    scope,
  );
  return (doc) => dateOperation(name, evaluate(doc));
}

function compilePath(text: string, scope: Scope): Evaluate {
  if (!text.startsWith('$$')) return pathReader(fieldPath(text.slice(1)));
  const [name = '', ...parts] = fieldPath(text.slice(2));
  const read = pathReader(parts);
  if (name === 'ROOT' || name === 'CURRENT') return read;
  const variable = scope.get(name);
  if (!variable) throw new MongoError(`Use of undefined variable: ${name}`, 17_276);
  return () => read(variable.value);
}

export function compileExpression(expression: Maybe, scope: Scope): Evaluate {
  if (typeof expression === 'string' && expression.startsWith('$'))
    return compilePath(expression, scope);
  if (Array.isArray(expression)) {
    const items = listOf(expression, scope);
    return (doc) => items.map((item) => item(doc) ?? null);
  }
  if (!isDoc(expression)) return () => expression;
  if (Object.keys(expression)[0]?.startsWith('$'))
    return compileOperator(...onlyEntry(expression, 'An expression'), scope);
  const fields = Object.entries(expression).map(([name, each]) => {
    if (fieldPath(name).length > 1)
      throw new MongoError(`FieldPath field names may not contain '.': ${name}`, 16_412);
    return { name, evaluate: compileExpression(each, scope) };
  });
  return (doc) => {
    const result: Doc = {};
    for (const { name, evaluate } of fields) {
      const value = evaluate(doc);
      if (value !== undefined) setField(result, name, value);
    }
    return result;
  };
}

/** A whole filter, in which `$expr` may appear. */
export function compileQuery(filter: Maybe, scope: Scope): Test {
  return compileFilter(filter, (expression) => compileExpression(expression, scope));
}
