// Loads the TypeScript that a user wrote: experiments and the configuration.
import { existsSync, realpathSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { isUserError, UserError } from "../plan/errors.ts";
import type { Experiment } from "../plan/experiment.ts";
import { parseOptions } from "../plan/options.ts";
import type { Plan } from "../plan/plan.ts";
import { chooseDevice } from "../toolchain/device.ts";
import { configSchema, type Settings } from "../workers/config.ts";

const configFile = "temporal.config.ts";

// The alias lets an experiment lie anywhere, and makes sure that it is planned by the Kunar that will run it.
const jiti = createJiti(import.meta.url, { alias: { kunar: fileURLToPath(new URL("../index.js", import.meta.url)) } });

/** Turns whatever the user's code throws into one line that says where. */
async function blamingFile<Result>(file: string, use: () => Promise<Result>): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    if (isUserError(error) || process.env.KUNAR_DEBUG) throw error;
    const { message, stack = "" } = error instanceof Error ? error : new Error(String(error));
    const line = /^:\d+/.exec(stack.split(realpathSync(file))[1] ?? "")?.[0] ?? "";
    const [what, ...rest] = message.split("\n").map((part) => part.trim());
    // A syntax error may lie in a file that this one imports.
    const elsewhere = what!.startsWith("ParseError") && !line ? ` (${rest.join(" ")})` : "";
    throw new UserError(`${file}${line}: ${what!.replace(/^ParseError:/, "syntax error:")}${elsewhere}`);
  }
}

export async function loadPlan(file: string, assignments: string[] = []): Promise<Plan> {
  if (!existsSync(file) || !statSync(file).isFile()) throw new UserError(`There is no experiment file ${file}.`);
  const settings = Object.fromEntries(assignments.map(parseAssignment));
  return blamingFile(file, async () => {
    const experiment = await jiti.import<Experiment | undefined>(resolve(file), { default: true });
    if (experiment?.type === "experiment") return experiment.plan(settings);
    throw new UserError(`${file} exports no experiment. It needs: export default experiment("name", () => { ... });`);
  });
}

function parseAssignment(assignment: string): [name: string, value: string] {
  const sign = assignment.indexOf("=");
  if (sign < 1) throw new UserError(`--set ${assignment}: write it as name=value.`);
  return [assignment.slice(0, sign), assignment.slice(sign + 1)];
}

export async function loadSettings(): Promise<Settings> {
  const given = existsSync(configFile)
    ? await blamingFile(configFile, () => jiti.import(resolve(configFile), { default: true }))
    : {};
  const config = parseOptions(configFile, configSchema, given);
  const opusApi = process.env.KUNAR_OPUS_API || config.opusApi;
  return {
    ...config,
    opusApi: parseOptions("KUNAR_OPUS_API", configSchema, { opusApi }).opusApi,
    device: chooseDevice(config.device),
    cores: config.cores ?? availableParallelism(),
    temporal: config.temporal?.includes("/") ? resolve(config.temporal) : config.temporal,
    pytorch: config.pytorch && resolve(config.pytorch),
  };
}
