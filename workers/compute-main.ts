// A compute process: does the jobs that its worker sends, one at a time.
import { failureOf } from "../activities/failures.ts";
import type { Failure, Job, JobOutcome } from "../activities/job.ts";
import { performJob } from "../activities/perform.ts";
import { importStep } from "../activities/registry.ts";

// The wrapper knows whether the run itself asked for this. If not, it counts as a crash, so that the retries end.
const terminated: Failure = { cause: "crash", message: "its process got SIGTERM, which can mean that memory ran low." };

const stopping = new AbortController();
process.on("SIGTERM", () => stopping.abort());
process.on("disconnect", () => process.exit());

process.on("message", async (job: Job) => {
  const outcome = await performJob(job, importStep, stopping.signal).then(
    (reply): JobOutcome => ({ reply }),
    (error): JobOutcome => ({ failure: stopping.signal.aborted ? terminated : failureOf(error) }),
  );
  process.send!(outcome);
});
