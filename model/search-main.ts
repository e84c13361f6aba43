// One of the processes of `SearchPool`. It opens the model, and then answers each job in turn.
import type { ExportedGraphs } from "./exported-graphs.ts";
import { OnnxDecoder } from "./onnx-decoder.ts";
import type { Found } from "./search.ts";
import { runJob, type SearchJob } from "./searcher.ts";

export type Request = { open: ExportedGraphs } | { job: SearchJob };

export interface Reply {
  found?: Found[][];
  failure?: { name: string; message: string };
}

let decoder: OnnxDecoder;

async function answer(request: Request): Promise<Reply> {
  if ("job" in request) return { found: await runJob(decoder, request.job) };
  decoder = await OnnxDecoder.open(request.open);
  return {};
}

process.on("message", async (request: Request) => {
  const reply = await answer(request).catch(({ name, message }: Error): Reply => ({ failure: { name, message } }));
  // It can fail only if nobody is left to hear it.
  process.send!(reply, () => {});
});
// The parent alone decides what Ctrl-C means, and this process ends with it.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());
