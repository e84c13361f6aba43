import { threadsSchema } from "../model/exported-translator.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { translateSchema } from "../plan/steps/translate.ts";
import { openTranslator } from "./open-translator.ts";
import { translateInput } from "./translate-input.ts";

interface Flags extends Partial<Record<"topK" | "temperature" | "seed" | "threads", unknown>> {
  sample?: boolean;
  json?: boolean;
}

export async function translateCommand(reference: string, flags: Flags): Promise<void> {
  const { sample, topK, temperature, seed, threads: wanted, json, ...rest } = flags;
  if (!sample && (topK ?? temperature ?? seed) !== undefined) {
    throw new UserError("translate: --top-k, --temperature and --seed need --sample.");
  }
  const search = parseOptions("translate", translateSchema, {
    ...rest,
    sampling: sample && { topK, temperature, seed },
  });
  const { threads } = parseOptions("translate", threadsSchema, { threads: wanted });
  await translateInput(await openTranslator(reference, threads), { search, json });
}
