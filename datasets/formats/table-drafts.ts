// Copies a table with two more columns, for the drafts of the rows that lack a translation and their confidences.
import type { ReadOptions } from "../../plan/steps/sources.ts";
import { disarmFormulas } from "../../text/formulas.ts";
import { ColumnError } from "./columns.ts";
import { type Drafter, draftColumns, draftsFor, formatConfidence } from "./drafts.ts";
import { isCodeFence, type Layout, type Lines, layoutOf, rowAt, type TableLine } from "./table.ts";
import { hasText } from "./text.ts";

export interface Dialect {
  separator: string;
  /** Without quoting, a quote is part of the text. */
  quotes: boolean;
  newline: string;
  /** Excel needs a byte-order mark to read UTF-8. */
  marked: boolean;
}

const disarmed = (text: string) => disarmFormulas(text.replace(/\p{Cc}/gu, " "));

/** A table with no column for translations lacks them all. */
export async function layoutToDraft(name: string, lines: () => Lines, options: ReadOptions, mayLackHeader = true) {
  try {
    return await layoutOf(name, lines(), options, mayLackHeader);
  } catch (error) {
    if (!(error instanceof ColumnError) || options.targetColumn) throw error;
    return layoutOf(name, lines(), { ...options, target: undefined }, mayLackHeader).catch(() => Promise.reject(error));
  }
}

export const remarkOn = (name: string, { choice }: Layout, { target }: ReadOptions) =>
  choice.target === undefined
    ? `${name} has no column for "${target}", so every row was drafted. If it has one, name it with --target-column.`
    : undefined;

export async function* draftedTable(
  name: string,
  lines: Lines,
  layout: Layout,
  { separator, quotes, newline, marked }: Dialect,
  options: ReadOptions,
  drafter: Drafter,
): AsyncGenerator<string> {
  const { choice, headerLine, width } = layout;
  const needsQuotes = separator === "\t" ? /["\t\r\n]/ : /[",;\t\r\n]/;
  const quoted = (cell: string) => (quotes && needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const written = (cells: string[]) => cells.map(quoted).join(separator) + newline;
  const padded = (cells: string[]) => Array.from({ length: width }, (_, column) => cells[column] ?? "");
  // A spreadsheet would take a bare quote at a cell's start to open a cell of many lines.
  const inert = (draft: string) => disarmed(draft).replace(/^"/, quotes ? '"' : `'"`);

  if (marked) yield "\uFEFF";
  if (headerLine === 0) {
    const nameOf = (column: number) =>
      column === choice.source ? options.source : column === choice.target ? options.target! : `column ${column + 1}`;
    yield written([...padded([]).map((_, column) => nameOf(column)), ...draftColumns]);
  }
  for await (const batch of lines) {
    const isRow = ({ line, cells }: TableLine) =>
      line > headerLine && !isCodeFence(cells) && (cells.length > 1 || cells.some(hasText));
    const rows = batch.map((entry) => (isRow(entry) ? rowAt(name, entry, layout) : undefined));
    const drafts = await draftsFor(rows, drafter);
    const text = batch.map(({ line, cells }, index) => {
      if (line === headerLine) return written([...cells, ...draftColumns]);
      if (!rows[index]) return written(cells);
      const draft = drafts[index];
      return written([
        ...padded(cells),
        ...(draft ? [inert(draft.text), formatConfidence(draft.confidence)] : ["", ""]),
      ]);
    });
    yield text.join("");
  }
}
