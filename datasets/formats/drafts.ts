// Machine drafts in users' files: what their writers share, and the marks that keep them out of corpora.
import { type Row, rawRow } from "../corpus.ts";
import type { Input } from "./format.ts";
import { hasText, readLines } from "./text.ts";

export type Untranslated = Pick<Row, "source" | "origin" | "speaker" | "start" | "end">;

export interface Draft {
  text: string;
  /** From 0 to 1. */
  confidence: number;
}

/** Gives a draft for each row, in order. */
export type Drafter = (rows: Untranslated[]) => Promise<Draft[]>;

/** A copy of a file, with a draft for each text that lacks a translation. Drafting starts when it is read. */
export interface Copy {
  content: AsyncIterable<string | Uint8Array>;
  /** The sheet, where a file gives several copies. */
  part?: string;
  /** Where it is in another format than the file. */
  ending?: string;
  isPlain?: boolean;
  /** What the user should know once it is written. */
  remark?: string;
}

/** A draft in the place of each row that has a source and no translation. */
export async function draftsFor(rows: (Row | undefined)[], drafter: Drafter): Promise<(Draft | undefined)[]> {
  const wanted = rows.filter((row): row is Row => !!row && hasText(row.source) && !hasText(row.target));
  const drafts = wanted.length > 0 ? await drafter(wanted) : [];
  let next = 0;
  return rows.map((row) => (row && row === wanted[next] ? drafts[next++] : undefined));
}

/** Line for line. */
export async function* draftedText(input: Input, drafter: Drafter): AsyncGenerator<string> {
  let line = 0;
  for await (const lines of readLines(input)) {
    const rows = lines.map((text) => rawRow(text.replace(/^\uFEFF/, ""), "", `${input.name}:${++line}`));
    yield (await draftsFor(rows, drafter)).map((draft) => `${draft?.text ?? ""}\n`).join("");
  }
}

export const formatConfidence = (confidence: number) => confidence.toFixed(2);

/** Columns of a table, or keys of a record. They name no language, so no reader takes them for a side. */
export const draftColumns = ["machine_draft", "machine_confidence"];

/** A sheet's name, in that of its copy. */
export const asPartOfName = (part: string) => part.replace(/[^\p{L}\p{M}\p{N} _-]/gu, "_");

/** Plain text has no room for a mark but its name, as in notes.en.drafts.txt. */
export const isDraftText = (path: string) => /\.[a-z]{2,8}([-_][a-z\d]+)*\.drafts\.txt(\.\w+)?$/i.test(path);
