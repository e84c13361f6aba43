import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { findSavedModel } from "../activities/saved-model.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { searchSchema } from "../plan/steps/translate.ts";
import { Store } from "../store/store.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { endOf, tieToThisProcess } from "../workers/lifeline.ts";
import { report } from "./output.ts";
import type { TranslateOrder } from "./translate-main.ts";
import { loadSettings } from "./user-modules.ts";

/** libtorch needs its environment from a process's start, so the work is done in a child. */
export async function translateCommand(reference: string, options: { beam?: string }): Promise<void> {
  const beam = options.beam === undefined ? undefined : Number(options.beam) || options.beam;
  const search = parseOptions("translate", searchSchema, { beam });
  const { folder } = findSavedModel(new Store(), reference);
  const { device, cores: threads, pytorch } = await loadSettings();
  const environment = await torchEnvironment({ device, threads, pytorch, report });

  const order: TranslateOrder = { folder, device, search };
  const script = fileURLToPath(new URL("translate-main.js", import.meta.url));
  const child = spawn(process.execPath, [script, JSON.stringify(order)], {
    env: { ...process.env, ...environment },
    stdio: "inherit",
  });
  tieToThisProcess(child);
  const how = await endOf(child);
  if (child.exitCode === null) throw new UserError(`translate ${reference}: its process ended with ${how}.`);
  process.exitCode = child.exitCode;
}
