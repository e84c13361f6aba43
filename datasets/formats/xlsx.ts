import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { UserError } from "../../plan/errors.ts";
import { onDisk, zipMembers } from "./archives.ts";
import { ColumnError } from "./columns.ts";
import type { Format, Input, Track } from "./format.ts";
import { type TableLine, tableRows, tableTracks } from "./table.ts";

const cellText = (cell: unknown) =>
  cell instanceof Date ? cell.toISOString().replace("T00:00:00.000Z", "") : String(cell ?? "");

/** The sheets that are not empty. A workbook cannot be streamed. */
async function readSheets(input: Input): Promise<{ sheet: string; lines: TableLine[] }[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  const sheets = [];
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
      if (lines.length > 0) sheets.push({ sheet, lines });
    }
  }
  return sheets;
}

export const xlsx: Format = {
  name: "xlsx",
  recognizes: (name) => /\.xls[xm]$/.test(name),

  async *read(input, options, note) {
    const sheets = await readSheets(input);
    const isAlone = sheets.length === 1;
    const refusals: ColumnError[] = [];
    for (const { sheet, lines } of sheets) {
      try {
        yield* tableRows(isAlone ? input.name : `${input.name}[${sheet}]`, [lines], options, note, isAlone);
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
};
