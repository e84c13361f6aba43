import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tryLease } from "../../store/leases.ts";
import { thisProcess } from "../../store/processes.ts";
import { appendToLog, logPath, logReader, readLog } from "../../store/run-log.ts";
import { currentState, workerLease } from "../../store/run-state.ts";
import { findOrCreateRun } from "../../store/runs.ts";
import { newStore, planOf, planStep } from "../support/stores.ts";

async function newRun() {
  const store = newStore();
  const run = await findOrCreateRun(store, planOf(planStep("a", "read"), planStep("b", "train")));
  const statuses = () => {
    const { status, steps } = currentState(store, run);
    return [status, ...steps.map((step) => step.status)];
  };
  return { store, id: run.id, statuses, log: (...events) => appendToLog(store, run.id, ...events) };
}

test("a log cut at any byte keeps its whole lines, and takes new ones", async () => {
  const { store, id, log } = await newRun();
  const path = logPath(store, id);
  const messages = fc.array(fc.string({ unit: "grapheme" }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(messages, fc.nat(), (written, cut) => {
      writeFileSync(path, "");
      for (const message of written) log({ type: "step-failed", step: "a", message });
      const bytes = readFileSync(path);
      const length = cut % bytes.length;
      truncateSync(path, length);
      const read = logReader(store, id);
      const early = read();
      log({ type: "step-failed", step: "a", message: "after" });

      const whole = bytes.subarray(0, length + 1).filter((byte) => byte === 0x0a).length;
      expect(readLog(store, id).map(({ message }) => message)).toEqual([...written.slice(0, whole), "after"]);
      expect([...early, ...read()]).toEqual(readLog(store, id));
    }),
  );
});

test("a run is running only while its worker holds the lease", async () => {
  const { store, log, statuses } = await newRun();
  const lease = tryLease(store, workerLease);
  log({ type: "run-started", worker: thisProcess() }, { type: "attempt-started", step: "a", worker: thisProcess() });
  expect(statuses()).toEqual(["running", "running", "pending"]);
  lease.release();
  expect(statuses()).toEqual(["interrupted", "interrupted", "pending"]);
});

test("a failure skips what depends on it, until the run starts again", async () => {
  const { log, statuses } = await newRun();
  log({ type: "run-started" }, { type: "step-failed", step: "a" }, { type: "run-ended", status: "failed" });
  expect(statuses()).toEqual(["failed", "failed", "skipped"]);
  log({ type: "run-started" }, { type: "step-finished", step: "a" });
  expect(statuses()).toEqual(["interrupted", "completed", "pending"]);
});
