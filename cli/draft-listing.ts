// The drafts that most need a person, as text, JSON or CSV.
import { once } from "node:events";
import { countOf } from "../datasets/counts.ts";
import { clockTime } from "../datasets/formats/conflicts.ts";
import { formatConfidence, type Untranslated } from "../datasets/formats/drafts.ts";
import { csv, joined } from "../report/markup.ts";
import { excerpt, printable, printableLines } from "./printable.ts";

export interface ListedDraft extends Untranslated {
  confidence: number;
  /** The copy that it is in. */
  file: string;
  draft: string;
}

export interface WrittenCopy {
  input: string;
  output: string;
  drafts: number;
}

export interface Listing {
  files: WrittenCopy[];
  /** The least confident first. */
  drafts: ListedDraft[];
}

const shownAtTerminal = 10;

const timeOf = ({ start }: ListedDraft) => (start === undefined ? "" : clockTime(start));

/** Texts have lines of their own, since right-to-left text would disorder columns. */
function* asText({ drafts }: Listing, isShort: boolean): Generator<string> {
  const shown = isShort ? drafts.slice(0, shownAtTerminal) : drafts;
  const fitted = isShort ? (text: string) => excerpt(text) : printable;
  for (const one of shown) {
    const place = one.start === undefined ? `from ${one.origin}` : timeOf(one);
    const heading = [formatConfidence(one.confidence), one.file, place, one.speaker].filter(Boolean).join("  ");
    yield `${printable(heading)}\n      ${fitted(one.source)}\n      ${fitted(one.draft)}\n`;
  }
  if (shown.length < drafts.length) {
    yield `These are the least confident of ${countOf(drafts.length, "draft")}. Each one's confidence is in its copy or, with --csv or --json, in the listing.\n`;
  }
}

function* asCsv({ drafts }: Listing): Generator<string> {
  yield "\uFEFFconfidence,file,time,speaker,utterance,machine_draft,origin\n";
  for (const one of drafts) {
    const texts = [one.file, timeOf(one), one.speaker ?? "", one.source, one.draft, one.origin];
    yield `${csv`${joined([Number(one.confidence.toFixed(4)), ...texts], csv`,`)}`}\n`;
  }
}

function* asJson({ files, drafts }: Listing): Generator<string> {
  yield printableLines(`{"files": ${JSON.stringify(files)}, "drafts": [`);
  for (const [index, one] of drafts.entries()) yield `${index > 0 ? "," : ""}\n${printable(JSON.stringify(one))}`;
  yield "\n]}\n";
}

export async function printListing(listing: Listing, form: { json?: boolean; csv?: boolean }): Promise<void> {
  const pieces = form.json ? asJson(listing) : form.csv ? asCsv(listing) : asText(listing, !!process.stdout.isTTY);
  for (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
}
