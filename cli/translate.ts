import { threadsSchema } from "../model/translating/exported-translator.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { translateSchema } from "../plan/steps/translate.ts";
import { openTranslator } from "./open-translator.ts";
import type { FileOptions } from "./translate-files.ts";
import { translateInput } from "./translate-input.ts";

type Choices = FileOptions["choices"];

interface Flags extends Choices, Partial<Record<"topK" | "temperature" | "seed" | "threads" | "nBest", unknown>> {
  sample?: boolean;
  json?: boolean;
  csv?: boolean;
  output?: string;
}

export async function translateCommand(reference: string, files: string[], flags: Flags): Promise<void> {
  const { sample, topK, temperature, seed, threads: wanted, json, csv, output, ...others } = flags;
  const { format, sourceTier, targetTier, sourceColumn, targetColumn, ...rest } = others;
  const choices = { format, sourceTier, targetTier, sourceColumn, targetColumn };
  if (files.length === 0 && [csv, output, ...Object.values(choices)].some((value) => value !== undefined)) {
    throw new UserError(
      "translate: --output, --csv, --format and the choice of tiers or columns need files to translate.",
    );
  }
  if (files.length > 0 && rest.nBest !== undefined) {
    throw new UserError("translate: a file gets one draft for each text. --n-best is for standard input.");
  }
  if (!sample && (topK ?? temperature ?? seed) !== undefined) {
    throw new UserError("translate: --top-k, --temperature and --seed need --sample.");
  }
  const search = parseOptions("translate", translateSchema, {
    ...rest,
    sampling: sample && { topK, temperature, seed },
  });
  const { threads } = parseOptions("translate", threadsSchema, { threads: wanted });
  if (files.length === 0) return translateInput(await openTranslator(reference, threads), { search, json });
  // The filter starts sooner without the readers of files.
  const { translateFiles } = await import("./translate-files.ts");
  await translateFiles(reference, files, { threads, search, choices, output, json, csv });
}
