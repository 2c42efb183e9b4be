import type { Fix } from './problem';

export const APPEND: Fix = {
  kind: 'set',
  label: 'Append to it',
  setting: ['mode'],
  value: 'append',
};

/** What to offer when the thing to create is there already. */
export const OTHER_MODES: Fix[] = [
  { kind: 'set', label: 'Replace it', setting: ['mode'], value: 'replace' },
  APPEND,
];
