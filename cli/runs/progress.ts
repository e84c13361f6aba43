// A run's progress on standard error: a table that redraws on a terminal, and plain lines anywhere else.
import type { LoggedEvent } from "../../store/run-log.ts";
import type { RunState, StepState } from "../../store/run-state.ts";
import { report } from "../output.ts";
import { printable, printableLines } from "../printable.ts";
import { describeProgress, stateWord, stepDetail, stepTable } from "./step-table.ts";

interface ProgressDisplay {
  update(state: RunState, newEvents: LoggedEvent[]): void;
  /** A line that stays. */
  note(line: string): void;
  close(): void;
}

const plainIntervalMs = 10_000;
/** These are for `history`. */
const untold = ["checkpoint", "reached"];

export function openDisplay(): Promise<ProgressDisplay> | ProgressDisplay {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? liveDisplay() : plainDisplay();
}

const isUnderWay = ({ status }: StepState) => status === "running" || status === "retrying";

function plainDisplay(): ProgressDisplay {
  let progressDue = performance.now() + plainIntervalMs;

  function lineFor(event: LoggedEvent, step: StepState): string | undefined {
    if (event.type === "attempt-started" && event.time === step.started) return "started";
    if (event.type === "step-finished") return `${stateWord(step)}, ${stepDetail(step)}`;
    if (event.type === "step-event" && !untold.includes(event.event)) return event.message;
    const isRetried = event.type === "attempt-failed" && event.cause !== "input" && event.cause !== "stopped";
    return isRetried ? `an attempt failed: ${event.message}` : undefined;
  }

  return {
    update(state, newEvents) {
      for (const event of newEvents) {
        const step = "step" in event ? state.steps.find(({ name }) => name === event.step) : undefined;
        const line = step && lineFor(event, step);
        if (line) report(`${step.label}: ${line}`);
      }
      if (performance.now() < progressDue) return;
      progressDue = performance.now() + plainIntervalMs;
      for (const { label, progress } of state.steps) if (progress) report(`${label}: ${describeProgress(progress)}`);
    },
    note: report,
    close() {},
  };
}

/** The steps that fit on the screen: first those under way or failed, then their neighbours. */
export function stepsInView(steps: StepState[], rows: number): StepState[] {
  const focus = Math.max(
    0,
    steps.findIndex(isUnderWay),
    steps.findIndex(({ status }) => status === "pending"),
  );
  const distance = (step: StepState, index: number) =>
    isUnderWay(step) || step.status === "failed" ? -1 : Math.abs(index - focus);
  const nearest = steps.map((step, index) => ({ step, distance: distance(step, index) }));
  const shown = new Set(
    nearest
      .sort((a, b) => a.distance - b.distance)
      .slice(0, rows)
      .map(({ step }) => step),
  );
  return steps.filter((step) => shown.has(step));
}

async function liveDisplay(): Promise<ProgressDisplay> {
  const frame = (await import("log-update")).createLogUpdate(process.stderr);
  const lastWords = new Map<string, string>();
  let latest: StepState[] = [];

  return {
    update(state, newEvents) {
      latest = state.steps;
      for (const event of newEvents) {
        if (event.type === "step-event" && !untold.includes(event.event)) lastWords.set(event.step, event.message);
      }
      const shown = stepsInView(latest, Math.max(3, (process.stderr.rows || 24) - 6));
      const lines = stepTable(shown).flatMap((line, index) => {
        const words = isUnderWay(shown[index]!) && lastWords.get(shown[index]!.name);
        return words ? [line, `  ${words}`] : [line];
      });
      const finished = latest.filter(({ status }) => status === "completed").length;
      const width = (process.stderr.columns || 80) - 1;
      frame(
        [...lines, `${finished} of ${latest.length} steps done`]
          .map((line) => printable(line).slice(0, width))
          .join("\n"),
      );
    },
    note: (line) => frame.persist(printableLines(line)),
    close() {
      frame.clear();
      frame.done();
      report(`${stepTable(latest).join("\n")}\n`);
    },
  };
}
