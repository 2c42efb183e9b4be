import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { graphRunners, serving } from '../../../testing/graph';

const sluice = useEngine();
const { run, sparql } = graphRunners(sluice);

describe('triples', () => {
  const load = (name: string, text: string, mode: any = 'create', as = name) =>
    sluice.engine.call('rdf.import', { files: [sluice.file(name, text)], name: as, mode });
  const objects = () => sparql('SELECT ?o { ?s ?p ?o } ORDER BY ?o');

  test('imports add up, replace only their own, fail whole and are kept', async () => {
    await load('a.ttl', '<urn:s> <urn:p> "1", "2" .');
    await load('b.nt', '<urn:s> <urn:p> "2" .');
    await load(
      'c.rdf',
      '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description><r:value>3</r:value></r:Description></r:RDF>',
    );
    expect((await failure(load('a.ttl', ''))).code).toBe('name-taken');
    expect(
      (await failure(load('a.ttl', '<urn:s> <urn:p> "9" . oops', 'replace'))).message,
    ).toContain('line 1');
    expect(await objects()).toEqual([['1'], ['2'], ['3']]);
    await load('a.ttl', '<urn:s> <urn:p> "4" .', 'replace');
    await sparql('INSERT DATA { dbr:X rdfs:label "5" }');
    await sluice.reopen();
    expect(await objects()).toEqual([['2'], ['3'], ['4'], ['5']]);
  });

  test('an update is appended, fails whole, and gives the same triples after a reopening', async () => {
    const log = () => readFileSync(path.join(sluice.folder, 'rdf', 'triples.log'), 'latin1');
    await load('a.ttl', '[] <urn:p> 1 .');
    const before = log();
    await sparql('DELETE { ?s ?p ?o } INSERT { ?s ?p 2 ; dbo:q [] } WHERE { ?s ?p ?o }');
    expect(log().startsWith(before)).toBe(true);
    await failure(sparql('INSERT DATA { dbr:X dbo:n 9 }; DROP GRAPH <urn:none>'));
    const all = () => sparql('SELECT ?o { ?s ?p ?o ; dbo:q [] FILTER isLiteral(?o) } ORDER BY ?o');
    expect(await sparql('ASK { dbr:X ?p ?o }')).toEqual([[false]]);
    await sluice.reopen();
    expect(await all()).toEqual([[2]]);
    await sparql('INSERT { ?s dbo:id ?id } WHERE { ?s dbo:q [] BIND (struuid () AS ?id) }');
    const kept = await all();
    await sluice.reopen();
    expect(kept).toHaveLength(2);
    expect(await all()).toEqual(kept);
  });

  test('an error has its place, and a long query can be cancelled', async () => {
    expect((await failure(sparql('SELECT *\n{ ?s dbo:x }'))).span!.start).toBeGreaterThan(13);
    await sparql(
      `INSERT DATA { dbr:X dbo:n ${Array.from({ length: 300 }, (_, at) => at).join(', ')} }`,
    );
    const signal = AbortSignal.timeout(200);
    expect(
      (
        await failure(
          sparql(
            'SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }',
            {},
            { signal },
          ),
        )
      ).code,
    ).toBe('cancelled');
    expect(await sparql('SELECT (SUM(?o) AS ?n) { ?s ?p ?o }')).toEqual([[44_850]]);
  });

  test('numbers stay exact', async () => {
    expect(await sparql('SELECT ("0x10"^^xsd:double AS ?n) {}')).toEqual([['0x10']]);
    expect(
      await run(
        'sparql.run',
        'SELECT ?a ?b ?c { VALUES (?a ?b ?c) { (1 0.123456789012345678 1) (2.5 2 "x") } }',
      ),
    ).toMatchObject({
      types: ['DOUBLE', 'DECIMAL(38,18)', 'VARCHAR'],
      rows: [
        [1, '0.123456789012345678', '1'],
        [2.5, '2.000000000000000000', 'x'],
      ],
    });
  });

  test('a remote endpoint gets the query with its prefixes', async () => {
    await serving(
      '{"head":{"vars":["u"]},"results":{"bindings":[{"u":{"type":"uri","value":"urn:x"}}]}}',
      async (endpoint, requests) => {
        expect(await sparql('SELECT ?u { ?u a dbo:University }', { endpoint })).toEqual([
          ['urn:x'],
        ]);
        expect(new URLSearchParams(requests[0]).get('query')).toContain(
          'PREFIX dbo: <http://dbpedia.org/ontology/>',
        );
      },
    );
  });
});
