// Tries each part that a run needs, and installs none.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { countOf } from "../../datasets/counts.ts";
import { unreadableRuns } from "../../store/integrity.ts";
import { currentState } from "../../store/run-state.ts";
import { listRuns } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { cacheFolder, NotInstalled, withoutInstalling } from "../../toolchain/cache.ts";
import { assumingDevice, fastestPrecision } from "../../toolchain/device.ts";
import { torchEnvironment } from "../../toolchain/libtorch.ts";
import { runProgram } from "../../toolchain/programs.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { withClient } from "../../workers/client.ts";
import type { Settings } from "../../workers/config.ts";
import { knownServer } from "../known-server.ts";
import { loadSettings } from "../user-modules.ts";
import type { Check } from "./doctor.ts";

type Finding = string | Omit<Check, "name">;

/** Most of Kunar's errors name their own remedy. */
async function check(name: string, test: () => Promise<Finding>, remedy?: string): Promise<Check> {
  try {
    const found = await withoutInstalling(test);
    return typeof found === "string" ? { name, status: "ok", text: found } : { name, ...found };
  } catch (error) {
    const text = (error as Error).message.replaceAll("\n", " ");
    if (!(error instanceof NotInstalled)) return { name, status: "problem", text, remedy };
    return { name, status: "note", text, remedy: "The first run installs it, and so does: kunar prepare FILE" };
  }
}

export async function checkMachine(store: Store): Promise<Check[]> {
  let loaded: Settings | undefined;
  const config = await check("settings", async () => {
    loaded = await assumingDevice("cpu", loadSettings);
    return `Node ${process.versions.node}; tools are kept in ${cacheFolder()}`;
  });
  if (!loaded) return [config];
  // Without the card that it names, the rest is still worth checking.
  let settings = loaded;
  const device = await check("device", async () => {
    settings = await loadSettings();
    return `${settings.devices.join(", ")} in ${fastestPrecision(settings.device)}, and ${countOf(settings.cores, "core")}`;
  });
  return [
    config,
    device,
    ...(settings.queues.includes("models") ? [await check("libtorch", () => tryLibtorch(settings))] : []),
    await check("DuckDB", tryDuckDb, "Install Kunar again on this machine, with its optional dependencies."),
    ...(settings.address === undefined ? [await check("Temporal", () => tryTemporal(settings))] : []),
    await check("server", () => tryServer(store, settings)),
    ...(unreadableRuns(store).length > 0 ? [] : stalledRuns(store)),
  ];
}

async function tryLibtorch(settings: Settings): Promise<string> {
  const { device, devices, pytorch } = settings;
  const environment = await torchEnvironment({ device, threads: 1, pytorch });
  const script = fileURLToPath(new URL("libtorch-main.js", import.meta.url));
  const parts = `${dirname(environment.KUNAR_BRIDGE!)}${pytorch ? "" : ` and libtorch-* beside it`}`;
  const failure = `It cannot compute on ${devices.join(", ")}. Check any card's driver, or delete ${parts} for a fresh installation.`;
  await runProgram(process.execPath, [script, ...devices], failure, environment);
  return `computes on ${devices.join(", ")}`;
}

async function tryDuckDb(): Promise<string> {
  const { withDatabase } = await import("../../datasets/database.ts");
  await withDatabase("", (database) => database.run("SELECT 1"));
  return "answers";
}

async function tryTemporal({ temporal }: Settings): Promise<string> {
  const program = await temporalProgram({ temporal });
  const remedy = temporal ? 'Correct the "temporal" setting.' : `Delete ${dirname(dirname(program))} for a fresh one.`;
  await runProgram(program, ["--version"], `${program} does not run. ${remedy}`);
  return program;
}

async function tryServer(store: Store, settings: Settings): Promise<string> {
  const cluster = knownServer(store, settings);
  if (!cluster) return "none is running; a run starts its own";
  const { address, namespace } = cluster;
  await withClient(cluster, ({ workflowService }) =>
    workflowService.describeNamespace({ namespace }).catch((error: Error) => {
      throw new Error(`${address} refuses the namespace "${namespace}": ${error.message} Check temporal.config.ts.`);
    }),
  );
  return `${address} answers, with the namespace "${namespace}"`;
}

function stalledRuns(store: Store): Check[] {
  return listRuns(store).flatMap((run): Check[] => {
    const { waitingFor } = currentState(store, run);
    const text = `${run.id} has no worker for: ${waitingFor.join(", ")}`;
    return waitingFor.length > 0
      ? [{ name: "workers", status: "problem", text, remedy: "Start one with: kunar worker" }]
      : [];
  });
}
