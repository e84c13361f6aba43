// onnxruntime-node is optional and native, so it is loaded only when a graph is about to run.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { InferenceSession } from "onnxruntime-node";
import { UserError } from "../plan/errors.ts";
import { installOnnxRuntime } from "../toolchain/onnxruntime.ts";

export type Runtime = typeof import("onnxruntime-node");

async function fromCacheIfMissing(error: NodeJS.ErrnoException): Promise<Runtime> {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  return createRequire(`${await installOnnxRuntime(console.error)}/`)("onnxruntime-node");
}

export async function loadRuntime(): Promise<Runtime> {
  try {
    return await import("onnxruntime-node").catch(fromCacheIfMissing);
  } catch (cause) {
    throw new UserError(
      `An exported model needs onnxruntime-node, which did not load: ${(cause as Error).message.split("\n")[0]}. ` +
        "Add it beside Kunar with: ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node",
      { cause },
    );
  }
}

/** Without these instructions, an x64 processor needs slower int8 products, since the fast ones overflow. */
const hasVnni = () => process.platform === "linux" && /\bavx(512)?_vnni\b/.test(readFileSync("/proc/cpuinfo", "utf8"));

/** On one thread: sentences divide among cores better than a step's small products do. */
export async function openSession(path: string): Promise<InferenceSession> {
  const { InferenceSession } = await loadRuntime();
  try {
    return await InferenceSession.create(path, {
      intraOpNumThreads: 1,
      // Shapes change at every step, so a plan of memory for each shape would only pile up.
      enableMemPattern: false,
      // Failures arrive as errors, and need not be printed as well.
      logSeverityLevel: 4,
      extra: { session: { x64quantprecision: hasVnni() ? "0" : "1" } },
    });
  } catch (cause) {
    throw new UserError(`${path} is damaged or missing. Export the model again. (${(cause as Error).message})`, {
      cause,
    });
  }
}

let nowhere: MessagePort | undefined;

/**
 * Frees a result's memory now, by sending it to a closed port. Left to the collector, results cause many full
 * collections, and each new one lands in memory that the processor has not cached.
 */
export function discard({ buffer }: Float32Array): void {
  if (!nowhere) {
    nowhere = new MessageChannel().port1;
    nowhere.close();
  }
  nowhere.postMessage(undefined, [buffer as ArrayBuffer]);
}
