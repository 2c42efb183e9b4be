import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useEngine } from '../../../testing/engine';

const sluice = useEngine();
const two = (n: number) => String(n).padStart(2, '0');
const parts = fc.record({
  Y: fc.constantFrom(1900, 1999, 2000, 2023, 2024, 2100),
  m: fc.oneof(fc.constant(2), fc.integer({ min: 1, max: 12 })),
  d: fc.oneof(fc.integer({ min: 27, max: 31 }), fc.integer({ min: 1, max: 31 })),
  H: fc.integer({ min: 0, max: 23 }),
  M: fc.integer({ min: 0, max: 59 }),
  isPadded: fc.boolean(),
});
const exists = ({ Y, m, d }) => new Date(Date.UTC(Y, m - 1, d)).getUTCDate() === d;
const CLOCKS = {
  none: () => '',
  minutes: ({ H, M }) => ` ${H}:${two(M)}`,
  seconds: ({ H, M }) => ` ${two(H)}:${two(M)}:00`,
  halves: ({ H, M }) => ` ${H % 12 || 12}:${two(M)}:00 ${H < 12 ? 'AM' : 'PM'}`,
};
const forms = ['Ymd', 'dmY', 'mdY'].flatMap((order) =>
  Object.keys(CLOCKS).map((clock, at) => [order, '/.-/'[at], clock]),
);

test.each(forms)('dates as %s with %s and %s keep their values', async (order, mark, clock) => {
  const spell = (date) =>
    Array.from(order, (part) => (date.isPadded ? two(date[part]) : date[part])).join(mark) +
    CLOCKS[clock](date);
  const proof = { Y: 2023, m: 1, d: 25, H: 0, M: 0, isPadded: false };
  const dates = [proof, ...fc.sample(parts, 300).filter(exists)];
  const expected = dates.map(
    ({ Y, m, d, H, M }) =>
      `${Y}-${two(m)}-${two(d)}${clock === 'none' ? '' : ` ${two(H)}:${two(M)}:00`}`,
  );
  const text = `n,day\n${dates.map((date) => `1,${spell(date)}\n`).join('')}`;
  const days = async (content: string) => (await sluice.read(content)).rows.map((row) => row[1]);
  expect(await days(text)).toEqual(expected);
  // A mark for a missing value sends the file the general way.
  expect(await days(`${text}1,NA`)).toEqual([...expected, null]);
  const unreal = spell({ ...proof, Y: 2100, m: 2, d: 29 });
  const late = await days(`${text}${`1,${spell(proof)}\n`.repeat(8000)}1,${unreal}`);
  expect([late[0], late.at(-1)]).toEqual([spell(proof), unreal]);
});

test.each([
  [';', '4,5', '-0,25', [4.5, -0.25]],
  [';', '4,5', '1.250,5', [4.5, 1250.5]],
  [
    ';',
    '4,5',
    '0,12345678901234567891',
    ['4.500000000000000000000000', '0.123456789012345678910000'],
  ],
  [';', '4,5', '2.5', ['4,5', '2.5']],
  [',', '"4,5"', '7', [4.5, 7]],
])('after %j and many of %s, a last %s', async (separator, usual, last, ends) => {
  const lines = [...Array(20_000).fill(usual), last].map((cell) => `a${separator}${cell}`);
  const { rows } = await sluice.read(`name${separator}n\n${lines.join('\n')}`);
  expect([rows.length, rows[0][1], rows.at(-1)[1]]).toEqual([20_001, ...ends]);
});
