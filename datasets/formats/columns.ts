// Which of a table's columns, or a record's keys, hold the two sides.
import { UserError } from "../../plan/errors.ts";
import { rawRow } from "../corpus.ts";
import type { EntryRow, ReaderOptions } from "./format.ts";
import { closestInLanguage } from "./language.ts";
import { quotedList } from "./tracks.ts";

/** Positions from 0. A side that was not found is absent. */
export interface ColumnChoice {
  source?: number;
  target?: number;
  /** Only in a dictionary. */
  wordClass?: number;
  provenance: [field: (typeof provenanceFields)[number], column: number][];
  /** Whether Kunar wrote it. */
  isOwn: boolean;
}

export const provenanceFields = ["corpus", "document", "speaker", "start", "end"] as const;

/** For headers that name no language, the likeliest first. */
export const roleNames = {
  source: ["source", "src", "source text", "original", "transcription", "sentence", "text"],
  target: ["target", "tgt", "trg", "target text", "translation", "free translation"],
  monolingual: ["text", "sentence", "source"],
};

/** The same for a dictionary. */
export const entryRoleNames = {
  source: ["headword", "lexeme", "lemma", "word", "term", "entry"],
  target: ["gloss", "glosses", "meaning", "definition"],
  wordClass: ["word class", "wordclass", "part of speech", "pos", "ps", "grammatical info", "class"],
};

export const plainHeader = (header: string) =>
  header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim();

/** "English" for "English translation", "text_en" or "English (en)". */
const languageIn = (header: string) =>
  plainHeader(header).replace(/\(.*\)|\b(text|sentences?|translations?|transcriptions?|source|target)\b/g, "");

const entryWords = new RegExp(`\\b(${[...entryRoleNames.source, ...entryRoleNames.target].join("|")})\\b`, "g");

export class ColumnError extends UserError {}

export function chooseColumns(where: string, headers: readonly string[], options: ReaderOptions): ColumnChoice {
  const { dictionary } = options;
  const positions = headers.map((_, position) => position);
  const named = (name: string) => positions.filter((position) => plainHeader(headers[position]!) === plainHeader(name));
  const given = (column: string | number) =>
    typeof column === "string" ? named(column) : column <= headers.length ? [column - 1] : [];
  const asked = (column: string | number | undefined, language?: string, other?: string): number[] => {
    if (!language) return [];
    if (column) return given(column);
    const whole = closestInLanguage(positions, (position) => headers[position]!, language, other);
    if (whole.length > 0) return whole;
    const labels = headers.map(languageIn).map((label) => (dictionary ? label.replace(entryWords, "") : label));
    return closestInLanguage(positions, (position) => labels[position]!, language, other);
  };
  let source = asked(options.sourceColumn, options.source, options.target);
  let target = asked(options.targetColumn, options.target, options.source);

  // Beside a column named for a language, "source" says where the text came from.
  const namesLanguages = (!options.sourceColumn && source.length > 0) || (!options.targetColumn && target.length > 0);
  const byRole = (names: string[]) => names.map(named).find((found) => found.length > 0) ?? [];
  if (!namesLanguages) {
    if (!options.sourceColumn) source = byRole(options.target ? roleNames.source : roleNames.monolingual);
    if (!options.targetColumn && options.target) target = byRole(roleNames.target);
  }
  if (dictionary) {
    // Beside a column named for a language, the headword may be either side.
    const either = namesLanguages ? [...entryRoleNames.source, ...entryRoleNames.target] : [];
    if (source.length === 0 && !options.sourceColumn) source = byRole([...entryRoleNames.source, ...either]);
    if (target.length === 0 && !options.targetColumn) target = byRole([...entryRoleNames.target, ...either]);
  }
  const classColumn = dictionary?.wordClassColumn;
  const [wordClass] = !dictionary ? [] : classColumn ? given(classColumn) : byRole(entryRoleNames.wordClass);

  const rivals = [source, target].find((found) => found.length > 1) ?? (source[0] === target[0] ? source : []);
  if (rivals.length > 0) {
    const names = quotedList(rivals.map((position) => headers[position]!));
    throw new UserError(`${where}: cannot tell the sides apart among the columns ${names}. ${columnAdvice}`);
  }
  const isOwn = headers.includes("origin");
  // Other people's times may be in any unit.
  const provenance = provenanceFields
    .filter((field) => isOwn || (field !== "start" && field !== "end"))
    .flatMap((field): ColumnChoice["provenance"] => named(field).map((position) => [field, position]));
  return { source: source[0], target: target[0], wordClass, provenance, isOwn };
}

const columnAdvice =
  "Choose them by name or number with sourceColumn and targetColumn (--source-column, --target-column).";

export const isComplete = ({ source, target, wordClass }: ColumnChoice, options: ReaderOptions) =>
  source !== undefined &&
  (target !== undefined || !options.target) &&
  (wordClass !== undefined || !options.dictionary?.wordClassColumn);

export function missingColumns(where: string, headers: readonly string[], options: ReaderOptions): ColumnError {
  const { source, target, wordClass } = chooseColumns(where, headers, options);
  const missing = [
    source === undefined && (options.sourceColumn ?? options.source),
    target === undefined && (options.targetColumn ?? options.target),
    wordClass === undefined && options.dictionary?.wordClassColumn,
  ].filter(Boolean);
  const wanted = missing.map((name) => `"${name}"`).join(" or ");
  return new ColumnError(`${where} has no column for ${wanted} among ${quotedList(headers)}. ${columnAdvice}`);
}

export function rowOf(cell: (column: number) => string, choice: ColumnChoice, origin: string): EntryRow {
  const side = (column?: number) => (column === undefined ? "" : cell(column));
  const row: EntryRow = rawRow(side(choice.source), side(choice.target), origin);
  if (choice.wordClass !== undefined) row.wordClass = cell(choice.wordClass);
  for (const [field, column] of choice.provenance) {
    const value = cell(column);
    if (field !== "start" && field !== "end") row[field] = value || undefined;
    else if (/^\d{1,15}$/.test(value)) row[field] = Number(value);
  }
  return row;
}
