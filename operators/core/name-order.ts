let collator: Intl.Collator | undefined;

/** The same order on every system, with `part2` before `part10`. */
export const byName = (left: string, right: string): number =>
  (collator ??= new Intl.Collator('en', { numeric: true })).compare(left, right);

export const inNameOrder = <T extends { name: string }>(items: readonly T[]): T[] =>
  items.toSorted((left, right) => byName(left.name, right.name));
