import { mapRows, originalOf, rowColumns, shareFile } from "./corpus.ts";
import { copyToParquet, fileList, parquetFiles, withDatabase } from "./database.ts";
import { createTable, wholeValue } from "./parquet.ts";

type Rewrites = Partial<Record<"source" | "target", (text: string) => string>>;

/** Writes a part with new working text. Only the text that changes travels back from JavaScript. */
export async function rewritePart(part: string, rewrites: Rewrites, path: string): Promise<void> {
  const sides = (["source", "target"] as const).filter((side) => rewrites[side]);
  const changeTo = (text: string, rewrite?: (text: string) => string) => {
    const rewritten = rewrite?.(text);
    return rewritten === text ? undefined : rewritten;
  };
  const changes = await mapRows(part, sides, ({ source, target }) => ({
    source: changeTo(source, rewrites.source),
    target: changeTo(target, rewrites.target),
  }));
  const changed = sides.filter((side) => changes.some((row) => row[side] !== undefined));
  if (changed.length === 0) return shareFile(part, path);

  const replaced = changed.map((side) => {
    const text = `coalesce(new_${side}, ${side})`;
    const original = originalOf[side];
    return `${text} AS ${side}, nullif(${wholeValue(original, rowColumns[original])}, ${text}) AS ${original}`;
  });
  const query = `
    SELECT part.* REPLACE (${replaced.join(", ")})
    FROM ${parquetFiles} part POSITIONAL JOIN changes AS changes(${changed.map((side) => `new_${side}`).join(", ")})`;
  await withDatabase("", async (database) => {
    await createTable(database, "changes", Object.fromEntries(changed.map((side) => [side, "text"])), changes);
    await copyToParquet(database, query, path, { files: fileList(part) });
  });
}

/** Writes a part in which rows that came in no named corpus have this name for it. */
export function nameCorpus(part: string, name: string, path: string): Promise<void> {
  const query = `SELECT * REPLACE (coalesce(corpus, $name) AS corpus) FROM ${parquetFiles}`;
  return withDatabase("", (database) => copyToParquet(database, query, path, { files: fileList(part), name }));
}

/** Writes a part with its two sides swapped. */
export function reversePart(part: string, path: string): Promise<void> {
  const swaps =
    "target AS source, source AS target, originalTarget AS originalSource, originalSource AS originalTarget";
  const query = `SELECT * REPLACE (${swaps}) FROM ${parquetFiles}`;
  return withDatabase("", (database) => copyToParquet(database, query, path, { files: fileList(part) }));
}
