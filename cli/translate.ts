import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { isExported } from "../model/exported-model.ts";
import { loadTranslator, threadsSchema } from "../model/exported-translator.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { translateSchema } from "../plan/steps/translate.ts";
import { report } from "./output.ts";
import { type LineOptions, translateInput } from "./translate-input.ts";
import type { TranslateOrder } from "./translate-main.ts";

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
  const folder = isExported(reference) ? reference : await findFolder(reference);
  if (isExported(folder)) await translateInput(await loadTranslator(folder, { threads }), { search, json });
  else await translateOnLibtorch(folder, threads, { search, json });
}

async function findFolder(reference: string): Promise<string> {
  const [{ findModel }, { Store }] = await Promise.all([
    import("../activities/saved-model.ts"),
    import("../store/store.ts"),
  ]);
  return findModel(new Store(), reference).folder;
}

/** libtorch needs its environment from a process's start, so the work is done in a child. */
async function translateOnLibtorch(folder: string, threads: number | undefined, options: LineOptions): Promise<void> {
  const { loadSettings } = await import("./user-modules.ts");
  const { torchEnvironment } = await import("../toolchain/libtorch.ts");
  const { endOf, tieToThisProcess } = await import("../workers/lifeline.ts");
  const { device, cores, pytorch } = await loadSettings();
  const environment = await torchEnvironment({ device, threads: threads ?? cores, pytorch, report });

  const order: TranslateOrder = { folder, device, ...options };
  const script = fileURLToPath(new URL("translate-main.js", import.meta.url));
  const child = spawn(process.execPath, [script, JSON.stringify(order)], {
    env: { ...process.env, ...environment },
    stdio: "inherit",
  });
  tieToThisProcess(child);
  const how = await endOf(child);
  if (child.exitCode === null) throw new UserError(`translate: its process ended with ${how}.`);
  process.exitCode = child.exitCode;
}
