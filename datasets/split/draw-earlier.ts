// Finds the dev and test rows of an earlier split again.
import { groupBy } from "../group-by.ts";
import { fetchRows, type PlacedRow, type Sides, type SplitRow } from "./draw.ts";

const keyOf = ({ originalSource, originalTarget }: SplitRow) => JSON.stringify([originalSource, originalTarget]);

/** Rows match by their text as read. Each earlier row claims one copy, from its own document and speaker if it can. */
export async function drawEarlier(parts: readonly string[], earlier: Sides<SplitRow[]>): Promise<Sides<PlacedRow[]>> {
  const columns = { originalSource: "text", originalTarget: "text" } as const;
  const copies = groupBy(await fetchRows(parts, columns, [...earlier.test, ...earlier.dev]), keyOf);
  const claim = (row: SplitRow) => {
    const left = copies.get(keyOf(row)) ?? [];
    const same = left.findIndex(
      ({ corpus, document, speaker }) => corpus === row.corpus && document === row.document && speaker === row.speaker,
    );
    return left.splice(Math.max(same, 0), 1);
  };
  return { test: earlier.test.flatMap(claim), dev: earlier.dev.flatMap(claim) };
}
