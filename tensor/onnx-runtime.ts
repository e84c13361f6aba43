// onnxruntime-node is optional and native, so it is loaded only when a graph is about to run.
import type { InferenceSession } from "onnxruntime-node";
import { UserError } from "../plan/errors.ts";

export type Runtime = typeof import("onnxruntime-node");

export async function loadRuntime(): Promise<Runtime> {
  try {
    return await import("onnxruntime-node");
  } catch (cause) {
    throw new UserError(
      `An exported model needs onnxruntime-node, which did not load: ${(cause as Error).message.split("\n")[0]}. ` +
        "Add it beside Kunar with: ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node",
      { cause },
    );
  }
}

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
      // Without it, int8 products overflow on x64 processors that lack VNNI.
      extra: { session: { x64quantprecision: "1" } },
    });
  } catch (cause) {
    throw new UserError(`${path} is damaged or missing. Export the model again. (${(cause as Error).message})`, {
      cause,
    });
  }
}
