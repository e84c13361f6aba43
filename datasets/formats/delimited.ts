// CSV and TSV.
import { pipeline } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseAtOnce } from "csv-parse/sync";
import { UserError } from "../../plan/errors.ts";
import type { Format, Input } from "./format.ts";
import { type TableLine, tableRows, tableTracks } from "./table.ts";
import { tableCopies } from "./table-copies.ts";
import { type Dialect, draftedTable, layoutToDraft, remarkOn } from "./table-drafts.ts";
import {
  faultAt,
  hasByteOrderMark,
  hasText,
  headOf,
  isUtf16,
  lineFeedsIn,
  maxLineBytes,
  readLines,
  readText,
} from "./text.ts";

class QuoteError extends UserError {}

/** As Excel for the Mac saves them. */
const endsLinesInCr = (head: string) => head.includes("\r") && !head.includes("\n");

/** Strict, because a quote that is left open would swallow the rows after it. */
async function* quotedLines(input: Input, delimiter: string): AsyncGenerator<TableLine[]> {
  const head = await headOf(input);
  let line = 1;
  const batch: TableLine[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: endsLinesInCr(head) ? ["\r\n", "\r"] : ["\r\n", "\n"],
    relax_column_count: true,
    ltrim: delimiter !== "\t",
    max_record_size: maxLineBytes,
    // Records go round the stream, which then only signals that a batch is full.
    on_record(cells: string[]) {
      batch.push({ line, cells });
      line += 1 + lineFeedsIn(cells.join());
      return batch.length % 1000 === 0 ? [] : null;
    },
  });
  try {
    for await (const _ of pipeline(readText(input), parser, () => {})) yield batch.splice(0);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem =
      error.code === "CSV_MAX_RECORD_SIZE"
        ? `the row is longer than ${maxLineBytes / 1e6} MB, or a quote is never closed.`
        : "a quote is out of place or never closed. Put quotes around the whole cell, and double those inside it.";
    throw new QuoteError(faultAt(input, line, problem).message);
  }
  yield batch;
}

/** Spreadsheets quote cells, while in corpora a quote is part of the sentence. Only the whole file tells which. */
async function usesQuoting(input: Input): Promise<boolean> {
  const widths = new Set<number>();
  let [someQuoted, allQuoted] = [false, true];
  for await (const lines of readLines(input)) {
    for (const line of lines.filter(hasText)) {
      someQuoted ||= line[0] === '"' || line.includes('\t"');
      allQuoted &&= line[0] === '"';
      if (widths.size < 2) widths.add(line.split("\t").length);
    }
  }
  if (!someQuoted) return false;
  const needsQuotes = widths.size > 1 ? /["\t\n]/ : /"/;
  let isSpreadsheet = allQuoted || (await isUtf16(input));
  try {
    for await (const batch of quotedLines(input, "\t")) {
      isSpreadsheet ||= batch.some(({ cells }) => cells.some((cell) => needsQuotes.test(cell)));
    }
  } catch (error) {
    if (error instanceof QuoteError) return false;
    throw error;
  }
  return isSpreadsheet;
}

type Cutting = Pick<Dialect, "separator" | "quotes">;

async function cuttingOf(input: Input, separatorIn: (head: string) => string): Promise<Cutting> {
  const head = await headOf(input);
  const separator = separatorIn(head);
  return { separator, quotes: separator !== "\t" || endsLinesInCr(head) || (await usesQuoting(input)) };
}

async function* linesOf(input: Input, { separator, quotes }: Cutting): AsyncGenerator<TableLine[]> {
  if (quotes) return yield* quotedLines(input, separator);
  let line = 0;
  for await (const lines of readLines(input)) yield lines.map((text) => ({ line: ++line, cells: text.split("\t") }));
}

/** The separator that cuts the most lines into the same number of cells. */
function separatorOf(head: string): string {
  const evenLines = (delimiter: string) => {
    const lenient = { delimiter, relax_quotes: true, relax_column_count: true, skip_records_with_error: true };
    const widths = parseAtOnce(head, lenient).map((cells) => cells.length);
    return Math.max(0, ...widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0)));
  };
  const scored = ["\t", ";", ","].map((separator) => ({ separator, score: evenLines(separator) }));
  return scored.sort((a, b) => b.score - a.score).find(({ score }) => score > 0)?.separator ?? ",";
}

function delimitedFormat(name: string, ending: RegExp, separatorIn: (head: string) => string): Format {
  async function* lines(input: Input) {
    yield* linesOf(input, await cuttingOf(input, separatorIn));
  }
  return {
    name,
    recognizes: (fileName) => ending.test(fileName),
    read: (input, options, note) => tableRows(input.name, lines(input), options, note),
    tracks: (input) => tableTracks(lines(input)),
    drafting: {
      ...tableCopies,
      async copies(input, options, drafter) {
        const cutting = await cuttingOf(input, separatorIn);
        const layout = await layoutToDraft(input.name, () => linesOf(input, cutting), options);
        const newline = (await headOf(input)).includes("\r\n") ? "\r\n" : "\n";
        const dialect = { ...cutting, newline, marked: await hasByteOrderMark(input) };
        if (!layout) return [];
        const content = draftedTable(input.name, linesOf(input, cutting), layout, dialect, options, drafter);
        return [{ content, remark: remarkOn(input.name, layout, options) }];
      },
    },
  };
}

export const tsv = delimitedFormat("tsv", /\.(tsv|tab)$/, () => "\t");

export const csv = delimitedFormat("csv", /\.csv$/, separatorOf);
