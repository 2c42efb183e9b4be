import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Turns } from './waiting';

it('keeps the order past a failure and a cancel, and never runs the cancelled work', async () => {
  const [turns, stop, log] = [new Turns(), new AbortController(), [] as string[]];
  const noting = (word: string) => async () => void log.push(word);
  const failing = turns.take(async () => {
    await sleep(20);
    log.push('slow');
    throw new Error('No.');
  });
  const givenUp = turns.take(noting('cancelled'), stop.signal);
  void turns.take(noting('last'));
  stop.abort();
  await expect(givenUp).rejects.toThrow('Cancelled.');
  expect(log).toEqual([]);
  await expect(failing).rejects.toThrow('No.');
  await turns.settled();
  expect(log).toEqual(['slow', 'last']);
});
