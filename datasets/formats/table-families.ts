// Finds which tables are drafted copies of which: by their names where those tell, and else by their rows.
import { basename, dirname, join, parse } from "node:path";
import { groupBy } from "../group-by.ts";
import { withoutCompression } from "./archives.ts";
import { ColumnError } from "./columns.ts";
import type { FormattedInput, Input, ReaderOptions } from "./format.ts";

type Table = FormattedInput;

/** Saving may have added or taken away the apostrophe that disarms a formula. */
export const plain = (text: string) => text.normalize().replace(/^'+(?=[=+\-@])/, "");

async function firstRows({ format, input }: Table, options: ReaderOptions) {
  for await (const batch of format.read(input, options)) return batch.slice(0, 1000);
  return [];
}

/** A table is drafted even with no column for translations, and a person may then add one to just one of the files. */
export async function withColumnsOf(table: Table, options: ReaderOptions): Promise<ReaderOptions> {
  try {
    await firstRows(table, options);
    return options;
  } catch (error) {
    if (!(error instanceof ColumnError)) throw error;
    const sourceOnly = { ...options, target: undefined, targetColumn: undefined };
    await firstRows(table, sourceOnly).catch(() => Promise.reject(error));
    return sourceOnly;
  }
}

function stemOf({ input }: Table): string {
  const { dir, name } = parse(withoutCompression(input.name));
  return join(dir, name);
}

const isNamedAsCopy = (table: Table) => stemOf(table).endsWith(".drafts");

/** "Verbs" of words.Verbs.drafts.csv. */
export const sheetNamedBy = (copy: Table) => /\.([^./]+)\.drafts$/.exec(stemOf(copy))?.[1];

/** For each copy, the table that has most of its first rows, and over half of them. Each table is read once. */
async function closestInContent(
  copies: Table[],
  tables: Table[],
  mayBeKin: (copy: Table, table: Table) => boolean,
  options: ReaderOptions,
): Promise<Map<Table, Table>> {
  const samples: { copy: Table; source: string; target: string }[] = [];
  const most = new Map<Table, number>();
  for (const copy of copies) {
    const rows = (await firstRows(copy, await withColumnsOf(copy, options))).filter(({ source }) => source);
    const sample = new Map(rows.map(({ source, target }) => [plain(source), plain(target)]));
    for (const [source, target] of sample) samples.push({ copy, source, target });
    most.set(copy, sample.size / 2);
  }
  const bySource = groupBy(samples, ({ source }) => source);
  const closest = new Map<Table, Table>();
  for (const table of tables) {
    const found = new Set<(typeof samples)[number]>();
    for await (const batch of table.format.read(table.input, await withColumnsOf(table, options))) {
      for (const { source, target } of batch) {
        for (const known of bySource.get(plain(source)) ?? []) {
          if (!known.target || !target || known.target === plain(target)) found.add(known);
        }
      }
    }
    for (const [copy, { length }] of groupBy(found, ({ copy }) => copy)) {
      if (length <= most.get(copy)! || !mayBeKin(copy, table)) continue;
      closest.set(copy, table);
      most.set(copy, length);
    }
  }
  return closest;
}

/** What a copy's name says that its original's was, without the ending. */
function originalStems(tables: Table[]): (copy: Table) => string {
  const formats = new Map(tables.map((table) => [basename(stemOf(table)), table.format.name]));
  return (copy) => {
    const stem = stemOf(copy).replace(/\.drafts$/, "");
    const workbook = stem.replace(/\.[^./]+$/, "");
    return !formats.has(basename(stem)) && formats.get(basename(workbook)) === "xlsx" ? workbook : stem;
  };
}

/** An original is sought beside its copy, then in a folder of the same name, then by its own name, then anywhere. */
const places = [
  (stem: string) => stem,
  (stem: string) => join(basename(dirname(stem)), basename(stem)),
  (stem: string) => basename(stem),
  () => "",
];

export async function tableFamilies(tables: Table[], options: ReaderOptions): Promise<Map<Input, Table[]>> {
  const marked = new Set<Table>();
  for (const table of tables) if (await table.format.drafting!.isCopy(table.input)) marked.add(table);
  // Kin must come earlier, so that no two files are each other's copies.
  const lateness = (table: Table) => 2 * Number(marked.has(table)) + Number(isNamedAsCopy(table));
  const ordered = tables.toSorted((a, b) => lateness(a) - lateness(b));
  const ranks = new Map(ordered.map((table, rank) => [table, rank]));
  const originalStem = originalStems(tables);
  const isOfAnother = (copy: Table, table: Table) =>
    [copy, table].every((one) => marked.has(one) && isNamedAsCopy(one)) &&
    basename(stemOf(copy)) !== basename(stemOf(table));
  const mayBeKin = (copy: Table, table: Table) => ranks.get(table)! < ranks.get(copy)! && !isOfAnother(copy, table);

  const kin = new Map<Table, Table>();
  for (const placeOf of places) {
    const isBeside = placeOf === places[0];
    // A copy whose columns of drafts were deleted still has its name and its rows.
    const open = ordered.filter((one) => !kin.has(one) && (marked.has(one) || (isBeside && isNamedAsCopy(one))));
    const byPlace = groupBy(ordered, (table) => placeOf(stemOf(table)));
    for (const [place, copies] of groupBy(open, (copy) => placeOf(originalStem(copy)))) {
      const others = (byPlace.get(place) ?? []).filter((table) => copies.some((copy) => mayBeKin(copy, table)));
      if (others.length === 0) continue;
      const isSure = (copy: Table) => marked.has(copy) && mayBeKin(copy, others[0]!);
      const found =
        isBeside && others.length === 1 && copies.every(isSure)
          ? copies.map((copy) => [copy, others[0]!] as const)
          : await closestInContent(copies, others, mayBeKin, options);
      for (const [copy, table] of found) kin.set(copy, table);
    }
  }
  const headOf = (table: Table): Table => (kin.has(table) ? headOf(kin.get(table)!) : table);
  const copies = ordered.filter((table) => kin.has(table));
  return groupBy(copies, (copy) => headOf(copy).input);
}
