// Limits that would take too long to reach, met through the same code with a smaller limit or a faster clock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { Readable } from 'node:stream';
import { deflateRawSync } from 'node:zlib';
import { compress } from 'snappyjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failure } from '../../../testing/engine';
import { ROOT, temporaryFolder } from '../../../testing/folders';
import { drain } from '../../connectors/link';
import { BLOCK, blocksOf, HEADER } from '../../formats/avro/container';
import { Shell } from '../../languages/mongo/shell';
import { splitScript } from '../../languages/mongo/statements';
import { EmbeddedBackend } from '../../stores/documents/embedded-backend';
import { DocumentStore } from '../../stores/documents/store';
import { UNWATCHED } from '../../stores/tables/session';
import type { CypherApi } from '../graph/cypher.worker';
import { download } from '../graph/download';
import { StoreThread } from '../threads/store-thread';

test.each([
  ['for (;;) {}', '15 seconds without using the database'],
  ['for (;;) try { db.a.findOne() } catch {}', '10 minutes'],
])('the shell stops %s', async (script, time) => {
  const store = new DocumentStore(temporaryFolder(), {
    isCancelled: () => false,
    onProgress: () => undefined,
  });
  const shell = await Shell.open(new EmbeddedBackend(store), () => false);
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  const { problem } = shell.run(splitScript(script)[0]!);
  clock.mockRestore();
  shell.close();
  expect(problem?.message).toBe(`This statement was stopped after running for ${time}.`);
});

test('a graph that outgrows its memory keeps what it had', async () => {
  const folder = temporaryFolder();
  const thread = new StoreThread<CypherApi>(
    path.join(ROOT, 'dist', 'cypher.worker.cjs'),
    { folder, temporary: folder },
    64,
  );
  onTestFinished(() => thread.close());
  const run = (text: string) =>
    thread.exclusively(UNWATCHED.signal, async (ask) => {
      await ask('begin', { text });
      const answer = await ask('run', { from: 0 });
      await ask('commit', undefined);
      return answer;
    });
  await run('CREATE (:Kept)');
  expect(
    (await failure(run('UNWIND range(1, 100000) AS n CREATE ({all: range(1, 300)})'))).message,
  ).toBe('The graph needed more than its 64 MB of memory, so the statement changed nothing.');
  expect(await run('MATCH (n) RETURN n')).toMatchObject({ summary: '1 row' });
});

test('a download stops at its limit, or at once if it announces more', async () => {
  const server = createServer((request, response) => {
    if (request.url === '/announced') response.setHeader('content-length', 500_000_001);
    response.write(Buffer.alloc(1_000_001));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  expect((await failure(download(`${address}/announced`))).message).toContain('larger than 500 MB');
  expect((await failure(download(address, {}, 1e6))).message).toContain('larger than 1 MB');
});

const ZEROS = Buffer.alloc(2 ** 22);
/** A frame with a window of 128 kB, and blocks that each repeat a byte that often. */
const ZSTD_ZEROS = Buffer.from(`28b52ffd0038${'02001000'.repeat(31)}03001000`, 'hex');

test.each([
  ['null', ZEROS],
  ['deflate', deflateRawSync(ZEROS)],
  ['snappy', Buffer.concat([compress(ZEROS), Buffer.alloc(4)])],
  ['zstandard', ZSTD_ZEROS],
])('an Avro block past the limit is refused, with the codec %s', async (codec, data) => {
  const sync = Buffer.alloc(16);
  const meta = { 'avro.schema': Buffer.from('"null"'), 'avro.codec': Buffer.from(codec) };
  const file = Buffer.concat([
    HEADER.toBuffer({ magic: Buffer.from('Obj\u0001'), meta, sync }),
    BLOCK.toBuffer({ count: 1, data, sync }),
  ]);
  const chunks = Array.from({ length: Math.ceil(file.length / 1e4) }, (_, at) =>
    file.subarray(at * 1e4, (at + 1) * 1e4),
  );
  const blocks = blocksOf(Readable.from(chunks)[Symbol.asyncIterator](), 2 ** 20);
  expect((await failure(drain(blocks))).message).toMatch(
    /^its block at byte \d+ is damaged, or larger than 1 MB/,
  );
});
