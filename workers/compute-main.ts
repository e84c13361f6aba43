// A compute process: does the jobs that its worker sends, one at a time.
import { failureOf } from "../activities/failures.ts";
import type { Job, JobOutcome } from "../activities/job.ts";
import { performJob } from "../activities/perform.ts";
import { importStep } from "../activities/registry.ts";

const stopping = new AbortController();
process.on("SIGTERM", () => stopping.abort());
process.on("disconnect", () => process.exit());

process.on("message", async (job: Job) => {
  const outcome = await performJob(job, importStep, stopping.signal).then(
    (reply): JobOutcome => ({ reply }),
    (error): JobOutcome => ({
      failure: stopping.signal.aborted ? { cause: "stopped", message: "asked to stop" } : failureOf(error),
    }),
  );
  process.send!(outcome);
});
