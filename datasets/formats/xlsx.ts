import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { UserError } from "../../plan/errors.ts";
import { onDisk, zipMembers } from "./archives.ts";
import { ColumnError } from "./columns.ts";
import { type Copy, draftColumns } from "./drafts.ts";
import type { Format, Input, Track } from "./format.ts";
import { formulaStart, type TableLine, tableRows, tableTracks } from "./table.ts";
import { tableCopies } from "./table-copies.ts";
import { draftedTable, layoutToDraft, remarkOn } from "./table-drafts.ts";

const cellText = (cell: unknown) =>
  cell instanceof Date ? cell.toISOString().replace("T00:00:00.000Z", "") : String(cell ?? "");

interface Sheet {
  sheet: string;
  /** For origins and messages. */
  name: string;
  lines: TableLine[];
}

/** The sheets that are not empty. A workbook cannot be streamed. */
async function readSheets(input: Input): Promise<Sheet[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  const sheets: Sheet[] = [];
  const checked = onDisk(input, async function* (path) {
    // A workbook is a zip, and the library sets no limit on how far it unpacks.
    for (const member of await zipMembers({ name: input.name, path })) {
      await finished(Readable.from(member.bytes()).resume());
    }
    yield await readFile(path);
  });
  for await (const bytes of checked) {
    const workbook = await readWorkbook(bytes, { parseNumber: (digits) => digits }).catch(({ message }: Error) => {
      throw new UserError(`${input.name} is not a workbook that can be read (${message}). Save it again as .xlsx.`);
    });
    for (const { sheet, data } of workbook) {
      const lines = data.map((cells, row) => ({ line: row + 1, cells: cells.map(cellText) }));
      if (lines.length > 0) sheets.push({ sheet, name: `${input.name}[${sheet}]`, lines });
    }
  }
  return sheets.length === 1 ? [{ ...sheets[0]!, name: input.name }] : sheets;
}

async function namesDraftColumn(input: Input): Promise<boolean> {
  const members = onDisk(input, async function* (path) {
    for (const member of await zipMembers({ name: input.name, path })) yield await buffer(member.bytes());
  });
  for await (const bytes of members) if (draftColumns.some((name) => bytes.includes(`>${name}<`))) return true;
  return false;
}

/** In a workbook "=1+1" may be text, but in CSV it never is. */
const asCsvCell = (cell: string) => (formulaStart.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : cell);

const excelCsv = { separator: ",", quotes: true, newline: "\r\n", marked: true };

export const xlsx: Format = {
  name: "xlsx",
  recognizes: (name) => /\.xls[xm]$/.test(name),

  async *read(input, options, note) {
    const sheets = await readSheets(input);
    const isAlone = sheets.length === 1;
    const refusals: ColumnError[] = [];
    for (const { sheet, name, lines } of sheets) {
      try {
        yield* tableRows(name, [lines], options, note, isAlone);
      } catch (error) {
        if (!(error instanceof ColumnError)) throw error;
        if (refusals.push(error) === sheets.length) throw refusals[0];
        note?.(`passed over the sheet "${sheet}" of ${input.name}, which has no header for these languages`);
      }
    }
  },

  async tracks(input) {
    const tracks: Track[] = [];
    for (const { sheet, lines } of await readSheets(input)) {
      for (const track of await tableTracks([lines])) tracks.push({ ...track, details: { sheet } });
    }
    return tracks;
  },

  drafting: {
    ...tableCopies,
    isCopy: namesDraftColumn,
    async copies(input, options, drafter) {
      const sheets = await readSheets(input);
      const isAlone = sheets.length === 1;
      const [copies, refusals]: [Copy[], ColumnError[]] = [[], []];
      for (const { sheet, name, lines } of sheets) {
        const layout = await layoutToDraft(name, () => [lines], options, isAlone).catch((error) => {
          if (!(error instanceof ColumnError) || refusals.push(error) === sheets.length) throw error;
        });
        if (!layout) continue;
        layout.choice.isOwn = true;
        const inert = lines.map(({ line, cells }) => ({ line, cells: cells.map(asCsvCell) }));
        const content = draftedTable(name, [inert], layout, excelCsv, options, drafter);
        copies.push({
          part: isAlone ? undefined : sheet,
          ending: ".csv",
          content,
          remark: remarkOn(name, layout, options),
        });
      }
      return copies;
    },
  },
};
