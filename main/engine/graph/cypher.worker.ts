import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { getHeapStatistics } from 'node:v8';
import { workerData } from 'node:worker_threads';
import type { GraphSummary } from '../../../operators/core/graph-services';
import {
  cancelled,
  shortage,
  SluiceError,
  warning,
  type Span,
} from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import { counted } from '../../../operators/core/wording';
import { schemaPicture } from '../../contract/graph';
import { decodeText } from '../../formats/text-file';
import type { Statement } from '../../languages/cypher/ast';
import { copiesProperties } from '../../languages/cypher/copies';
import { PROCEDURES, SCHEMA_PROCEDURE } from '../../languages/cypher/functions/procedures';
import { parseStatement } from '../../languages/cypher/parse/parser';
import { prepare, type Rows } from '../../languages/cypher/statement';
import type { Value, ValueMap } from '../../languages/cypher/values';
import { clausesOf, isWrite } from '../../languages/cypher/walk';
import { filesAreaPath } from '../../stores/files/files-area';
import type { Graph } from '../../stores/graph/graph';
import { GraphFile } from '../../stores/graph/graph-file';
import { summarise } from '../../stores/graph/summary';
import type { Counts, Transaction } from '../../stores/graph/transaction';
import { changesOf, columnType, jsonOf, pictureOf, plainCells } from './cypher-results';
import { writeRows, type Answer, type RowsFile } from './rows-file';
import { serve } from '../threads/serve';
import type { ThreadData } from '../threads/store-thread';

const MEMORY_LIMIT = 1 << 30;
const { folder, temporary, stop } = workerData as ThreadData;

export interface CypherRequest {
  /** Where in the script to look for the next statement. */
  from: number;
  draw?: boolean;
  /** For an operator, which a preview or a check may run. */
  readOnly?: boolean;
  downloads?: Record<string, string>;
}

export type CypherAnswer =
  (Answer & { span: Span; counts: Counts; profile?: Answer }) | { needs: string } | undefined;

/** Ends a run that reached an http address. The engine fetches it, and runs the statement again. */
class NotDownloaded extends Error {}

let file: GraphFile | undefined;
let pending: Transaction | undefined;
let script = { text: '', parameters: new Map() as ValueMap, kept: new Map() as ValueMap };
/** What `:param` has set, by console. */
const keptParameters = new Map<string, ValueMap>();

const opened = (): GraphFile => (file ??= new GraphFile(path.join(folder, 'graph', 'graph.log')));

function fromJson(json: unknown): Value {
  if (typeof json === 'number') return Number.isSafeInteger(json) ? BigInt(json) : json;
  if (typeof json !== 'object' || json === null) return json as Value;
  return Array.isArray(json)
    ? json.map(fromJson)
    : new Map(Object.entries(json).map(([key, value]) => [key, fromJson(value)]));
}

function readText(
  address: string,
  { downloads = {}, readOnly }: CypherRequest,
  reads: Set<string>,
): string {
  if (/^https?:/i.test(address)) {
    if (readOnly)
      throw new SluiceError('not-here', 'An operator cannot fetch an http address.', {
        hint: 'Run this in the graph explorer.',
      });
    reads.add(address);
    if (downloads[address] === undefined) throw new NotDownloaded(address);
    return downloads[address];
  }
  if (/^(?!file:)\w+:\/\//i.test(address))
    throw new SluiceError(
      'unsupported',
      `LOAD CSV reads file:/// and http addresses, not ${address}.`,
    );
  const name = unescape(address.replace(/^file:\/*/i, ''));
  const csv = filesAreaPath({ folder }, name);
  if (!existsSync(csv))
    throw new SluiceError('file-missing', `There is no ${name} in the workspace’s files area.`, {
      hint: 'Put it there with Upload in the repository, or with sluice fs -put.',
    });
  reads.add(path.posix.join('files', name));
  return decodeText(readFileSync(csv));
}

function watcher(): () => void {
  const ceiling = getHeapStatistics().used_heap_size + MEMORY_LIMIT;
  return () => {
    if (Atomics.load(stop, 0)) throw cancelled();
    if (getHeapStatistics().used_heap_size > ceiling)
      throw new SluiceError(
        'memory-limit',
        'The statement needed more than 1 GB of memory, so it was stopped and changed nothing.',
        { hint: 'Bound the length of its paths, as in *1..4, or add a LIMIT.' },
      );
  };
}

function requireOneQuery(statement: Statement): void {
  const write = 'query' in statement ? clausesOf(statement.query).find(isWrite) : statement;
  const span = write ?? parseStatement(script.text, statement.end);
  if (span)
    throw new SluiceError('not-here', 'This operator takes one query, which only reads.', {
      span: { start: span.start, end: span.end },
      hint: 'Write with Store Nodes and Store Relationships, or in the graph explorer.',
    });
}

function asksForSchema(statement: Statement): boolean {
  const [first, ...others] = 'query' in statement ? clausesOf(statement.query) : [];
  return (
    !statement.mode &&
    first?.kind === 'procedure' &&
    first.name === SCHEMA_PROCEDURE &&
    others.length === 1
  );
}

function fileOf(graph: Graph, { columns, rows }: Rows): RowsFile {
  const typed = columns.map((name, at) => ({
    name,
    type: columnType(rows.map((row) => row[at] as Value)),
  }));
  return writeRows(temporary, typed, rows, (value) => jsonOf(graph, value));
}

function run(request: CypherRequest): CypherAnswer {
  const statement = parseStatement(script.text, request.from);
  if (!statement) return undefined;
  if (request.readOnly) requireOneQuery(statement);
  const { graph } = opened();
  const files = new Set<string>();
  const watch = watcher();
  const surroundings = {
    parameters: script.parameters,
    procedures: PROCEDURES,
    watch,
    readText: (address: string) => readText(address, request, files),
  };
  const result = prepare(statement, script.text, graph, surroundings)();
  const { columns, rows, profile, warnings, transaction } = result;
  pending = transaction.hasChanges ? transaction : undefined;
  const span = { start: statement.start, end: statement.end };
  if (statement.mode === 'parameters') {
    const given = rows[0]?.[0] as ValueMap;
    for (const [name, value] of given) {
      script.parameters.set(name, value);
      script.kept.set(name, value);
    }
    const summary = `set ${counted(given.size, 'parameter')}`;
    return { span, summary, reads: [], wrote: false, counts: transaction.counts };
  }
  const table = columns.length > 0 ? fileOf(graph, result) : undefined;
  const parts = [
    ...(columns.length > 0 ? [counted(rows.length, 'row')] : []),
    ...changesOf(transaction.counts),
  ];
  return {
    span,
    summary: parts.join(', ') || 'no changes',
    notices: warnings.map((message) => warning('query-warning', message)),
    rows: table,
    cells: table && plainCells(table),
    profile:
      profile && !request.readOnly
        ? {
            summary: `a plan of ${counted(profile.rows.length, 'step')}`,
            rows: fileOf(graph, profile),
            reads: [],
            wrote: false,
          }
        : undefined,
    picture: !request.draw
      ? undefined
      : asksForSchema(statement)
        ? schemaPicture(summarise(graph))
        : pictureOf(graph, rows),
    reads: [
      ...Array.from(files, (name): Dataset => ({ kind: 'file', name })),
      ...(pending && copiesProperties(statement)
        ? [{ kind: 'graph', name: 'graph' } as const]
        : []),
    ],
    wrote: pending !== undefined,
    counts: transaction.counts,
  };
}

const methods = {
  /** Gives the script that `run` works through. */
  begin: ({
    text,
    parameters = {},
    console: id,
  }: {
    text: string;
    parameters?: Record<string, unknown>;
    console?: string;
  }): void => {
    const kept = (id !== undefined && keptParameters.get(id)) || new Map<string, Value>();
    if (id !== undefined) keptParameters.set(id, kept);
    script = { text, kept, parameters: new Map([...kept, ...(fromJson(parameters) as ValueMap)]) };
  },
  run: (request: CypherRequest): CypherAnswer => {
    try {
      return run(request);
    } catch (error) {
      methods.rollBack();
      if (error instanceof NotDownloaded) return { needs: error.message };
      throw error instanceof RangeError
        ? (shortage(error.message) ??
            new SluiceError('too-large', `The statement is too large to run: ${error.message}.`))
        : error;
    }
  },
  commit: (): void => {
    if (pending) opened().commit(pending);
    pending = undefined;
  },
  rollBack: (): void => {
    pending?.rollBack();
    pending = undefined;
  },
  summary: (): GraphSummary => summarise(opened().graph),
};

export type CypherApi = typeof methods;
serve(methods);
