// Loads the TypeScript that a user wrote: experiments and the configuration.
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { isUserError, UserError } from "../plan/errors.ts";
import type { Experiment } from "../plan/experiment.ts";
import { parseOptions } from "../plan/options.ts";
import type { Plan } from "../plan/plan.ts";
import { cacheFolder } from "../toolchain/cache.ts";
import { chooseDevice } from "../toolchain/device.ts";
import { configSchema, conflictIn, type Settings } from "../workers/config.ts";

const configFile = "temporal.config.ts";

/** jiti's own choice is the temporary folder, where every user of the machine could read its copies or plant some. */
function privateCache(): string | false {
  const folder = join(cacheFolder(), "modules");
  try {
    mkdirSync(cacheFolder(), { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    // A cluster's compute nodes may have the cache read-only.
    return false;
  }
}

const jiti = createJiti(import.meta.url, {
  // The alias lets an experiment lie anywhere, and makes sure that it is planned by the Kunar that will run it.
  alias: { kunar: fileURLToPath(new URL("../index.js", import.meta.url)) },
  fsCache: privateCache(),
});

export const importTypeScript = <Module>(path: string) => jiti.import<Module>(path);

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

/** `flags` are settings from the command line, which win over the file's. */
export async function loadSettings(named?: string, flags: object = {}): Promise<Settings> {
  const file = named ?? configFile;
  if (named && !existsSync(named)) throw new UserError(`There is no configuration file ${named}.`);
  const given = existsSync(file) ? await blamingFile(file, () => jiti.import(resolve(file), { default: true })) : {};
  const config = parseOptions("the command line", configSchema, {
    ...parseOptions(file, configSchema, given),
    ...flags,
  });
  const apiKey = config.apiKey?.trim() || undefined;
  const mistake = conflictIn({ ...config, apiKey });
  if (mistake) throw new UserError(`${file}: ${mistake}`);

  const opusApi = process.env.KUNAR_OPUS_API || config.opusApi;
  const devices = [...new Set(config.devices ?? [config.device])].map(chooseDevice);
  const beside = (path?: string) => path && resolve(dirname(file), path);
  const { tls } = config;
  return {
    ...config,
    apiKey,
    tls: tls && { ...tls, ca: beside(tls.ca), cert: beside(tls.cert), key: beside(tls.key) },
    opusApi: parseOptions("KUNAR_OPUS_API", configSchema, { opusApi }).opusApi,
    queues: [...new Set(config.queues)],
    device: devices[0]!,
    devices,
    cores: config.cores ?? availableParallelism(),
    database: beside(config.database),
    temporal: config.temporal?.includes("/") ? beside(config.temporal) : config.temporal,
    pytorch: beside(config.pytorch),
  };
}
