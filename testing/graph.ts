import { once } from 'node:events';
import { createServer } from 'node:http';
import { SluiceError } from '../operators/core/problem';
import type { useEngine } from './engine';

/** Each runs a script, throws its problem, and gives its last result. */
export function graphRunners(sluice: ReturnType<typeof useEngine>) {
  async function run(name: any, text: string, more = {}, job = {}) {
    const { outcomes, problem }: any = await sluice.engine.call(
      name,
      { console: 'test', text, remember: false, ...more },
      job,
    );
    if (problem) throw SluiceError.from(problem);
    const last = outcomes.at(-1);
    return { ...last, ...(last.handle && (await sluice.table(last.handle))), outcomes };
  }
  const rowsIn =
    (name: string) =>
    async (text: string, more = {}, job = {}) =>
      (await run(name, text, more, job)).rows;
  return { run, cypher: rowsIn('cypher.run'), sparql: rowsIn('sparql.run') };
}

/** Answers every request with the same text, while `work` runs. */
export async function serving(
  answer: string,
  work: (address: string, requests: string[]) => Promise<void>,
) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    let body = '';
    request
      .on('data', (chunk) => (body += chunk))
      .on('end', () => (requests.push(body), response.end(answer)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await work(`http://127.0.0.1:${(server.address() as any).port}/`, requests).finally(() =>
    server.close(),
  );
}
