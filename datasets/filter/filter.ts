// Each part is judged alone; duplicates are then found among the fingerprints of all.

import type { FilterOptions } from "../../plan/steps/filter.ts";
import { Units } from "../../text/units.ts";
import { mapRows, type Row, rowColumnNames, textColumns } from "../corpus.ts";
import type { Drop, Verdict } from "../divide.ts";
import { Fingerprints, findRepeats } from "../fingerprint.ts";
import { loadMarks, Marks } from "../marks.ts";
import { loadNote, saveNote } from "../notes.ts";

interface Judgement {
  rows: number;
  drops: Drop[];
}

/** Saves, for each row, the rule that it breaks or else, if `duplicates` are to be found, its fingerprint. */
export async function judgePart(
  part: string,
  brokenRule: (row: Row) => string | undefined,
  { duplicates, custom }: FilterOptions,
  folder: string,
): Promise<void> {
  const drops: Drop[] = [];
  const fingerprints = new Fingerprints();
  const pair = new Units();
  // Only a user's function looks at more than the text.
  const columns: readonly (keyof Row)[] = custom ? rowColumnNames : textColumns;
  const { length: rows } = await mapRows(part, columns, (values, row) => {
    const reason = brokenRule(values);
    if (reason !== undefined) drops.push({ row, reason });
    else if (duplicates) fingerprints.add(row, pair.setPair(values.source.trim(), values.target.trim()));
  });
  fingerprints.save(folder, rows);
  saveNote<Judgement>(folder, "judgement", { rows, drops });
}

/** `judged` has the folder that `judgePart` filled for each part. */
export function markDuplicates(judged: readonly string[], folder: string): void {
  const marks = new Marks(judged.map((part) => loadNote<Judgement>(part, "judgement").rows));
  findRepeats(judged, (part, row) => marks.mark(part, row));
  marks.save(folder);
}

const duplicate = { reason: "duplicate" };

export function filterVerdicts(judged: string, marked: string, part: number): Verdict[] {
  const { rows, drops } = loadNote<Judgement>(judged, "judgement");
  const isDuplicate = loadMarks(marked, part);
  const verdicts = new Array<Verdict>(rows).fill("corpus");
  for (let row = 0; row < rows; row++) if (isDuplicate(row)) verdicts[row] = duplicate;
  for (const drop of drops) verdicts[drop.row] = drop;
  return verdicts;
}
