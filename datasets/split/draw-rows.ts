// The usual draw: exact numbers of rows, with those that share a sentence on one side.

import { UserError } from "../../plan/errors.ts";
import { countOf, formatCount } from "../counts.ts";
import { groupBy } from "../group-by.ts";
import { HeldOut } from "../held-out/held-out.ts";
import { fetchRows, hasBothSides, type PlacedRow, type Sides, type SplitRow } from "./draw.ts";
import type { ShuffledGroups } from "./groups.ts";

/** Spare rows, so that small groups can fill the last places. */
const poolFor = (size: number, avoided: number) => 2 * size + avoided + 100;

export async function drawRows(
  parts: readonly string[],
  groups: ShuffledGroups,
  sizes: Sides<number>,
  own: Sides<SplitRow[]>,
): Promise<Sides<PlacedRow[]>> {
  // Each fetch reads the whole corpus, so one tries to serve both sides.
  const likelyNeed = 2 * poolFor(sizes.dev + sizes.test, own.dev.length + own.test.length);
  let fetched: PlacedRow[] = [];
  async function firstRows(count: number): Promise<PlacedRow[]> {
    if (fetched.length < Math.min(count, groups.size)) {
      const positions = groups.first(Math.max(count, likelyNeed));
      const wanted = positions.map((position) => ({ position }));
      const rows = new Map((await fetchRows(parts, { position: "integer" }, wanted)).map((row) => [row.position, row]));
      fetched = positions.map((position) => rows.get(position)!);
    }
    return fetched.slice(0, count);
  }

  /** Takes rows from the front of the shuffled order, none of which repeats an avoided row. */
  async function draw(side: "dev" | "test", avoided: SplitRow[]): Promise<PlacedRow[]> {
    const size = sizes[side];
    if (size === 0) return [];
    const taken = new HeldOut(avoided);
    for (let poolSize = poolFor(size, avoided.length); ; poolSize *= 2) {
      const usable = (await firstRows(poolSize)).filter((row) => hasBothSides(row) && !taken.isRepeatedBy(row));
      if (usable.length >= 2 * size || (poolSize >= groups.size && usable.length >= size)) {
        return takeWholeGroups(usable, groups.groupOf, size);
      }
      if (poolSize < groups.size) continue;
      throw new UserError(
        `${side} needs ${countOf(size, "row")}, but only ${formatCount(usable.length)} that may be drawn have text ` +
          "on both sides and share no sentence with the other held-out rows. Ask for fewer.",
      );
    }
  }

  const test = await draw("test", own.dev);
  return { test, dev: await draw("dev", [...own.test, ...test]) };
}

/** Cuts a group only if no whole ones add up to `size`. Its other rows are then dropped as repeats. */
function takeWholeGroups(rows: PlacedRow[], groupOf: Uint32Array, size: number): PlacedRow[] {
  const chosen: PlacedRow[] = [];
  const passedOver: PlacedRow[] = [];
  for (const group of groupBy(rows, ({ position }) => groupOf[position]).values()) {
    const list = chosen.length + group.length <= size ? chosen : passedOver;
    for (const row of group) list.push(row);
  }
  return [...chosen, ...passedOver].slice(0, size);
}
