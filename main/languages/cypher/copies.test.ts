import { expect, test } from 'vitest';
import { copiesProperties } from './copies';
import { parseStatement } from './parse/parser';

test.each([
  [true, 'MATCH (p) SET p.mail = toUpper(p.email)'],
  [true, 'MATCH (p) WITH p.email AS e CREATE (:Address {text: e})'],
  [true, 'MATCH (p), (q) SET q.email = p.email'],
  [true, 'MATCH (p), (q) SET q += p'],
  [
    true,
    'MATCH (p) WITH collect(p) AS all FOREACH (x IN all | MERGE (a:A) ON CREATE SET a.b = x.email)',
  ],
  [true, 'WITH 1 AS e MATCH (p) WITH p, p.email AS e SET p.b = [x IN [e] | x]'],
  [true, 'CALL { MATCH (p) RETURN p.email AS e UNION RETURN 1 AS e } CREATE ({b: e})'],
  [false, 'MATCH (p {email: $e}) WHERE p.email > "" SET p.seen = true, p.n = p.n + 1'],
  [false, 'MATCH (p)--(q) WITH p, count(q) AS n SET p.friends = n'],
  [false, 'LOAD CSV WITH HEADERS FROM "a" AS row MERGE (p {id: row.id}) SET p += row'],
  [false, 'UNWIND $rows AS row WITH row CREATE ({a: [x IN row.list | x]})'],
  [false, 'MATCH (p) RETURN p.email'],
])('%s for %s', (copies, text) => {
  expect(copiesProperties(parseStatement(text, 0)!)).toBe(copies);
});
