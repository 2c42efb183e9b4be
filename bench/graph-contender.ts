/** One engine's turn at the graph benchmark, in a process of its own. It prints a JSON line for each task. */
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Engine } from '../main/engine/engine';
import { SluiceError } from '../operators/core/problem';
import { median } from './measure';

interface Contender {
  open(): Promise<void>;
  close(): Promise<void> | void;
  /** Gives the first cell. */
  run(query: string): Promise<unknown>;
  load(): Promise<unknown>;
  merge: string;
  shortest?: string;
}

const [name = '', folder = '', peers = '', people = '', knows = '', changes = ''] =
  process.argv.slice(2);
const peer = createRequire(path.join(peers, 'package.json'));
const rowsOf = (file: string): string[][] =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
const firstCell = (rows: object[]): unknown => Object.values(rows[0] ?? {})[0];
const merging = (address: string): string =>
  `LOAD CSV WITH HEADERS FROM '${address}' AS row MERGE (p:Person {id: toInteger(row.id)}) SET p.name = row.name`;

function sluice(): Contender {
  let engine: Engine;
  mkdirSync(path.join(folder, 'files'), { recursive: true });
  for (const [as, file] of Object.entries({ people, knows, changes }))
    copyFileSync(file, path.join(folder, 'files', `${as}.csv`));
  const run = async (text: string): Promise<unknown> => {
    const { outcomes, problem } = await engine.call('cypher.run', {
      console: '',
      text,
      remember: false,
    });
    if (problem) throw SluiceError.from(problem);
    const handle = outcomes.at(-1)?.handle;
    return (
      handle && firstCell(await engine.call('result.page', { id: handle.id, offset: 0, limit: 1 }))
    );
  };
  return {
    open: async () => {
      engine = await Engine.open({
        workspace: folder,
        bundle: path.join(import.meta.dirname, '..', 'dist'),
      });
    },
    close: () => engine.close(),
    run,
    load: () =>
      run(`
      LOAD CSV WITH HEADERS FROM 'file:///people.csv' AS row CREATE (:Person {id: toInteger(row.id), name: row.name});
      LOAD CSV WITH HEADERS FROM 'file:///knows.csv' AS row
      MATCH (a:Person {id: toInteger(row.a)}), (b:Person {id: toInteger(row.b)}) CREATE (a)-[:KNOWS]->(b)`),
    merge: merging('file:///changes.csv'),
  };
}

/** Loaded through its batch calls, and given the index that Sluice makes by itself. */
function grafeo(): Contender {
  const { GrafeoDB } = peer('@grafeo-db/js');
  let database: ReturnType<typeof peer>;
  return {
    open: async () => {
      database = GrafeoDB.create(path.join(folder, 'graph.grafeo'));
    },
    close: () => database.close(),
    run: async (query) => firstCell((await database.executeCypher(query)).toArray()),
    load: async () => {
      const ids: number[] = await database.batchCreateNodesWithProps(
        'Person',
        rowsOf(people).map(([id, name]) => ({ id: Number(id), name })),
      );
      await database.batchCreateEdges(
        rowsOf(knows).map(([a, b]) => ({
          src: ids[Number(a)],
          dst: ids[Number(b)],
          type: 'KNOWS',
        })),
      );
      await database.executeCypher('CREATE INDEX person_id FOR (p:Person) ON (p.id)');
    },
    merge: merging(changes),
  };
}

function ladybug(): Contender {
  const { Database, Connection } = peer('@ladybugdb/core');
  let database: ReturnType<typeof peer>;
  let connection: ReturnType<typeof peer>;
  const run = async (query: string): Promise<unknown> =>
    firstCell(await [await connection.query(query)].flat().at(-1).getAll());
  return {
    open: async () => {
      database = new Database(path.join(folder, 'graph.lbug'), 1 << 30);
      connection = new Connection(database);
    },
    close: () => connection.close().then(() => database.close()),
    run,
    load: () =>
      run(`
      CREATE NODE TABLE Person (id INT64 PRIMARY KEY, name STRING); CREATE REL TABLE KNOWS (FROM Person TO Person);
      COPY Person FROM '${people}' (header = true); COPY KNOWS FROM '${knows}' (header = true)`),
    merge: `LOAD FROM '${changes}' (header = true) WITH id AS given, name AS called MERGE (p:Person {id: given}) SET p.name = called`,
    shortest:
      'MATCH (a:Person {id: 1})-[p:KNOWS* SHORTEST 1..30]->(b:Person {id: 777}) RETURN length(p)',
  };
}

async function task(title: string, rounds: number, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  let answer: unknown;
  try {
    while (times.length < rounds && (times[0] ?? 0) < 2000) {
      const start = performance.now();
      answer = Number((await work()) ?? 0);
      times.push(performance.now() - start);
    }
    console.log(JSON.stringify({ title, amount: median(times), answer }));
  } catch (error) {
    console.error(`${name} failed at ${title}: ${String(error).slice(0, 200)}`);
  }
}

const contender = { sluice, grafeo, ladybug }[name as 'sluice']();
const asking = (query: string) => (): Promise<unknown> => contender.run(query);
await contender.open();
await task('bulk load', 1, () => contender.load().then(() => 0));
await task('merge', 1, () => contender.run(contender.merge).then(() => 0));
await task(
  'shortest path',
  3,
  asking(
    contender.shortest ??
      'MATCH (a:Person {id: 1}), (b:Person {id: 777}) MATCH p = shortestPath((a)-[:KNOWS*]->(b)) RETURN length(p)',
  ),
);
await task(
  '*1..6',
  3,
  asking('MATCH (a:Person {id: 1})-[:KNOWS*1..6]->(b) RETURN count(DISTINCT b.id)'),
);
await contender.close();
await task('reopening', 1, () => contender.open().then(asking('MATCH (p:Person) RETURN count(p)')));
await task(
  'two-hop count',
  3,
  asking('MATCH (a:Person)-[:KNOWS]->(b)-[:KNOWS]->(c) RETURN count(*)'),
);
await task(
  'most known',
  3,
  asking('MATCH (:Person)-[:KNOWS]->(b) WITH b, count(*) AS n RETURN max(n)'),
);
console.log(JSON.stringify({ title: 'memory', amount: process.resourceUsage().maxRSS / 1024 }));
await contender.close();
