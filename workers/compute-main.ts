// A compute process: does the jobs that its worker sends, one at a time.
import { failureOf } from "../activities/failures.ts";
import type { Failure, Job, JobOutcome } from "../activities/job.ts";
import { performJob } from "../activities/perform.ts";
import { importStep } from "../activities/registry.ts";
import { stopSignals } from "./signals.ts";

// The wrapper knows whether the run itself asked for this. If not, it counts as a crash, so that the retries end.
const terminated: Failure = { cause: "crash", message: "its process got SIGTERM, which can mean that memory ran low." };

const stopping = new AbortController();
let isBusy = false;
for (const signal of stopSignals) process.on(signal, () => (isBusy ? stopping.abort() : process.exit()));
process.on("disconnect", () => process.exit());

process.on("message", async (job: Job) => {
  isBusy = true;
  const outcome = await performJob(job, importStep, stopping.signal).then(
    (reply): JobOutcome => ({ reply }),
    (error): JobOutcome => ({ failure: stopping.signal.aborted ? terminated : failureOf(error) }),
  );
  isBusy = false;
  // Told to stop, it is of no use for another job.
  process.send!(outcome, () => stopping.signal.aborted && process.exit());
});
