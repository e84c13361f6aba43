/** Positions in a sentence pair, from 0. */
export type Link = [source: number, target: number];

// biome-ignore format: the sides first, then the corners
const neighbours = [[-1, 0], [0, -1], [1, 0], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]] as const;

/**
 * Joins the links of two directions (Koehn et al. 2005), in which -1 means no link. It starts from those that both
 * have, adds neighbours that give some word its first link, and last those between two words that still have none.
 */
export function growDiagFinalAnd(targetOf: ArrayLike<number>, sourceOf: ArrayLike<number>): Link[] {
  const links: Link[] = [];
  const sourceLinked = new Uint8Array(targetOf.length);
  const targetLinked = new Uint8Array(sourceOf.length);
  const add = (source: number, target: number) => {
    links.push([source, target]);
    sourceLinked[source] = 1;
    targetLinked[target] = 1;
  };
  const addIfBothFree = (source: number, target: number) => {
    if (sourceLinked[source] === 0 && targetLinked[target] === 0) add(source, target);
  };

  for (let source = 0; source < targetOf.length; source++) {
    const target = targetOf[source]!;
    if (target >= 0 && sourceOf[target] === source) add(source, target);
  }
  // The loop also reaches the links that it adds.
  for (const link of links) {
    for (const [down, across] of neighbours) {
      const source = link[0] + down;
      const target = link[1] + across;
      if (source < 0 || target < 0 || source >= targetOf.length || target >= sourceOf.length) continue;
      const proposed = targetOf[source] === target || sourceOf[target] === source;
      if (proposed && !(sourceLinked[source] && targetLinked[target])) add(source, target);
    }
  }
  for (let target = 0; target < sourceOf.length; target++) addIfBothFree(sourceOf[target]!, target);
  for (let source = 0; source < targetOf.length; source++) addIfBothFree(source, targetOf[source]!);
  return links.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
