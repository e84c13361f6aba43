import type { Store } from "../store/store.ts";
import { assumingDevice } from "../toolchain/device.ts";
import { type Cluster, withCredentials } from "../workers/client.ts";
import type { Settings } from "../workers/config.ts";
import { readyWorker } from "../workers/worker-record.ts";

/** For reaching a server. Any card that they name does not matter for that. */
export const settingsForServer = async () => assumingDevice("cpu", (await import("./user-modules.ts")).loadSettings);

/** The cluster that the settings name, or else the local server, if it is running. */
export function knownServer(store: Store, settings?: Settings): Cluster | undefined {
  const server = settings?.address ? { address: settings.address, namespace: settings.namespace } : readyWorker(store);
  return server && withCredentials(server, settings);
}
