// Rows from a sheet of cells as people lay it out: with a title above the header, blank rows, or no header at all.
import { UserError } from "../../plan/errors.ts";
import { countOf } from "../counts.ts";
import {
  type ColumnChoice,
  chooseColumns,
  entryRoleNames,
  isComplete,
  missingColumns,
  plainHeader,
  roleNames,
  rowOf,
} from "./columns.ts";
import { draftColumns } from "./drafts.ts";
import type { EntryRow, Note, ReaderOptions, Track } from "./format.ts";
import { hasKnownName, namesALanguage, sameLanguage } from "./language.ts";
import { codePattern } from "./pairing.ts";
import { hasText } from "./text.ts";
import { TrackCounter } from "./tracks.ts";

export interface TableLine {
  line: number;
  cells: string[];
}

export type Lines = AsyncIterable<TableLine[]> | Iterable<TableLine[]>;

const headerWithin = 12;

export const isCodeFence = (cells: string[]) => cells.length === 1 && /^```\w*$/.test(cells[0]!);

/** Drops blank lines. The first batch is long enough to hold the header. */
async function* filledLines(batches: Lines): AsyncGenerator<TableLine[]> {
  let top: TableLine[] | undefined = [];
  for await (const batch of batches) {
    const filled = batch.filter(({ cells }) => cells.some(hasText) && !isCodeFence(cells));
    const ready: TableLine[] = top ? top.concat(filled) : filled;
    top = top && ready.length < headerWithin ? ready : undefined;
    if (!top) yield ready;
  }
  if (top?.length) yield top;
}

const filledWidth = ({ cells }: TableLine) => cells.findLastIndex(hasText) + 1;

/** The first line that fills as many cells as most do; titles fill fewer. */
function firstFullLine(top: TableLine[]): TableLine {
  const counts = top.map(({ cells }) => cells.filter(hasText).length);
  const usual = counts.toSorted((a, b) => a - b)[Math.floor(counts.length / 2)]!;
  return top[counts.findIndex((count) => count >= usual)]!;
}

function looksLikeHeader({ cells }: TableLine, languages: (string | undefined)[] = []): boolean {
  const isLabel = (cell: string) =>
    Object.values(roleNames).some((names) => names.includes(plainHeader(cell))) ||
    languages.some((language) => language && sameLanguage(cell, language));
  return cells.some(isLabel) || cells.filter(hasText).every(namesALanguage);
}

/** One such name is no proof, since "word" may be the first entry's translation. */
const namesEntryRoles = ({ cells }: TableLine) =>
  Object.values(entryRoleNames).filter((names) => cells.some((cell) => names.includes(plainHeader(cell)))).length > 1;

export interface Layout {
  choice: ColumnChoice;
  headerLine: number;
  width: number;
}

/** In "Gawarbati, English", the one other column must be the language whose name cannot be looked up. */
function chooseByElimination(name: string, header: TableLine, options: ReaderOptions, note?: Note) {
  if (!options.target || options.sourceColumn || options.targetColumn) return undefined;
  const choice = chooseColumns(name, header.cells, options);
  const sides = [...header.cells.keys()].slice(0, filledWidth(header)).filter((column) => column !== choice.wordClass);
  if (sides.length !== 2 || !isComplete({ ...choice, source: 0, target: 0 }, options)) return undefined;
  const [open, found] = choice.source === undefined ? (["source", "target"] as const) : (["target", "source"] as const);
  if (choice[found] === undefined || hasKnownName(options[open]!)) return undefined;
  const column = sides.find((other) => other !== choice[found])!;
  const label = header.cells[column]!.trim();
  if (!label || namesALanguage(label)) return undefined;
  note?.(`${name}: the column "${label}" is taken as "${options[open]}"`);
  return { ...choice, [open]: column };
}

function findLayout(
  name: string,
  top: TableLine[],
  options: ReaderOptions,
  mayLackHeader: boolean,
  note?: Note,
): Layout {
  const { source, target, sourceColumn, targetColumn, dictionary } = options;
  const isNumbered = typeof sourceColumn === "number" && (!target || typeof targetColumn === "number");
  const first = firstFullLine(top);
  for (const { cells, line } of isNumbered ? [] : top) {
    if (cells.filter(hasText).length < (target ? 2 : 1)) continue;
    const choice = chooseColumns(`${name}, line ${line}`, cells, options);
    if (!isComplete(choice, options)) continue;
    // In a list without a header, an entry such as "source, target" passes for one.
    const sides = [choice.source, choice.target].filter((column) => column !== undefined);
    const above = top.filter(
      (other) => other.line < line && sides.every((column) => hasText(other.cells[column] ?? "")),
    );
    if (above.length > 0) {
      note?.(`${name}: line ${line} is taken as the header, which leaves out ${countOf(above.length, "row")} above it`);
    }
    return { choice, headerLine: line, width: cells.length };
  }
  const eliminated = chooseByElimination(name, first, options, note);
  if (eliminated) return { choice: eliminated, headerLine: first.line, width: first.cells.length };

  const isHeaded = looksLikeHeader(first, [source, target]) || (dictionary !== undefined && namesEntryRoles(first));
  const isBare = mayLackHeader && !isHeaded && !sourceColumn && !targetColumn && first === top[0];
  const bareWidths = !target ? [1] : dictionary?.wordClassColumn === 3 ? [2, 3] : [2];
  if (!isNumbered && !(isBare && bareWidths.includes(filledWidth(first))))
    throw missingColumns(name, first.cells, options);

  // As in "words.en-hi.tsv", read from Hindi.
  const isReversed =
    target && new RegExp(`(^|[/._-])${codePattern(target)}[-_]${codePattern(source)}\\.[^/]*$`, "i").test(name);
  const [from, to] = isReversed ? [2, 1] : [1, 2];
  if (!isNumbered && target)
    note?.(`${name} has no header, so column ${from} is taken as "${source}" and ${to} as "${target}"`);
  const numbered = { ...options, sourceColumn: sourceColumn ?? from, targetColumn: targetColumn ?? to };
  const choice = chooseColumns(name, first.cells, numbered);
  if (!isComplete(choice, options)) throw missingColumns(name, first.cells, numbered);
  return { choice, headerLine: isHeaded ? first.line : 0, width: first.cells.length };
}

/** An apostrophe before these keeps a spreadsheet from running the text as a formula. */
export const formulaStart = /^'*[=+\-@]/;

/** Undefined for an empty table. */
export async function layoutOf(name: string, lines: Lines, options: ReaderOptions, mayLackHeader: boolean) {
  for await (const batch of filledLines(lines)) {
    return findLayout(name, batch.slice(0, headerWithin), options, mayLackHeader);
  }
  return undefined;
}

export function rowAt(name: string, entry: TableLine, { choice, width }: Layout): EntryRow {
  const { line, cells } = entry;
  // A spare empty cell at the end hides a shift only if another column could have been the empty one.
  if ((width <= 2 ? filledWidth(entry) : cells.length) > width) {
    throw new UserError(
      `${name}, line ${line}: ${cells.length} cells where the table has ${width}. ` +
        "Put quotes around a text that has the separator in it.",
    );
  }
  const cell = (column: number) => {
    const text = cells[column]?.trim() ?? "";
    return choice.isOwn && text[0] === "'" && formulaStart.test(text) ? text.slice(1) : text;
  };
  return rowOf(cell, choice, `${name}:${line}`);
}

const draftColumnsIn = (top: TableLine[]) =>
  top.flatMap(({ cells }) => [...cells.keys()].filter((column) => draftColumns.includes(cells[column]!.trim())));

export async function* tableRows(
  name: string,
  lines: Lines,
  options: ReaderOptions,
  note?: Note,
  mayLackHeader = true,
): AsyncGenerator<EntryRow[]> {
  let [layout, drafted]: [Layout?, number[]?] = [];
  for await (const whole of filledLines(lines)) {
    drafted ??= draftColumnsIn(whole.slice(0, headerWithin));
    const human = ({ line, cells }: TableLine) => ({ line, cells: cells.filter((_, at) => !drafted!.includes(at)) });
    const batch = drafted.length > 0 ? whole.map(human) : whole;
    layout ??= findLayout(name, batch.slice(0, headerWithin), options, mayLackHeader, note);
    layout.choice.isOwn ||= drafted.length > 0;
    yield batch.filter(({ line }) => line > layout!.headerLine).map((entry) => rowAt(name, entry, layout!));
  }
}

/** The columns, named by the first full line. */
export async function tableTracks(lines: Lines): Promise<Track[]> {
  const counter = new TrackCounter();
  let header: TableLine | undefined;
  for await (const batch of filledLines(lines)) {
    header ??= firstFullLine(batch.slice(0, headerWithin));
    for (const { line, cells } of batch) {
      header.cells.forEach((name, column) => {
        counter.add(name.trim() || String(column + 1), line > header!.line ? (cells[column]?.trim() ?? "") : "");
      });
    }
  }
  return counter.tracks;
}
