/** Mixes whole numbers into one 32-bit seed, so that every random choice follows from where in a run it is made. */
export function deriveSeed(...parts: number[]): number {
  let seed = 0x243f6a88;
  for (const part of parts) seed = scramble(scramble(seed ^ part) + Math.floor(part / 2 ** 32));
  return seed;
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** Gives a whole number below `limit`. */
export type Random = (limit: number) => number;

export function seededRandom(...parts: number[]): Random {
  const seed = deriveSeed(...parts);
  let draws = 0;
  return (limit) => Math.floor((scramble(scramble(++draws) ^ seed) / 2 ** 32) * limit);
}

export function shuffle<Item>(items: Item[], random: Random): Item[] {
  for (let last = items.length - 1; last > 0; last--) {
    const other = random(last + 1);
    [items[last], items[other]] = [items[other]!, items[last]!];
  }
  return items;
}
