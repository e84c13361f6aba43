// A reading is what gives rows by itself: a file in some format, a pair of plain files, or one monolingual file.
import { UserError } from "../../plan/errors.ts";
import type { ReadOptions } from "../../plan/steps/sources.ts";
import type { Row } from "../corpus.ts";
import { countOf } from "../counts.ts";
import { hasEveryVerse, mayHoldVerses, readVerses } from "./ebible.ts";
import type { Format, FormattedInput, Input, Note } from "./format.ts";
import { readLineParallel, readMonolingual } from "./line-parallel.ts";
import { hasText } from "./text.ts";
import { quotedList } from "./tracks.ts";

export interface Reading {
  inputs: Input[];
  format?: Format;
  verseList?: Input;
  /** Drafted copies of the input. Where shards end does not depend on them. */
  copies?: FormattedInput[];
}

/** What reading has shown so far. */
export interface Findings {
  /** Whether any row has text on every side that was asked for. */
  hasText: boolean;
  /** The files in which none has. */
  lacking: string[];
  notes: string[];
}

export const emptyFindings = (): Findings => ({ hasText: false, lacking: [], notes: [] });

async function holdsVerses({ inputs: [first], verseList }: Reading, { format }: ReadOptions): Promise<boolean> {
  if (format) return format === "ebible";
  return mayHoldVerses(first!.name) && (verseList !== undefined || (await hasEveryVerse(first!)));
}

/** Only then is row n line n, so that rows can be skipped without being read. */
export async function isLineParallel(reading: Reading, options: ReadOptions): Promise<boolean> {
  return reading.inputs.length === 2 && !(await holdsVerses(reading, options));
}

async function* rowsOf(reading: Reading, options: ReadOptions, note: Note, skipped: number): AsyncGenerator<Row[]> {
  const [first, second] = reading.inputs as [Input, Input?];
  const { format, copies = [] } = reading;
  if (format && copies.length > 0) yield* format.drafting!.merge({ input: first, format }, copies, options, note);
  else if (format) yield* format.read(first, options, note);
  else if (await holdsVerses(reading, options)) yield* readVerses(reading.inputs, reading.verseList);
  else yield* second ? readLineParallel(first, second, skipped) : readMonolingual(first);
}

/** Joins accents that were saved apart from their letters (NFD). Text with nothing to join stays exactly as it is. */
function composed(text: string): string {
  const normal = text.normalize();
  return normal.length < text.length ? normal : text;
}

/** `skipped` is for a single line-parallel reading, whose first rows were read before. */
export async function* readAll(
  readings: Reading[],
  options: ReadOptions,
  findings: Findings,
  skipped = 0,
): AsyncGenerator<Row[]> {
  const isWhole = ({ source, target }: Row) => hasText(source) && (!options.target || hasText(target));
  for (const reading of readings) {
    let found = skipped > 0;
    findings.hasText ||= found;
    for await (const batch of rowsOf(reading, options, (remark) => findings.notes.push(remark), skipped)) {
      for (const row of batch) {
        row.source = row.originalSource = composed(row.source);
        row.target = row.originalTarget = composed(row.target);
      }
      found ||= batch.some(isWhole);
      findings.hasText ||= found;
      yield batch;
    }
    if (!found) findings.lacking.push(reading.inputs[0]!.name);
  }
}

/** Throws if no file had what was asked for, and else returns what the user should know. */
export async function requireText(
  all: Findings[],
  readings: Reading[],
  { source, target }: ReadOptions,
): Promise<string[]> {
  const lacking = all.flatMap((findings) => findings.lacking);
  const wanted = target ? `translations between "${source}" and "${target}"` : `text in "${source}"`;
  const remark = `no ${wanted} in ${quotedList(lacking)}`;
  if (all.some((findings) => findings.hasText)) {
    return [...all.flatMap(({ notes }) => notes), ...(lacking.length > 0 ? [remark] : [])];
  }
  const { format, inputs } = readings[0]!;
  const tracks = ((await format?.tracks(inputs[0]!)) ?? []).filter(({ size }) => size > 0);
  const held = tracks.slice(0, 20).map(({ name, size }) => `"${name}" (${countOf(size, "text")})`);
  throw new UserError(`${remark}. ${inputs[0]!.name} ${held.length > 0 ? `has ${held.join(", ")}` : "is empty"}.`);
}
