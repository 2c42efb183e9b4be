import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useEngine } from '../../../testing/engine';

const sluice = useEngine();

test.each([
  ['sql', "CREATE USER ann IDENTIFIED BY 'hunter2'"],
  ['cypher', "CREATE USER ann SET PASSWORD 'hunter2'"],
  ['mongo', "db.auth('ann', 'hunter2')"],
] as const)('the history of %s keeps no password', async (language, text) => {
  await sluice.engine.call(`${language}.run`, { console: 'test', text, remember: true });
  const saved = readFileSync(path.join(sluice.folder, 'state', `${language}-history.json`), 'utf8');
  expect(JSON.parse(saved).value[0].text).toBe(text.replace('hunter2', '********'));
});
