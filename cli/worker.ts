import { UserError } from "../plan/errors.ts";
import { Store } from "../store/store.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { clusterNameOf } from "../workers/client.ts";
import { stopSignal } from "../workers/signals.ts";
import { runWorker } from "../workers/worker.ts";
import { report, reportFailure } from "./output.ts";
import { loadSettings } from "./user-modules.ts";

interface WorkerOptions {
  config?: string;
  address?: string;
  queue?: string[];
  device?: string[];
  cores?: number;
}

export async function workerCommand({ config, address, queue, device, cores }: WorkerOptions): Promise<void> {
  const devices =
    device && (device.length > 1 ? { device: "auto", devices: device } : { device: device[0], devices: undefined });
  const given = { ...(address && { address }), ...(queue && { queues: queue }), ...(cores !== undefined && { cores }) };
  const settings = await loadSettings(config, { ...given, ...devices });
  if (settings.address === undefined) {
    throw new UserError('A worker joins a Temporal cluster. Give --address, or set "address" in temporal.config.ts.');
  }
  if (settings.queues.length === 0) throw new UserError('"queues" is empty. Give --queue data or --queue models.');
  const store = new Store().create();
  if (settings.queues.includes("models")) await torchEnvironment({ ...settings, threads: settings.cores, report });

  const { taskQueue } = clusterNameOf(store, settings)!;
  await runWorker({ home: store.home, settings }, stopSignal(), () => {
    report(`Working for ${store.home}, through ${taskQueue} at ${settings.address}.`);
    report(`Queues: ${settings.queues.join(", ")}. Devices: ${settings.devices.join(", ")}. Cores: ${settings.cores}.`);
  }).catch(reportFailure);
  // Temporal's native threads would keep the process alive.
  process.exit();
}
