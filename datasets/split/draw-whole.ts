// Draws whole documents or speakers, so sizes are only near to those asked for.
import { UserError } from "../../plan/errors.ts";
import type { SplitOptions } from "../../plan/steps/select.ts";
import { countOf } from "../counts.ts";
import { parquetFiles, withDatabase } from "../database.ts";
import { createTable } from "../parquet.ts";
import { fetchRows, hasBothSides, type PlacedRow, queryParts, type Sides, type SplitRow } from "./draw.ts";
import { rankOf } from "./groups.ts";

interface Unit {
  name: string;
  /** Those that may be drawn. */
  size: number;
}

export async function drawWhole(
  parts: readonly string[],
  by: "document" | "speaker",
  options: SplitOptions,
  own: Sides<SplitRow[]>,
): Promise<Sides<PlacedRow[]>> {
  const { seed, from } = options;
  const units = await countUnits(parts, by, from);
  if (units.length === 0) {
    throw new UserError(`no row has a ${by}, so it cannot be split by one. Formats such as ELAN give rows one.`);
  }
  const ownNames = new Set([...own.dev, ...own.test].map((row) => row[by]));
  const free = new Set(
    units
      .filter(({ name, size }) => size > 0 && !ownNames.has(name))
      .map((unit) => ({ ...unit, rank: rankOf(seed, unit.name) }))
      .sort((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1)),
  );
  const trainsOnOthers = units.some(({ name, size }) => size === 0 && !ownNames.has(name));
  const forTrain = trainsOnOthers ? 0 : 1;
  const forDev = Math.sign(options.dev);
  const needed = forTrain + forDev + Math.sign(options.test);
  if (free.size < needed) {
    throw new UserError(`the sides need ${countOf(needed, by)}, but the rows have only ${free.size}. Leave out "by".`);
  }
  const test = takeNear(free, options.test, forTrain + forDev);
  const dev = takeNear(free, options.dev, forTrain);

  const wanted = [...test, ...dev].map((name) => ({ [by]: name }));
  const rows = (await fetchRows(parts, { [by]: "text" }, wanted)).filter(
    (row) => hasBothSides(row) && (!from || from.includes(row.corpus!)),
  );
  return { test: rows.filter((row) => test.has(row[by]!)), dev: rows.filter((row) => dev.has(row[by]!)) };
}

function countUnits(parts: readonly string[], by: string, from?: readonly string[]): Promise<Unit[]> {
  const query = `
    SELECT ${by} AS name,
      count(*) FILTER (trim(source) <> '' AND trim(target) <> '' ${from ? "AND corpus IN (FROM drawable)" : ""}) AS size
    FROM ${parquetFiles} WHERE ${by} IS NOT NULL GROUP BY ALL`;
  return withDatabase("", async (database) => {
    await createTable(database, "drawable", { corpus: "text" }, from?.map((corpus) => ({ corpus })) ?? []);
    return queryParts<Unit>(database, query, parts);
  });
}

/** Takes, in order, each unit that brings the total nearer to `size`, or else the smallest. Leaves `spare` free. */
function takeNear(free: Set<Unit>, size: number, spare: number): Set<string> {
  const taken = new Set<string>();
  let missing = size;
  const take = (unit: Unit) => {
    free.delete(unit);
    taken.add(unit.name);
    missing -= unit.size;
  };
  for (const unit of free) if (free.size > spare && unit.size < 2 * missing) take(unit);
  if (size > 0 && taken.size === 0) take([...free].reduce((least, unit) => (unit.size < least.size ? unit : least)));
  return taken;
}
