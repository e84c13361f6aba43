// Reads a table and its drafted copies as one. A table keeps no record of how it was, so no edit overrules another.
import { createHash } from "node:crypto";
import { parse } from "node:path";
import type { Row } from "../corpus.ts";
import { groupBy } from "../group-by.ts";
import { withoutCompression } from "./archives.ts";
import { type Conflict, refuseConflicts } from "./conflicts.ts";
import { draftColumns } from "./drafts.ts";
import type { Drafting, FormattedInput, Input, ReaderOptions } from "./format.ts";
import { headOf } from "./text.ts";

type Rows = () => AsyncIterable<Row[]>;

/** Saving may have added or taken away the apostrophe that disarms a formula. */
const plain = (text: string) => text.normalize().replace(/^'+(?=[=+\-@])/, "");

const keyOf = ({ source, target }: Row) =>
  createHash("md5")
    .update(`${plain(source)}\0${plain(target)}`)
    .digest("binary");

/** Holds a digest of each row, and only those rows of the copy that differ. */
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

const stemOf = ({ input }: FormattedInput) => {
  const { dir, name } = parse(withoutCompression(input.name));
  return `${dir}/${name}`;
};

/** The one that has most of the copy's first rows, and over half of them. */
async function closestInContent(copy: FormattedInput, others: FormattedInput[], options: ReaderOptions) {
  const sample = new Map<string, string>();
  for await (const batch of copy.format.read(copy.input, options)) {
    for (const { source, target } of batch.slice(0, 1000)) if (source) sample.set(plain(source), plain(target));
    break;
  }
  let [closest, most] = [undefined as FormattedInput | undefined, sample.size / 2];
  for (const other of others) {
    const found = new Set<string>();
    for await (const batch of other.format.read(other.input, options)) {
      for (const { source, target } of batch) {
        const known = sample.get(plain(source));
        if (known !== undefined && (!known || !target || known === plain(target))) found.add(plain(source));
      }
    }
    if (found.size > most) [closest, most] = [other, found.size];
  }
  return closest;
}

async function families(tables: FormattedInput[], options: ReaderOptions): Promise<Map<Input, FormattedInput[]>> {
  const copies: FormattedInput[] = [];
  const heads: FormattedInput[] = [];
  for (const table of tables) ((await table.format.drafting!.isCopy(table.input)) ? copies : heads).push(table);
  const found = new Map(tables.map(({ input }): [Input, FormattedInput[]] => [input, []]));
  for (const copy of copies) {
    const named = heads.filter((head) => stemOf(copy) === `${stemOf(head)}.drafts`);
    const head = named.length === 1 ? named[0] : await closestInContent(copy, heads, options);
    if (head) found.get(head.input)!.push(copy);
    else heads.push(copy);
  }
  return found;
}

const startsWithMark = async (input: Input) => (await headOf(input)).includes(draftColumns[0]!);

/** What CSV, TSV, workbooks and JSON Lines share. A copy may be in another of them than its original. */
export const tableCopies = {
  isCopy: startsWithMark,
  families,
  merge({ input, format }, copies, options, note) {
    // The original is read more than once, and its remarks are made once.
    const remarks = new Set<string>();
    const noteOnce = (remark: string) => !remarks.has(remark) && remarks.add(remark) && note?.(remark);
    let rows: Rows = () => format.read(input, options, noteOnce);
    for (const copy of copies) {
      const before = rows;
      rows = () => merged(before, () => copy.format.read(copy.input, options), [input.name, copy.input.name]);
    }
    return rows();
  },
} satisfies Omit<Drafting, "copies">;
