function letterPairs(name: string): Set<string> {
  const letters = ` ${name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)));
}

/** The candidates most like `name`, best first, by the share of letter pairs they have in common. */
export function similarNames(name: string, candidates: readonly string[], most = 3): string[] {
  const wanted = letterPairs(name);
  return candidates
    .map((candidate) => {
      const pairs = letterPairs(candidate);
      const shared = [...pairs].filter((pair) => wanted.has(pair)).length;
      return { candidate, likeness: (2 * shared) / (pairs.size + wanted.size) };
    })
    .filter(({ likeness }) => likeness >= 0.3)
    .toSorted((left, right) => right.likeness - left.likeness)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}
