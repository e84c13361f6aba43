import { readAllRows, rowColumnNames, writePart } from "../../datasets/corpus.ts";
import { partByPart } from "./part-by-part.ts";
import { translationsOfPart } from "./part-translations.ts";

/** Monolingual text is stored as a source. Here it becomes the target of its translation. */
export const synthesizeStep = partByPart<"synthesize">(async ({ input }, part, path) => {
  const sources = await translationsOfPart(part, input("translations"));
  const rows = (await readAllRows([part], rowColumnNames)).map((row, index) => ({
    ...row,
    source: sources[index]!,
    originalSource: sources[index]!,
    target: row.source,
    originalTarget: row.originalSource,
  }));
  await writePart(path, rows);
});
