import { expect, test } from 'vitest';
import { withoutMistypedPasswords } from './mistyped-passwords';

test.each([
  ['sqoop import --username ann -ps3cret --table t', 'sqoop import --username ann -p* --table t'],
  [
    `import --connect x \\\n  -P's3 cret'\nlist-tables -p s3cret`,
    'import --connect x \\\n  -P*\nlist-tables -p *',
  ],
  [
    '%sqoop\neval --connect x\n  -P s3cret -e "SELECT 1"',
    '%sqoop\neval --connect x\n  -P * -e "SELECT 1"',
  ],
])('%s', (typed, kept) => {
  expect([typed, kept].map((text) => withoutMistypedPasswords(text, '*'))).toEqual([kept, kept]);
});

test.each([
  'sqoop import -P --table t -password-file f',
  'sqoop eval -P -e "SELECT cost -price FROM t"',
  '%sh\nmkdir -p out\nsqoop list-tables -P > out/t && mkdir -p more',
  '%sh\nexport A=1; mkdir -p out',
  'SELECT cost -price FROM imports',
])('%s is left alone', (text) => {
  expect(withoutMistypedPasswords(text, '*')).toBe(text);
});
