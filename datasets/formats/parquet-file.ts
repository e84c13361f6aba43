// A user's Parquet file. Kunar's own tables are read by ../parquet.ts.
import { UserError } from "../../plan/errors.ts";
import { onDisk } from "./archives.ts";
import { chooseColumns, isComplete, missingColumns, rowOf } from "./columns.ts";
import type { Format, Input } from "./format.ts";
import { TrackCounter } from "./tracks.ts";

type Cells = Record<number, string | null>;

/** Streams, as text, the columns that `choose` picks. The fields of a "translation" struct count as columns. */
function readCells(input: Input, choose: (headers: string[]) => number[]): AsyncGenerator<Cells[]> {
  return onDisk(input, async function* (path) {
    // Other formats need no native code.
    const { fileList, openDatabase, parquetFiles, quoteName } = await import("../database.ts");
    const { queryRows } = await import("../parquet.ts");
    const { database, close } = await openDatabase("");
    const parameters = { files: fileList(path) };
    try {
      const shapeOf = (table: string) => database.run(`FROM ${table} LIMIT 0`, parameters);
      const stored = await shapeOf(parquetFiles);
      const isNested = String(stored.columnTypes()[stored.columnNames().indexOf("translation")]).startsWith("STRUCT");
      const table = isNested ? `(SELECT translation.*, * EXCLUDE (translation) FROM ${parquetFiles})` : parquetFiles;
      const headers = (await shapeOf(table)).columnNames();
      const selected = [...new Set(choose(headers))].map(
        (column) => `${quoteName(headers[column]!)}::VARCHAR AS "${column}"`,
      );
      yield* queryRows<Cells>(database, `SELECT ${selected.join(", ")} FROM ${table}`, parameters);
    } catch (error) {
      if (error instanceof UserError) throw error;
      const cause = (error as Error).message.split("\n")[0]!.replaceAll(path, input.name);
      throw new UserError(`${input.name} is cut short, damaged or not Parquet (${cause}).`);
    } finally {
      close();
    }
  });
}

export const parquet: Format = {
  name: "parquet",
  recognizes: (name) => name.endsWith(".parquet"),

  async *read(input, options) {
    let choice = chooseColumns(input.name, [], options);
    let row = 0;
    const choose = (headers: string[]) => {
      choice = chooseColumns(input.name, headers, options);
      if (!isComplete(choice, options)) throw missingColumns(input.name, headers, options);
      return [choice.source!, choice.target ?? [], choice.provenance.map(([, column]) => column)].flat();
    };
    for await (const batch of readCells(input, choose)) {
      yield batch.map((cells) => rowOf((column) => cells[column] ?? "", choice, `${input.name}:${++row}`));
    }
  },

  async tracks(input) {
    const counter = new TrackCounter();
    let names: string[] = [];
    const all = (headers: string[]) => {
      names = headers;
      return [...headers.keys()];
    };
    for await (const batch of readCells(input, all)) {
      for (const cells of batch) for (const [column, name] of names.entries()) counter.add(name, cells[column] ?? "");
    }
    return counter.tracks;
  },
};
