import { type Row, readRows, shareFile } from "./corpus.ts";
import { copyToParquet, fileList, parquetFiles, withDatabase } from "./database.ts";
import { createTable } from "./parquet.ts";

type Rewrites = Partial<Record<"source" | "target", (text: string) => string>>;

/** Writes a part with new working text. Only the text that changes travels back from JavaScript. */
export async function rewritePart(part: string, rewrites: Rewrites, path: string): Promise<void> {
  const sides = (["source", "target"] as const).filter((side) => rewrites[side]);
  let changed = false;
  const changesTo = (row: Pick<Row, "source" | "target">) => {
    const changes: Partial<Row> = {};
    for (const side of sides) {
      const text = rewrites[side]!(row[side]);
      if (text === row[side]) continue;
      changes[side] = text;
      changed = true;
    }
    return changes;
  };
  async function* changes() {
    for await (const batch of readRows(part, sides)) yield batch.map(changesTo);
  }
  await withDatabase(`${path}.spill`, async (database) => {
    await createTable(database, "changes", { source: "text", target: "text" }, changes());
    if (!changed) return shareFile(part, path);
    const query = `
      SELECT part.* REPLACE (coalesce(changes.source, part.source) AS source, coalesce(changes.target, part.target) AS target)
      FROM ${parquetFiles} part POSITIONAL JOIN changes`;
    await copyToParquet(database, query, path, { files: fileList(part) });
  });
}
