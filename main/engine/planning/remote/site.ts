import { randomUUID } from 'node:crypto';
import { distinctlyNamed, sameName } from '../../../../operators/core/columns';
import {
  dottedName,
  remoteDataset,
  takesSql,
  type RemoteName,
} from '../../../../operators/core/connection';
import { ownerOf, splitPort } from '../../../../operators/core/ports';
import {
  located,
  locating,
  problemOf,
  SluiceError,
  withoutSpan,
  type ProblemDetails,
} from '../../../../operators/core/problem';
import { remoteTableSql } from '../../../../operators/core/remote-sql';
import { identifier } from '../../../../operators/core/sql';
import { quoted } from '../../../../operators/core/wording';
import { fillTable } from '../../../connectors/fill-table';
import type { TableDescription } from '../../../connectors/link';
import type { Dialect } from '../../../languages/server-sql/dialect';
import { DIALECTS } from '../../../languages/server-sql/dialects';
import { selectFrom, subquery } from '../../../languages/server-sql/layers';
import { Oracle } from '../../../languages/server-sql/oracle';
import { relationOf } from '../../../languages/server-sql/queries';
import { limited, Names, outputs, type Relation } from '../../../languages/server-sql/relation';
import { parseQuery } from '../../../languages/server-sql/syntax';
import { kindOf, UNSUPPORTED, unsupported, type Value } from '../../../languages/server-sql/value';
import { Writer } from '../../../languages/server-sql/writer';
import { CONNECTIONS } from '../../connections/connections';
import { inUserTerms, type UserSql } from '../binder';
import type { PlannedWrite, StepBody } from '../planner';
import type { Step } from '../step';
import { Server } from './server';
import type { SiteJob } from './sites';
import { ServerWrite } from './store';
import { upload } from './upload';

/** A step in the server's SQL. */
interface Part {
  /** Its rows under the name that later parts know them by. */
  relation: Relation;
  /** Absent for rows that are sent up. */
  query?: string;
  /** The steps that the query reads. */
  needs: Step[];
}

/** The steps of one job that run on one server. */
export class Site {
  private readonly parts = new Map<string, Part>();
  private readonly names = new Names();
  private readonly sent = new Set<string>();
  readonly writes: ServerWrite[] = [];

  private constructor(
    private readonly job: SiteJob,
    readonly server: Server,
    readonly dialect: Dialect,
  ) {}

  static async open(job: SiteJob, name: string, place: ProblemDetails): Promise<Site> {
    const connection = await (await job.resources.open(CONNECTIONS)).find(name);
    if (!takesSql(connection.kind))
      throw new SluiceError(
        UNSUPPORTED,
        `A Nest runs as SQL, which ${quoted(name)} does not take.`,
      );
    const dialect = DIALECTS[connection.kind];
    return new Site(job, new Server(job, connection, dialect, place), dialect);
  }

  /** A table by the name that a setting gives: `name`, or `schema.name`. */
  async find(written: string): Promise<{ name: RemoteName; table?: TableDescription }> {
    const [, schema, rest = written] = /^([^.]+)\.(.+)$/s.exec(written) ?? [];
    const { kind } = this.dialect;
    const whole = { name: written };
    const table = schema && kind === 'hive' ? undefined : await this.server.describe(whole);
    if (table || !schema || kind === 'sqlite') return { name: whole, table };
    return {
      name: { schema, name: rest },
      table: await this.server.describe({ schema, name: rest }),
    };
  }

  /** A stored column, as the table `t` has it, made to behave as DuckDB's would. */
  storedValue(
    operator: string,
    { name, type, declared }: TableDescription['columns'][number],
  ): Value {
    const writer = this.writerFor(operator);
    return { sql: this.dialect.stored(writer.column(name), type, declared, writer.raise), type };
  }

  async tableStep(port: string, written: string): Promise<StepBody> {
    const { operator } = splitPort(port);
    const { connection } = this.server;
    const { table } = await this.find(written);
    if (!table) {
      throw new SluiceError(
        'missing-table',
        `${quoted(connection.name)} has no table ${quoted(written)}.`,
        {
          hint: 'Inside this Nest, Retrieve reads the server’s tables. For one of the workspace, wire it in from outside.',
          setting: ['table'],
        },
      );
    }
    const values = await this.worded(async () =>
      table.columns.map((column) => ({
        name: column.name,
        value: this.storedValue(operator, column),
      })),
    );
    const keys = table.primaryKey.flatMap(
      (key) => values.find(({ name }) => name === key)?.value ?? [],
    );
    const order = keys.every(({ type }) => kindOf(type) !== 'other')
      ? keys.map((value) => ({
          value: { ...value, isPosition: keys.length === 1 && kindOf(value.type) === 'integer' },
        }))
      : [];
    const { items, ...shape } = outputs(this.writerFor(operator), values, order);
    const from = subquery(selectFrom(items, remoteTableSql(this.dialect.kind, table)));
    this.define(port, { ...shape, from }, []);
    const columns = table.columns.map(({ name, type }) => ({ name, type }));
    return this.stepBody({
      columns: distinctlyNamed(columns),
      query: `SELECT * FROM ${identifier(dottedName(table))}`,
      reads: [this.job.resources.workspace.recorded(remoteDataset(connection, table))],
    });
  }

  /** The same step on the server. Refuses whatever would give another answer there. */
  async queryStep(
    port: string,
    body: Omit<StepBody, 'key' | 'reusable'>,
    pieces: readonly UserSql[],
  ): Promise<StepBody> {
    const { query, columns, inputs = [] } = body;
    const needs = new Set<Step>();
    const tables = (name: string): Relation | undefined => {
      const step = inputs.find((input) => sameName(input.port, name));
      return step && needs.add(step) && this.partOf(step).relation;
    };
    const writer = this.writerFor(ownerOf(port), pieces.length === 0);
    const relation = await this.worded(async () => {
      const found = await relationOf(await parseQuery(this.job.session, query), tables, writer);
      const isAlike = (type: string, at: number): boolean =>
        [type, '"NULL"'].includes(found.fields[at]?.type ?? '');
      const odd = columns.find(({ type }, at) => !isAlike(type, at));
      if (odd || found.fields.length !== columns.length)
        throw unsupported(`the column ${quoted(odd?.name ?? '')}`);
      return { ...found, fields: found.fields.map((field, at) => ({ ...field, ...columns[at] })) };
    }).catch((error: unknown) => {
      throw pieces.length
        ? inUserTerms(inCharacters(error, query), query, pieces, inputs)
        : withoutSpan(error);
    });
    this.define(port, relation, [...needs]);
    return this.stepBody(body);
  }

  store(planned: PlannedWrite): ServerWrite {
    const write = new ServerWrite(this, planned);
    this.writes.push(write);
    return write;
  }

  /** A step that is not on any port, from a query over `rows`. */
  async stepOver(rows: Step, port: string, query: string, columns: Step['columns']): Promise<Step> {
    const body = await this.queryStep(port, { query, columns, inputs: [rows] }, []);
    return { ...rows, table: undefined, ...body, port, operator: ownerOf(port) };
  }

  firstRows(step: Step, count: number): Step {
    const port = `${step.port} first`;
    this.define(port, limited(this, this.partOf(step).relation, `LIMIT ${count}`), [step]);
    return { ...step, port, key: randomUUID() };
  }

  /** The steps that the server computes for this one, and those that it must be sent first. */
  partsOf(step: Step): { own: Step[]; uploads: Step[] } {
    const all = new Set<Step>();
    const visit = (each: Step): void => {
      if (all.has(each)) return;
      this.partOf(each).needs.forEach(visit);
      all.add(each);
    };
    visit(step);
    return {
      own: [...all].filter(({ site }) => site === this),
      uploads: [...all].filter(({ site }) => site !== this),
    };
  }

  /** One query for a step's rows, in their order. `itemOf` writes each column. */
  sqlFor(step: Step, itemOf = (field: Value): string => this.dialect.sent(field)): string {
    const { from, fields, order } = this.partOf(step).relation;
    return this.withParts(
      step,
      selectFrom(fields.map(itemOf), from, {}, this.dialect.orderBy(order)),
    );
  }

  shownSql(step: Step): string {
    const { title, settings } = this.dialect;
    const { uploads } = this.partsOf(step);
    const notes = [
      `On ${JSON.stringify(this.server.connection.name)} (${title}), for ${JSON.stringify(step.port)}.`,
      ...uploads.map(
        (each) =>
          `${this.partOf(each).relation.from} is a temporary copy of ${JSON.stringify(each.port)}.`,
      ),
    ];
    return [
      ...notes.map((note) => `-- ${note}`),
      ...settings.map((setting) => `${setting};`),
      this.sqlFor(step),
    ].join('\n');
  }

  /** Sends up whatever a step reads from elsewhere. */
  async send(step: Step): Promise<void> {
    for (const each of this.partsOf(step).uploads) {
      if (this.sent.has(each.port)) continue;
      const table = await this.job.materialise(each);
      await this.worded(() =>
        upload(this.job.session, this.server, this.dialect, table, this.partOf(each).relation),
      ).catch(locating({ operator: step.operator }));
      this.sent.add(each.port);
    }
  }

  /** Computes a step on the server, into a table of this computer. */
  async fetch(step: Step, table: string): Promise<void> {
    const { session, resources } = this.job;
    const { columns, operator } = step;
    await this.send(step);
    try {
      const { notices } = await this.server.compute(this.sqlFor(step), ({ batches }) =>
        fillTable(session, table, { columns, batches }, resources.workspace.temporary),
      );
      // Later steps count on the types that were announced.
      if (notices[0])
        throw new SluiceError(
          'bad-value',
          notices[0].message.replace(' is read as text', ' cannot be read'),
        );
    } catch (error) {
      throw located(error, { operator });
    }
  }

  async count(step: Step): Promise<number> {
    const row = await this.server.firstRow(
      this.withParts(step, selectFrom(['count(*)'], this.partOf(step).relation.from)),
    );
    return Number(row?.[0]);
  }

  /** Turns a refusal into a sentence. */
  async worded<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const { code, message, hint, ...place } = problemOf(error);
      if (code !== UNSUPPORTED || hint) throw error;
      throw SluiceError.from({
        ...place,
        code,
        message: `This cannot run on ${this.dialect.title}, which has no exact form of ${message}.`,
        hint: 'Do this part outside the Nest, where it runs on this computer.',
      });
    }
  }

  private stepBody(body: Omit<StepBody, 'key' | 'reusable'>): StepBody {
    // A server's tables can change at any time, so its answers are good for one job only.
    return { ...body, site: this, key: randomUUID(), reusable: false, isScan: false };
  }

  private writerFor(operator: string, isOwnSql = true): Writer {
    return new Writer(this.dialect, new Oracle(this.job.session), operator, isOwnSql);
  }

  private nameFor(port: string): string {
    return this.dialect.name(this.names.for(`sluice_${port}`));
  }

  private define(port: string, relation: Relation, needs: Step[]): void {
    const { from } = relation;
    const query = from.startsWith('(') ? from : subquery(`SELECT * FROM ${from}`);
    this.parts.set(port, { relation: { ...relation, from: this.nameFor(port) }, query, needs });
  }

  private partOf({ port, columns }: Step): Part {
    let part = this.parts.get(port);
    if (!part) {
      const odd = columns.find(({ type }) => !this.dialect.columnType(type) || type === 'INTERVAL');
      if (odd) throw unsupported(`the type ${odd.type}, which ${quoted(odd.name)} has`);
      const values = columns.map(({ name, type }, at) => ({ name, value: { sql: `${at}`, type } }));
      const position = { value: { sql: 'position', type: 'BIGINT', isPosition: true } };
      const { fields, order } = outputs(this.writerFor(''), values, [position]);
      part = { relation: { from: this.nameFor(port), fields, order }, needs: [] };
      this.parts.set(port, part);
    }
    return part;
  }

  private withParts(step: Step, query: string): string {
    const named = this.partsOf(step)
      .own.map((each) => this.partOf(each))
      .map((part) => `${part.relation.from} AS ${part.query}`);
    return `WITH ${named.join(',\n\n')}\n\n${query}`;
  }
}

/** DuckDB's parse counts places in bytes. */
function inCharacters(error: unknown, query: string): SluiceError {
  const { span, ...problem } = problemOf(error);
  const placeOf = (bytes: number): number =>
    Buffer.from(query).subarray(0, bytes).toString().length;
  return SluiceError.from(
    { ...problem, span: span && { start: placeOf(span.start), end: placeOf(span.end) } },
    error,
  );
}
