// One of the threads of `SearchThreads`. It says when it is ready, and then answers each job in turn.
import { parentPort, workerData } from "node:worker_threads";
import { OnnxDecoder } from "./onnx-decoder.ts";
import { runJob, type SearchJob } from "./searcher.ts";

const port = parentPort!;
const decoder = await OnnxDecoder.open(workerData);
port.on("message", async (job: SearchJob | "end") => {
  if (job !== "end") return port.postMessage(await runJob(decoder, job));
  await decoder.free();
  port.close();
});
port.postMessage("ready");
