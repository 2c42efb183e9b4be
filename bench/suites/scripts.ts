// A dump as people paste it: one statement for each row, each committed and recorded by itself.
import assert from 'node:assert/strict';
import { sideBySide, timed, type Finding } from '../measure';
import { onDisk, withNewEngine } from '../runners';

const TABLE = 'CREATE TABLE t (id INT PRIMARY KEY, name TEXT);';
const insert = (id: number): string => `INSERT INTO t (id, name) VALUES (${id}, 'row ${id}');`;

export async function* suite(scale: number): AsyncIterable<Finding> {
  const lines = (line: (id: number) => string): string =>
    Array.from({ length: 500 * scale }, (_, id) => line(id)).join('\n');
  const sql = TABLE + lines(insert);
  const scripts = [
    ['sql.run', sql],
    ['cql.run', sql],
    ['hive.run', `CREATE TABLE t (id INT, name STRING);${lines(insert)}`],
    ['cypher.run', lines((id) => `CREATE (:T {id: ${id}, name: 'row ${id}'});`)],
  ] as const;
  for (const [call, text] of scripts) {
    const inEngine = (): Promise<number> =>
      withNewEngine((engine) =>
        timed(async () => {
          const { problem } = await engine.call(call, { console: 'bench', text, remember: false });
          assert.equal(problem, undefined);
        }),
      );
    yield {
      name: `500 one-row writes by ${call}, beside DuckDB`,
      target: { extra: 10 * 500 * scale },
      ...(await sideBySide(inEngine, () => onDisk((connection) => connection.run(sql)), 3)),
    };
  }
}
