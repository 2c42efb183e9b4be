import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { catalogue } from '../../../operators/catalogue';
import {
  SHARED,
  type Compiled,
  type OperatorDefinition,
  type Relation,
  type Services,
} from '../../../operators/core/definition';
import { settingAt } from '../../../operators/core/fields';
import { portKey, splitPort } from '../../../operators/core/ports';
import {
  cancelled,
  located,
  locating,
  SluiceError,
  type Problem,
} from '../../../operators/core/problem';
import type { Process } from '../../../operators/core/process';
import type { Dataset, Effect, Load, Shortcut, TableWrite } from '../../../operators/core/services';
import { resolveSettings } from '../../../operators/core/settings';
import { identifier } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import type { Dependencies } from '../../languages/sql/dependencies';
import type { Session } from '../../stores/tables/session';
import { requireTable, type StoredTable } from '../../stores/tables/table-list';
import { keyedHash } from '../../stores/workspace/mask-key';
import type { Resources } from '../resources';
import type { CachedTable, CacheEntry } from '../step-cache';
import type { UserSql } from './binder';
import { cycle, FlatProcess, type Node, type PortRef } from './flat-process';
import { defineFunction } from './functions';
import { countReaders } from './readers';
import type { Site } from './remote/site';
import type { Sites } from './remote/sites';
import type { ServerWrite } from './remote/store';
import { servicesFor } from './services';
import { keyOf, type Step } from './step';

/** Beyond this, planning one query costs more than storing a step on the way. */
const DEEPEST_FUSION = 32;

export const COLUMNS_PENDING = 'columns-pending';

export interface PlannedWrite {
  operator: string;
  write: TableWrite;
  rows: Step;
}

/**
 * Gives a load's tables or, if only one query reads it, perhaps its shortcut. Giving nothing leaves
 * the planner with the early guess.
 */
export type Loader = (request: {
  operator: string;
  key: string;
  load: Load;
  isReadOnce: boolean;
}) => Promise<CacheEntry | Shortcut | undefined>;

/** Gives a step's table, or nothing where that would mean reading data during a check. */
export type Prober = (step: Step) => Promise<CachedTable | undefined>;

export type StepBody = Pick<Step, 'columns' | 'key' | 'reusable' | 'query'> & Partial<Step>;
type Outputs = (port: string) => Promise<StepBody>;

function definitionOf({ operator }: Node): OperatorDefinition {
  const definition = catalogue.get(operator.type);
  if (definition && operator.version <= definition.version) return definition;
  const what = definition
    ? `version ${operator.version} of ${definition.title}`
    : `the operator ${quoted(operator.type)}`;
  throw new SluiceError('unknown-operator', `This Sluice does not have ${what}.`, {
    hint: 'Its settings are kept when you save. Update Sluice, or disable or remove it.',
  });
}

/** Turns operators into steps, on demand and once each. It runs only what `loader` and `prober` do. */
export class Planner {
  readonly process: FlatProcess;
  readonly notices: Problem[] = [];
  readonly writes: PlannedWrite[] = [];
  readonly effects: { operator: string; effect: Effect; rows: Step }[] = [];
  readonly serverWrites: ServerWrite[] = [];
  private readonly services: Services;
  private readonly readers: Map<string, number>;
  private readonly compiled = new Map<string, Promise<Outputs>>();
  private readonly steps = new Map<string, Promise<Step>>();
  private readonly compiling = new Set<string>();

  constructor(
    private readonly resources: Resources,
    private readonly session: Session,
    private readonly source: { path: string; process: Process },
    private readonly loader: Loader,
    private readonly prober: Prober,
    private readonly sites: Sites,
  ) {
    this.process = new FlatProcess(source.process, catalogue);
    this.readers = countReaders(this.process);
    this.services = servicesFor(resources, path.dirname(resources.workspace.document(source.path)));
  }

  /** Ask for one step at a time: the check for cycles relies on it. */
  async stepAt(at: PortRef): Promise<Step> {
    const port = this.process.sourceOf(at);
    const { operator } = splitPort(port);
    if (this.compiling.has(operator)) throw cycle(operator);
    const step = this.steps.get(port) ?? this.makeStep(port);
    this.steps.set(port, step);
    return step;
  }

  private async makeStep(key: string): Promise<Step> {
    const { operator, port } = splitPort(key);
    try {
      const outputs = this.compiled.get(operator) ?? this.compile(operator);
      this.compiled.set(operator, outputs);
      const body = await (await outputs)(port);
      if (body.port) return body as Step;
      const { inputs = [], isScan = false } = body;
      const depth = 1 + Math.max(0, ...inputs.map((input) => (input.keep ? 0 : input.depth)));
      const pays =
        body.keep || !body.reusable || depth >= DEEPEST_FUSION || (this.readers.get(key) ?? 0) > 1;
      return {
        reads: [],
        ...body,
        port: key,
        operator,
        inputs,
        isScan,
        depth,
        keep: pays && !isScan,
      };
    } catch (error) {
      throw located(error, { operator });
    }
  }

  private async compile(id: string): Promise<Outputs> {
    const node = this.process.nodes.get(id) as Node;
    const definition = definitionOf(node);
    const site = await this.sites.around(node);
    const inputs = await this.inputsOf(node);
    const stepOn = (port = node.ports.inputs[0]?.id ?? ''): Step => {
      const step = inputs.get(port);
      if (step) return step;
      throw new SluiceError('unwired', `Nothing is wired to the input ${quoted(port)}.`);
    };
    const relationOf = ({ port, columns }: Step): Relation => ({ from: identifier(port), columns });
    const pieces: UserSql[] = [];
    const settings = resolveSettings(definition.settings, node.operator.settings, {
      parameters: this.source.process.parameters,
      columnsOf: (port) => stepOn(port).columns,
      onUserSql: (bound, setting) =>
        pieces.push({
          bound,
          setting,
          written: String(settingAt(node.operator.settings, setting)),
        }),
    });
    const relations = new Map([...inputs].map(([port, step]) => [port, relationOf(step)]));
    const sources = [...new Set(inputs.values())];
    const compiled = (await definition.compile?.({
      settings,
      input: (port) => relationOf(stepOn(port)),
      inputs: relations,
      services: this.services,
      lookAt: (query) => this.lookAt(id, query, sources, site),
      server: site && {
        computeHere: async (query, ports) => {
          const step = await this.innerStep(
            portKey(id, `@${sources.length}`),
            query,
            ports.map(stepOn),
            [],
          );
          sources.push(step);
          return relationOf(step);
        },
      },
      isRepeatable: async (query) => (await this.dependenciesOf(query, sources)).isRepeatable,
      defineFunction: (name, compute) =>
        defineFunction(this.resources.workspace.database, this.session, name, compute),
      translateHive: async (query) =>
        (await import('../../languages/hive/translate')).translateQuery(
          this.session,
          query,
          relations,
        ),
      keyedHash: (text) => keyedHash(this.resources.workspace, this.session, text),
      report: (problem) => this.notices.push({ ...problem, operator: id }),
    })) as Compiled;

    if ('load' in compiled) return this.loadOutputs(id, compiled.load);
    if ('table' in compiled)
      return (port) =>
        site?.tableStep(portKey(id, port), compiled.table) ?? this.tableStep(compiled.table);
    if ('write' in compiled || 'effect' in compiled) {
      const rows = stepOn();
      if ('effect' in compiled) this.effects.push({ operator: id, effect: compiled.effect, rows });
      else if (site)
        this.serverWrites.push(site.store({ operator: id, write: compiled.write, rows }));
      else this.writes.push({ operator: id, write: compiled.write, rows });
      // The rows are materialised for the write in any case, and its readers must see the same.
      rows.keep = !rows.isScan;
      return async () => rows;
    }
    const { queries, shared, worthKeeping: keep, masked } = compiled;
    const stepFor = async (
      port: string,
      query: string,
      from: Step[],
      own: UserSql[],
    ): Promise<StepBody> => {
      const body = { ...(await this.queryStep(query, from, own)), keep, masked };
      return site?.queryStep(portKey(id, port), body, own) ?? body;
    };
    if (!shared) return (port) => stepFor(port, queries[port] ?? '', sources, pieces);
    const common = await this.innerStep(portKey(id, '@shared'), shared, sources, pieces, site);
    const heading = `WITH ${SHARED} AS (SELECT * FROM ${identifier(common.port)})\n`;
    return (port) => stepFor(port, heading + queries[port], [common], []);
  }

  /** A materialised step that belongs to an operator, but is on none of its ports. */
  private async innerStep(
    port: string,
    query: string,
    inputs: Step[],
    pieces: UserSql[],
    site?: Site,
  ): Promise<Step> {
    const { operator } = splitPort(port);
    const local = await this.queryStep(query, inputs, pieces);
    const body = (await site?.queryStep(port, local, pieces)) ?? local;
    return { reads: [], ...body, port, operator, inputs, isScan: false, keep: true, depth: 1 };
  }

  private dependenciesOf(query: string, inputs: Step[]): Promise<Dependencies> {
    return this.resources.dependencies.find(
      this.session,
      query,
      inputs.map((input) => input.port),
    );
  }

  private async lookAt<Row extends object>(
    operator: string,
    query: string,
    inputs: Step[],
    site?: Site,
  ): Promise<Row[]> {
    // The operator's own query must meet the rows that were looked at.
    for (const input of inputs) input.keep = !input.isScan;
    const table = await this.prober(
      await this.innerStep(portKey(operator, '@look'), query, inputs, [], site),
    );
    if (table) return this.session.rows<Row>(`FROM ${table.sql}`);
    throw new SluiceError(
      COLUMNS_PENDING,
      'Its columns depend on rows that have not been read yet.',
      {
        hint: 'Select it, or run the process.',
      },
    );
  }

  private async inputsOf({ operator, ports }: Node): Promise<Map<string, Step>> {
    this.compiling.add(operator.id);
    try {
      // Yields, so that a chain of thousands of operators does not grow the stack.
      await Promise.resolve();
      if (this.session.signal.aborted) throw cancelled();
      const inputs = new Map<string, Step>();
      for (const { id, optional } of ports.inputs) {
        const port: PortRef = { side: 'inputs', key: portKey(operator.id, id) };
        if (!optional || this.process.feedOf(port)) inputs.set(id, await this.stepAt(port));
      }
      return inputs;
    } finally {
      this.compiling.delete(operator.id);
    }
  }

  private async loadOutputs(operator: string, load: Load): Promise<Outputs> {
    const key = keyOf('load', load.fingerprint ?? randomUUID());
    const readers = Object.keys(load.columns).map(
      (port) => this.readers.get(portKey(operator, port)) ?? 0,
    );
    const isReadOnce = readers.every((count, index) => count === (index === 0 ? 1 : 0));
    const loaded = await this.loader({ operator, key, load, isReadOnce });
    const [shortcut, entry] =
      loaded && 'query' in loaded ? [loaded, undefined] : [undefined, loaded];
    if (!shortcut)
      this.notices.push(...(entry ?? load).notices.map((notice) => ({ ...notice, operator })));
    // Without a shortcut the query is for people to read: a run reads the filled table.
    const origin = path.basename(load.reads[0]?.name ?? 'typed rows');
    return async (port) => ({
      columns: entry?.tables.get(port)?.columns ?? load.columns[port] ?? [],
      key: keyOf(key, port),
      reusable: load.fingerprint !== undefined,
      query:
        shortcut?.query ??
        `SELECT * FROM ${identifier(port === 'out' ? origin : `${origin} (${port})`)}`,
      table: entry?.tables.get(port),
      isScan: true,
      isOpaque: !load.keepsNames || port !== 'out',
      reads: load.reads.map((dataset) => this.resources.workspace.recorded(dataset)),
    });
  }

  private versionsOf(tables: StoredTable[]): { reads: Dataset[]; versions: string } {
    const reads = tables.map(({ name }): Dataset => ({ kind: 'table', name }));
    return {
      reads,
      versions: reads.map((each) => this.resources.workspace.writes.versionOf(each)).join(),
    };
  }

  private async tableStep(name: string): Promise<StepBody> {
    const table = await requireTable(this.session, name).catch(locating({ setting: ['table'] }));
    const { reads, versions } = this.versionsOf([table]);
    const query = `SELECT * FROM ${table.sql}`;
    const key = keyOf(query, table.isView ? randomUUID() : versions);
    const columns = await this.session.describe(query);
    return { columns, key, reusable: !table.isView, query, isScan: !table.isView, reads };
  }

  private async queryStep(query: string, inputs: Step[], pieces: UserSql[]): Promise<StepBody> {
    // An operator's own SQL reads only its inputs, and repeats. The user's may do anything.
    const { tables, isRepeatable } = pieces.length
      ? await this.dependenciesOf(query, inputs)
      : { tables: [], isRepeatable: true };
    const { reads, versions } = this.versionsOf(tables);
    const columns = await this.resources.binder.columnsOf(
      this.session,
      query,
      inputs,
      pieces,
      isRepeatable ? versions : undefined,
    );
    const key = keyOf(
      query,
      inputs.map((input) => input.key),
      isRepeatable ? versions : randomUUID(),
    );
    const reusable = isRepeatable && inputs.every((input) => input.reusable);
    return { columns, key, reusable, query, inputs, reads };
  }
}
