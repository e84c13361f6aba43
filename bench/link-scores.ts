// Precision and recall of sentence links, as defined by Sennrich and Volk (2010) and computed for Vecalign.
export interface LineLink {
  source: number[];
  target: number[];
}

/** Lines such as `[8, 9]:[10]`. */
export function parseLinks(text: string): LineLink[] {
  return text
    .trim()
    .split("\n")
    .map((line) => {
      const [source, target] = line.split(":").map((side) => JSON.parse(side));
      return { source, target };
    });
}

const keyOf = ({ source, target }: LineLink) => `${source}:${target}`;
const isPair = ({ source, target }: LineLink) => source.length > 0 && target.length > 0;

/** How many links are among the others exactly, and how many at least share a sentence on each side with one. */
function countFound(links: LineLink[], others: LineLink[]) {
  const cellsOf = ({ source, target }: LineLink) => source.flatMap((from) => target.map((to) => `${from}:${to}`));
  const [keys, cells] = [new Set(others.map(keyOf)), new Set(others.flatMap(cellsOf))];
  const isExact = (link: LineLink) => keys.has(keyOf(link));
  const overlaps = (link: LineLink) => isExact(link) || cellsOf(link).some((cell) => cells.has(cell));
  return { all: links.length, strict: links.filter(isExact).length, lax: links.filter(overlaps).length };
}

/** Over all documents together. Omissions count in precision, and not in recall. */
export function scoreLinks(documents: { found: LineLink[]; gold: LineLink[] }[]) {
  const proposed = documents.map(({ found, gold }) => countFound(found, gold));
  const wanted = documents.map(({ found, gold }) => countFound(gold.filter(isPair), found.filter(isPair)));
  const score = (kind: "strict" | "lax") => {
    const [precision, recall] = [proposed, wanted].map(
      (counts) => counts.reduce((sum, count) => sum + count[kind], 0) / counts.reduce((sum, { all }) => sum + all, 0),
    ) as [number, number];
    return { precision, recall, f1: (2 * precision * recall) / (precision + recall) || 0 };
  };
  return { strict: score("strict"), lax: score("lax") };
}
