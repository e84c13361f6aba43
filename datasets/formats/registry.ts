// The formats, and the way from a list of files to rows.
import { dirname } from "node:path";
import { UserError } from "../../plan/errors.ts";
import type { ReadOptions } from "../../plan/steps/sources.ts";
import type { Row } from "../corpus.ts";
import { groupBy } from "../group-by.ts";
import { isZip, openInput, openInputs, withoutCompression, zipMembers } from "./archives.ts";
import { csv, tsv } from "./delimited.ts";
import { isVerseList } from "./ebible.ts";
import { fieldworkFormats } from "./fieldwork/index.ts";
import type { CorpusFile, EntryRow, Format, Input, Note, ReaderOptions } from "./format.ts";
import { jsonLines } from "./json-lines.ts";
import { namesALanguage, sameLanguage } from "./language.ts";
import { lift } from "./lift.ts";
import { parquet } from "./parquet-file.ts";
import { emptyFindings, type Reading, readAll, requireText } from "./readings.ts";
import { isNeverCorpus, selectFiles } from "./selection.ts";
import { hasText, headOf } from "./text.ts";
import { tmx } from "./tmx.ts";
import { quotedList } from "./tracks.ts";
import { xliff } from "./xliff.ts";
import { xlsx } from "./xlsx.ts";

export { openInputs };

export const formats: Format[] = [tsv, csv, xlsx, jsonLines, parquet, tmx, xliff, ...fieldworkFormats];

/** Excel saves tables as .txt. Sentences may hold tabs too, so only a header makes it one. */
function startsWithTabbedHeader(head: string, { source, target, sourceColumn }: Partial<ReadOptions>): boolean {
  const isLanguage = (cell: string) => [source, target].some((code) => code && sameLanguage(cell, code));
  const isHeader = (cells: string[]) =>
    cells.length > 1 && (sourceColumn || cells.filter((cell) => isLanguage(cell) || namesALanguage(cell)).length > 1);
  return head
    .split("\n")
    .filter(hasText)
    .slice(0, 5)
    .some((line) => isHeader(line.split("\t")));
}

/** Undefined for plain text, and for what Kunar cannot read. */
export async function formatOf(input: Input, options: Partial<ReaderOptions> = {}): Promise<Format | undefined> {
  const known = options.dictionary ? [lift, ...formats] : formats;
  if (options.format) return known.find(({ name }) => name === options.format);
  const [name, head] = [withoutCompression(input.name).toLowerCase(), await headOf(input)];
  const format = known.find((candidate) => candidate.recognizes(name, head));
  return format ?? (name.endsWith(".txt") && startsWithTabbedHeader(head, options) ? tsv : undefined);
}

async function chosenMembers(file: CorpusFile, options: ReadOptions, note: Note): Promise<Input[]> {
  const members = new Map((await zipMembers(file)).map((member) => [member.name, member]));
  const candidates = [];
  for (const [path, member] of members) {
    if (isNeverCorpus(path)) continue;
    const format = await formatOf(member, { ...options, format: undefined });
    candidates.push({ path, listed: false, looksLike: format?.name });
  }
  return selectFiles(candidates, options, (path) => path, note).map((path) => members.get(path)!);
}

async function withCopiesJoined(readings: Reading[], options: ReadOptions, note: Note): Promise<Reading[]> {
  const joined = new Set<Input>();
  for (const [familiesOf, alike] of groupBy(readings, ({ format }) => format?.drafting?.families)) {
    const files = alike.map(({ inputs, format }) => ({ input: inputs[0]!, format: format! }));
    const families = alike.length > 1 ? await familiesOf?.(files, options) : undefined;
    for (const reading of alike) {
      reading.copies = families?.get(reading.inputs[0]!);
      for (const copy of reading.copies ?? []) joined.add(copy.input);
    }
  }
  const names = quotedList(
    [...joined].map(({ name }) => name),
    3,
  );
  if (names) note(`drafted copies are read as one with their originals, and without the drafts: ${names}`);
  return readings.filter(({ inputs }) => !joined.has(inputs[0]!));
}

/** `files` are as `findCorpusFiles` orders them: each plain source file is followed by its target file. */
export async function readingsOf(files: readonly CorpusFile[], options: ReadOptions, note: Note): Promise<Reading[]> {
  const inputs: Input[] = [];
  for (const file of files) {
    inputs.push(...(isZip(file.name) ? await chosenMembers(file, options, note) : [await openInput(file)]));
  }
  const verseLists = inputs.filter(({ name }) => isVerseList(name));
  const verseListFor = ({ name }: Input) =>
    verseLists.find((list) => dirname(list.name) === dirname(name)) ?? (inputs.length <= 3 ? verseLists[0] : undefined);
  const readings: Reading[] = [];
  let sides: Input[] = [];
  for (const input of inputs.filter(({ name }) => !isVerseList(name))) {
    const format = await formatOf(input, options);
    if (format) readings.push({ inputs: [input], format });
    else if (sides.push(input) === (options.target ? 2 : 1)) {
      readings.push({ inputs: sides, verseList: verseListFor(input) });
      sides = [];
    }
  }
  if (sides[0]) throw new UserError(`${sides[0].name} is plain text, and has no partner in the other language.`);
  return withCopiesJoined(readings, options, note);
}

/** Refuses files that hold no translations at all. `note` hears of single files without any, and of what was passed over. */
export async function* readCorpusFiles(
  files: readonly CorpusFile[],
  options: ReaderOptions,
  note: Note = () => {},
): AsyncGenerator<EntryRow[]> {
  const findings = emptyFindings();
  const readings = await readingsOf(files, options, note);
  // Nothing is given out until it is clear that there will be no such refusal.
  const held: Row[][] = [];
  for await (const batch of readAll(readings, options, findings)) {
    held.push(batch);
    if (findings.hasText) yield* held.splice(0);
  }
  for (const remark of await requireText([findings], readings, options)) note(remark);
}
