import { setTimeout as sleep } from "node:timers/promises";
import { findStep } from "../../store/finished-step.ts";
import type { LoggedEvent } from "../../store/run-log.ts";
import { stateReader } from "../../store/run-state.ts";
import { findRun } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { localTime } from "../format.ts";
import type { OutputOptions } from "../output.ts";
import { printable } from "../printable.ts";
import { describeEvent } from "./event-words.ts";

const pollMs = 500;

export async function logsCommand(
  reference: string | undefined,
  options: OutputOptions & { step?: string; follow?: boolean },
): Promise<void> {
  const store = new Store();
  const run = findRun(store, reference);
  const only = options.step === undefined ? undefined : findStep(run, options.step, "step").name;
  const labels = new Map(run.steps.map(({ name, label }) => [name, label]));

  function linesFor(event: LoggedEvent): string[] {
    const step = "step" in event ? event.step : undefined;
    if (only !== undefined && step !== only) return [];
    if (options.json) return [JSON.stringify(event)];
    const stack = event.type === "attempt-failed" ? (event.stack?.split("\n") ?? []) : [];
    const subject = step === undefined ? run.id : (labels.get(step) ?? step);
    return [`${localTime(event.time)}  ${subject}: ${describeEvent(event)}`, ...stack.map((line) => `    ${line}`)];
  }

  const read = stateReader(store, run);
  for (let last = !options.follow; ; await sleep(pollMs)) {
    const { state, added } = read();
    const lines = added.flatMap(linesFor);
    if (lines.length > 0) console.log(lines.map(printable).join("\n"));
    if (last || state.ended) return;
    // A worker may have logged its last words since the log was read.
    last = state.status !== "running";
  }
}
