import { setImmediate } from "node:timers/promises";

/** What a long pass over a corpus needs from the step that runs it. */
export interface Job {
  scratch: string;
  signal: AbortSignal;
  progress(progress: { done: number; total?: number; unit: "rows" }): void;
}

/** Passes batches on, reporting progress and stopping when the job is cancelled. */
export async function* tracked<Row>(job: Job, batches: AsyncIterable<Row[]>, total?: number): AsyncGenerator<Row[]> {
  let done = 0;
  for await (const batch of batches) {
    job.signal.throwIfAborted();
    yield batch;
    done += batch.length;
    job.progress({ done, total, unit: "rows" });
  }
}

/** A cancellation arrives only through the event loop, so long work must yield to it. */
export async function noticeCancelling({ signal }: Pick<Job, "signal">): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
