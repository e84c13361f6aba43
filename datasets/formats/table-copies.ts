// Reads a table and its drafted copies as one. A table keeps no record of how it was, so no edit overrules another.
import { createHash } from "node:crypto";
import { collect } from "../collect.ts";
import type { Row } from "../corpus.ts";
import { groupBy } from "../group-by.ts";
import { type Conflict, refuseConflicts } from "./conflicts.ts";
import { asPartOfName, draftColumns } from "./drafts.ts";
import type { Drafting, FormattedInput, Note, ReaderOptions } from "./format.ts";
import { plain, sheetNamedBy, tableFamilies, withColumnsOf } from "./table-families.ts";
import { headOf } from "./text.ts";

type Rows = () => AsyncIterable<Row[]> | Iterable<Row[]>;

const keyOf = ({ source, target }: Row) =>
  createHash("md5")
    .update(`${plain(source)}\0${plain(target)}`)
    .digest("binary");

/** The original's rows, then the new ones. Holds a digest of each row, and only those rows of the copy that differ. */
async function* merged(original: Rows, copy: Rows, names: string[]): AsyncGenerator<Row[]> {
  const unmatched = new Map<string, number>();
  const take = (row: Row) => {
    const key = keyOf(row);
    const count = unmatched.get(key) ?? 0;
    if (count > 0) unmatched.set(key, count - 1);
    return count > 0;
  };
  for await (const batch of original())
    for (const key of batch.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const differing = new Set<Row>();
  for await (const batch of copy()) for (const row of batch) if (!take(row)) differing.add(row);
  if (differing.size === 0) return yield* original();

  const conflicts: Conflict[] = [];
  const finder = (side: "source" | "target") => {
    const alike = groupBy([...differing].reverse(), (row) => plain(row[side]));
    return (row: Row) => {
      const candidates = row[side] ? (alike.get(plain(row[side])) ?? []) : [];
      while (candidates.length > 0 && !differing.has(candidates.at(-1)!)) candidates.pop();
      return candidates.at(-1);
    };
  };
  const [bySource, byTarget] = [finder("source"), finder("target")];
  function joined(row: Row): Row {
    const other = take(row) ? (bySource(row) ?? byTarget(row)) : undefined;
    if (!other) return row;
    differing.delete(other);
    const side = plain(row.source) === plain(other.source) ? "target" : "source";
    if (row[side] && other[side]) {
      conflicts.push({ versions: [row, other].map((one) => ({ origin: one.origin, text: one[side] })) });
    }
    return { ...row, [side]: row[side] || other[side] };
  }
  for await (const batch of original()) yield batch.map(joined);
  refuseConflicts(names, conflicts);
  yield [...differing];
}

/** "Verbs" of words.xlsx[Verbs]:12, as a copy's name has it. */
const sheetOf = ({ origin }: Row) => asPartOfName(/\[([^[\]]*)\]:\d+$/.exec(origin)?.[1] ?? "");

async function* merge(original: FormattedInput, all: FormattedInput[], options: ReaderOptions, note?: Note) {
  const { input, format } = original;
  const copies: FormattedInput[] = [];
  for (const copy of all) {
    if ((await withColumnsOf(copy, options)) === options) copies.push(copy);
    else note?.(`passed over ${copy.input.name}, which has no column for "${options.targetColumn ?? options.target}"`);
  }
  if (copies.length === 0) return yield* format.read(input, options, note);
  const own = await withColumnsOf(original, options);
  const mergedWith = (copy: FormattedInput, rows: Rows) =>
    merged(rows, () => copy.format.read(copy.input, options), [input.name, copy.input.name]);
  if (copies.length === 1 && format.name !== "xlsx") {
    // The original is read twice, and its remarks are made once.
    let readings = 0;
    return yield* mergedWith(copies[0]!, () => format.read(input, own, readings++ === 0 ? note : undefined));
  }
  // In memory, since each further copy would double the readings.
  const rows = await collect(format.read(input, own, note));
  const sheets = groupBy(rows.keys(), (place) => sheetOf(rows[place]!));
  for (const copy of copies) {
    const sheet = sheetNamedBy(copy);
    const places = (sheet && sheets.get(sheet)) || [...rows.keys()];
    const joined = await collect(mergedWith(copy, () => [places.map((place) => rows[place]!)]));
    for (const [index, row] of joined.entries()) rows[places[index] ?? rows.length] = row;
  }
  yield rows;
}

/** Either name, as a whole cell or key. */
const mark = new RegExp(`(^|[,;\\t"]) *(${draftColumns.join("|")}) *($|[,;\\t"])`, "m");

/** What CSV, TSV, workbooks and JSON Lines share. A copy may be in another of them than its original. */
export const tableCopies = {
  isCopy: async (input) => mark.test(await headOf(input)),
  families: tableFamilies,
  merge,
} satisfies Omit<Drafting, "copies">;
