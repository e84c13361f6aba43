import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../plan/errors.ts";
import { countSchema, parseOptions } from "../../plan/options.ts";
import { isExported, readExportedModel } from "../exporting/exported-model.ts";
import { SearchPool } from "./search-pool.ts";
import { type Translator, translatorOf } from "./translator.ts";

export const threadsSchema = z.strictObject({
  threads: countSchema.max(1024).optional().describe("The most cores to use; by default all"),
});

/** Opens the folder that `kunar export` wrote. It needs no Temporal, libtorch or compiler. */
export async function loadTranslator(folder: string, options?: z.input<typeof threadsSchema>): Promise<Translator> {
  const { threads = availableParallelism() } = parseOptions("loadTranslator", threadsSchema, options);
  if (typeof folder !== "string" || !isExported(folder)) {
    throw new UserError(`${folder} is not an exported model's folder. Make one with: kunar export MODEL DIR`);
  }
  const { description, graphs } = readExportedModel(resolve(folder));
  const searcher = await SearchPool.start({ model: { graphs }, lanes: threads, batch: { tokens: 2048, rows: 320 } });
  return translatorOf(description, searcher, () => searcher.free());
}
