// One of the processes of `SearchPool`. It opens the model, and then answers each job in turn.
import type { ExportedGraphs } from "../exporting/exported-graphs.ts";
import type { Decoder, Found } from "./search.ts";
import { runJob, type SearchJob } from "./searcher.ts";

export type ModelToOpen = { graphs: ExportedGraphs } | { folder: string; device: string };

export type Request = { open: ModelToOpen } | { job: SearchJob };

export interface Reply {
  found?: Found[][];
  failure?: { name: string; message: string };
}

let decoder: Decoder;

/** Each engine is loaded only for its own models. */
async function open(model: ModelToOpen): Promise<Decoder> {
  if ("graphs" in model) return (await import("./onnx-decoder.ts")).OnnxDecoder.open(model.graphs);
  return (await import("./torch-translator.ts")).loadMembers([model.folder], model.device).members[0]!.decoder;
}

async function answer(request: Request): Promise<Reply> {
  if ("job" in request) return { found: await runJob(decoder, request.job) };
  decoder = await open(request.open);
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
