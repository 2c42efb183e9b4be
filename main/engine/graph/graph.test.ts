import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { COMMAND } from '../../../testing/command';
import { failure, useEngine } from '../../../testing/engine';
import { graphRunners, serving } from '../../../testing/graph';
import { chain } from '../../../testing/processes';

const sluice = useEngine();

const { run, cypher } = graphRunners(sluice);
const CLIQUE =
  'UNWIND range(1, 12) AS i CREATE (:K {i: i}); MATCH (a:K), (b:K) WHERE a <> b CREATE (a)-[:R]->(b)';

describe('the property graph', () => {
  test('a path uses no relationship twice, and the picture holds only the result', async () => {
    await cypher("CREATE (a {n: 'A'})-[:LIKES]->(b)-[:OWES]->(a)");
    for (const [length, count] of [
      ['*', 2],
      ['*2', 1],
      ['*3', 0],
    ])
      expect(await cypher(`MATCH ({n: 'A'})-[${length}]->() RETURN count(*)`)).toEqual([[count]]);
    const { picture } = await run('cypher.run', 'MATCH (a)-[r:LIKES]->() RETURN a, r', {
      draw: true,
    });
    expect(picture.relationships.map(({ type }: any) => type)).toEqual(['LIKES']);
    expect(picture.nodes.map(({ implied }: any) => implied)).toEqual([false, true]);
  });

  test('values keep their types through a reopening', async () => {
    await cypher(
      "CREATE (); CREATE (:V {i: 9007199254740993, f: 1.0, d: date('2023-07-01'), t: localdatetime('2023-07-01T09:00'), l: ['a'], p: duration('P1D')})",
    );
    await sluice.reopen();
    expect(
      await run('cypher.run', 'MATCH (v:V) RETURN v.i, v.f, v.d, v.t, v.l, v.p'),
    ).toMatchObject({
      types: ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'VARCHAR[]', 'VARCHAR'],
      rows: [['9007199254740993', 1, '2023-07-01', '2023-07-01 09:00:00', ['a'], 'P1D']],
    });
  });

  test('whatever was done, a failed statement changes nothing, and indexes and the file agree with scans', async () => {
    const key = fc.integer({ min: 0, max: 3 });
    const change = fc
      .tuple(key, key, fc.nat(5))
      .map(
        ([a, b, at]) =>
          [
            `CREATE (:A {k: ${a}})-[:R {w: ${b}}]->({k: ${b}})`,
            `MATCH (n:A {k: ${a}}) SET n.k = ${b}`,
            `MATCH (n {k: ${a}}) DETACH DELETE n`,
            `MATCH (n {k: ${a}}) SET n:A`,
            `MATCH (n:A {k: ${a}}) REMOVE n:A`,
            `MATCH ()-[r {w: ${a}}]->() DELETE r`,
          ][at],
      );
    const everything = () => cypher('MATCH (n) RETURN n, [(n)-[r]->() | r]');
    for (const text of fc.sample(change, 30)) {
      const before = await everything();
      expect((await failure(cypher(`CALL { ${text} } RETURN 1 / 0`))).code).toBe(
        'division-by-zero',
      );
      expect(await everything()).toEqual(before);
      await cypher(text);
      expect(
        await cypher('MATCH (n:A) WHERE n.k IN [0, 2] RETURN id(n) AS id ORDER BY id'),
      ).toEqual(await cypher("MATCH (n) WHERE 'A' IN labels(n) AND n.k % 2 = 0 RETURN id(n)"));
    }
    const last = await everything();
    await sluice.reopen();
    expect(await everything()).toEqual(last);
  });

  test('shortest paths are the shortest of all paths that meet the condition', async () => {
    const edges = fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { minLength: 4, maxLength: 9 });
    await cypher('UNWIND range(0, 4) AS i CREATE ({i: i})');
    for (const [pairs, least] of fc.sample(fc.tuple(edges, fc.nat(3)), 15)) {
      await cypher(
        'MATCH ()-[r]->() DELETE r; UNWIND $pairs AS p MATCH (a {i: p[0]}), (b {i: p[1]}) CREATE (a)-[:R]->(b)',
        { parameters: { pairs } },
      );
      const paths = (pattern: string) =>
        cypher(
          `MATCH p = ${pattern} WHERE length(p) >= ${least} RETURN length(p), [r IN relationships(p) | id(r)] AS ids ORDER BY length(p), ids`,
        );
      const all = await paths('({i: 0})-[*]-({i: 4})');
      expect(await paths('allShortestPaths(({i: 0})-[*]-({i: 4}))')).toEqual(
        all.filter(([length]: any) => length === all[0][0]),
      );
    }
  });

  test('the planner’s shortcuts give what the plain steps give', async () => {
    const edges = fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 3, maxLength: 7 });
    await cypher('UNWIND range(0, 3) AS i CREATE ({i: i})');
    const cases = [
      ['CountRelationships', '(a)-->()--(b)', 'a.i, count(*)'],
      ['CountRelationships', '(a)-[*1..2]-()<-[:R]-(b)', 'a.i, count(b)'],
      ['Reach', '(a)-->()-[*..3]->(b)', 'DISTINCT a.i, b.i'],
      ['Reach', '(a)<-[*0..]-(b)', 'a.i, count(DISTINCT b)'],
      ...[1, 2, 3, 4].map((most) => ['Reach', `(a)-[*..${most}]-(b)`, 'DISTINCT a.i, b.i']),
    ];
    for (const [step, pattern, items] of cases)
      expect((await cypher(`EXPLAIN MATCH ${pattern} RETURN ${items}`)).flat()).toContain(step);
    for (const pairs of fc.sample(edges, 8)) {
      await cypher(
        'MATCH ()-[r]->() DELETE r; UNWIND $pairs AS p MATCH (a {i: p[0]}), (b {i: p[1]}) CREATE (a)-[:R]->(b)',
        { parameters: { pairs } },
      );
      for (const [, pattern, items] of cases) {
        const rows = async (between: string) =>
          (await cypher(`MATCH ${pattern} ${between} RETURN ${items}`)).map(String).sort();
        expect(await rows('')).toEqual(await rows('UNWIND [1] AS one'));
      }
    }
  });

  test('a few rows read the same before and after they are given a table', async () => {
    const { outcomes } = await sluice.engine.call('cypher.run', {
      console: '',
      remember: false,
      text: `UNWIND [[1, 0.1, 'a"\\n', true], [9007199254740993, 0.0 / 0, '', null], [null, -1.0 / 0, null, false], [-3, 1e300, 'é', true]] AS row
        RETURN row[0], row[1], row[2], row[3]`,
    });
    const { id } = outcomes[0].handle;
    const view = await sluice.engine.call('result.view', { id, sort: [], filters: [] });
    for (const each of [id, view.id])
      expect(await sluice.engine.call('result.page', { id: each, offset: 0, limit: 9 })).toEqual([
        [1, 0.1, 'a"\n', true],
        ['9007199254740993', 'NaN', '', null],
        [null, '-Infinity', null, false],
        [-3, 1e300, 'é', true],
      ]);
  });

  test('grouping tells a node, a relationship and a number of the same id apart', async () => {
    await cypher('CREATE ()-[:R]->()');
    expect(
      await cypher(
        'MATCH (a)-[r]->() UNWIND [a, r, id(a), toFloat(id(r)), a, [a], [r]] AS key WITH key, count(*) AS n RETURN n',
      ),
    ).toEqual([[2], [1], [2], [1], [1]]);
  });

  test('uneven lists are JSON, and text that is no number is pointed out', async () => {
    const { types, notices } = await run(
      'cypher.run',
      "UNWIND [[[1]], [2]] AS list RETURN list, [[1], []], toFloat('3 kg')",
    );
    expect(types).toEqual(['JSON', 'BIGINT[][]', 'VARCHAR']);
    expect(notices[0].message).toContain('“3 kg”');
  });

  test('a chain 100,000 deep', async () => {
    await cypher(
      'UNWIND range(0, 100000) AS i CREATE (:C {i: i}); UNWIND range(1, 100000) AS i MATCH (a:C {i: i - 1}), (b:C {i: i}) CREATE (a)-[:N]->(b)',
    );
    expect(await cypher('MATCH p = (:C {i: 0})-[*]->() RETURN max(length(p))')).toEqual([
      [100_000],
    ]);
    expect(
      await cypher(
        'MATCH p = shortestPath((:C {i: 0})-[*]->(:C {i: 100000})) RETURN size(nodes(p))',
      ),
    ).toEqual([[100_001]]);
  });

  test('a syntax error has its place, and a constraint holds', async () => {
    expect(await failure(cypher('RETURN 1;\nMATCH (n RETURN n'))).toMatchObject({
      span: { start: 19, end: 25 },
    });
    await cypher('CREATE CONSTRAINT FOR (u:User) REQUIRE u.id IS UNIQUE; CREATE (:User {id: 1})');
    await sluice.reopen();
    expect((await failure(cypher('CREATE (:User {id: 2}), (:User {id: 1})'))).code).toBe(
      'not-unique',
    );
    expect(await cypher('MATCH (u) RETURN u.id')).toEqual([[1]]);
    expect(await cypher('PROFILE MATCH (u:User {id: 1}) RETURN u')).toContainEqual([
      'NodeIndexSeek',
      '(u:User {id: 1})',
      1,
    ]);
  });

  test('a runaway query leaves SQL free, and stops on cancel or at the memory limit', async () => {
    await cypher(CLIQUE);
    const stop = new AbortController();
    const runaway = failure(
      cypher(
        'CREATE (:Gone) WITH 1 AS one MATCH (:K)-[*]->() RETURN count(*)',
        {},
        { signal: stop.signal },
      ),
    );
    expect(await sluice.sql('SELECT 1')).toEqual([[1]]);
    setTimeout(() => stop.abort(), 200);
    expect((await runaway).code).toBe('cancelled');
    expect((await failure(cypher('MATCH p = (:K)-[*]->() RETURN p, range(1, 300)'))).code).toBe(
      'memory-limit',
    );
    expect(await cypher('MATCH (n) RETURN count(n)')).toEqual([[12]]);
  });

  test('a commit survives kill -9, a torn last frame is dropped, and other damage is refused', async () => {
    await cypher(CLIQUE);
    await sluice.engine.close();
    const file = path.join(sluice.folder, 'graph', 'graph.log');
    const size = readFileSync(file).length;
    const child = spawn(process.execPath, [
      COMMAND,
      '--workspace',
      sluice.folder,
      'cypher',
      '-e',
      'CREATE (:Kept); CREATE (:Gone) WITH 1 AS one MATCH (:K)-[*]->() RETURN count(*)',
    ]);
    await expect
      .poll(() => readFileSync(file).length, { timeout: 30_000 })
      .toBeGreaterThan(size)
      .finally(() => child.kill('SIGKILL'));
    await once(child, 'exit');
    appendFileSync(file, readFileSync(file).subarray(size, size + 30));
    await sluice.open();
    expect(await cypher('CREATE (:Later); CALL db.labels()')).toEqual([['K'], ['Kept'], ['Later']]);
    writeFileSync(file, readFileSync(file).fill(0, size + 20, size + 24));
    await sluice.reopen();
    expect((await failure(cypher('RETURN 1'))).code).toBe('unreadable-store');
  });

  test('LOAD CSV reads the files area and http, and names what is wrong with a file', async () => {
    const load = (address: string) =>
      cypher(`LOAD CSV WITH HEADERS FROM '${address}' AS r RETURN r.id, r.name`);
    sluice.file('files/a b.csv', '\uFEFFid,name\r\n1,"x,\ny"\r\n\r\n2,\r\n');
    expect(await load('file:///a%20b.csv')).toEqual([
      ['1', 'x,\ny'],
      ['2', null],
    ]);
    expect(
      await cypher(
        "LOAD CSV WITH HEADERS FROM 'file:///a b.csv' AS r WITH r ORDER BY r.id DESC LIMIT 1 RETURN keys(r), r['id']",
      ),
    ).toEqual([[['id', 'name'], '2']]);
    for (const [text, cause] of [
      ['id;name\n1;x', 'not separated by commas'],
      ['ID,name\n1,x', 'no column called “id”'],
      ['Title\nid,name\n1,x', 'no column called'],
      ['id,name\n1,"x', 'quote'],
      ['id,name,id\n1,x,2', 'two columns called “id”'],
    ]) {
      sluice.file('files/bad.csv', text);
      expect((await failure(load('file:///bad.csv'))).message).toContain(cause);
    }
    expect((await failure(load('file:///../workspace.json'))).code).toBe('outside-files-area');
    await serving('id,name\n3,z', async (address, requests) => {
      expect(
        await sluice.errors(
          chain(['cypher-query', { query: `LOAD CSV FROM '${address}' AS r RETURN r` }]),
        ),
      ).toHaveLength(1);
      expect(requests).toEqual([]);
      expect(await load(address)).toEqual([['3', 'z']]);
    });
  });

  test('a table becomes a graph, once, and the graph a table', async () => {
    const ends = {
      type: 'ROAD `x',
      from: 'a',
      fromLabel: 'Town',
      fromKey: 'name',
      to: 'b',
      toLabel: 'Town',
      toKey: 'name',
    };
    const roads = (more = {}) =>
      chain(
        ['create-table', { rows: 'a,b,km,built\nX,Y,2.0,2020-01-02\nX,Y,3.5,' }],
        ['store-relationships', { ...ends, ...more }],
      );
    expect((await failure(sluice.run(roads()))).code).toBe('missing-nodes');
    await sluice.run(roads({ missing: 'create' }));
    await sluice.run(roads());
    await sluice.run(
      chain(
        ['create-table', { rows: 'name,people\nX,5' }],
        ['store-nodes', { label: 'Town', key: 'name' }],
      ),
    );
    const query =
      'MATCH (a)-[r]->(b) RETURN a.people, b.name, toString(r.km) AS km, r.built.year ORDER BY km';
    expect(await sluice.rows(chain(['cypher-query', { query }]))).toEqual([
      [5, 'Y', '2.0', 2020],
      [5, 'Y', '3.5', null],
    ]);
    expect(
      await sluice.errors(chain(['cypher-query', { query: 'CREATE (n) RETURN n' }])),
    ).toHaveLength(1);
  });
});
