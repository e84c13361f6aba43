// The worker's process. The command that starts it sends one order, and hears back once it is ready or has failed.
import { once } from "node:events";
import { stopSignal } from "./signals.ts";
import { runWorker, type WorkerOrder } from "./worker.ts";

export type WorkerAnswer = { error?: string };

function answer(message: WorkerAnswer): Promise<unknown> {
  return new Promise((resolve) => (process.connected ? process.send!(message, resolve) : resolve(undefined)));
}

const stop = stopSignal();

try {
  const [order] = (await once(process, "message")) as [WorkerOrder];
  await runWorker(order, stop, () => answer({}));
  process.exit(0);
} catch (error) {
  console.error(error);
  await answer({ error: (error as Error).message });
  process.exit(1);
}
