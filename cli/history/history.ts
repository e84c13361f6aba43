import { countOf } from "../../datasets/counts.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { type Attempt, attemptsIn, totalLoss } from "../../store/attempts.ts";
import { findStep } from "../../store/finished-step.ts";
import { lastProgress } from "../../store/last-progress.ts";
import { type LoggedEvent, readLog } from "../../store/run-log.ts";
import { stateFrom } from "../../store/run-state.ts";
import { findRun, type Run } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { withClient, workflowIdOf } from "../../workers/client.ts";
import { localTime, table } from "../format.ts";
import { knownServer, settingsForServer } from "../known-server.ts";
import { type OutputOptions, printResult, report } from "../output.ts";
import { headline } from "../runs/run-report.ts";
import { temporalEntries } from "./temporal-events.ts";
import { describeLoss, type Entry, fewOf, inOrder, timelineOf } from "./timeline.ts";

export async function historyCommand(reference: string | undefined, options: OutputOptions & { step?: string }) {
  const store = new Store();
  const run = findRun(store, reference);
  const only = options.step === undefined ? undefined : findStep(run, options.step, "step").name;
  const isShown = ({ step }: { step?: string }) => only === undefined || step === undefined || step === only;

  const events = readLog(store, run.id);
  const state = stateFrom(store, run, events);
  const steps = new Map(state.steps.map((step) => [step.name, step]));
  const attempts = attemptsIn(events, {
    isRunning: (name) => steps.get(name)?.status === "running",
    isTraining: (name) => steps.get(name)?.kind === "train",
    progressOf: (name) => lastProgress(store, run.id, name),
  }).filter(isShown);
  const seen = await askTemporal(store, run, events, attempts);
  const timeline = inOrder([...timelineOf(events, attempts), ...(seen ?? [])].filter(isShown));

  const { status } = state;
  const lost = totalLoss(attempts);
  const verb = lost.attempts === 1 ? "was" : "were";
  printResult(options, { run: run.id, status, lost, temporal: seen !== undefined, timeline, attempts }, () => [
    headline({ ...state, run: run.id }),
    ...(lost.attempts > 0
      ? [`${countOf(lost.attempts, "attempt")} ${verb} cut short. Lost: ${describeLoss(lost)}.`]
      : []),
    ...byDay(timeline, (name) => steps.get(name)?.label ?? name),
  ]);
}

function byDay(timeline: Entry[], labelOf: (step: string) => string): string[] {
  const times = timeline.map(({ time }) => localTime(time).split(" ") as [day: string, clock: string]);
  const lines = table(timeline.map(({ step, text }, index) => [times[index]![1], step ? labelOf(step) : "run", text]));
  return lines.flatMap((line, index) => {
    const [day] = times[index]!;
    if (day === times[index - 1]?.[0]) return [line];
    return ["", `${new Date(timeline[index]!.time).toDateString().slice(0, 3)} ${day}`, line];
  });
}

/** Undefined if there is no server, or it does not answer. None is started for this. */
async function askTemporal(store: Store, run: Run, events: LoggedEvent[], attempts: Attempt[]) {
  try {
    // Only a run on a cluster needs the settings, which take time to load.
    const wasOnCluster = events.some((event) => event.type === "run-started" && event.cluster);
    const cluster = knownServer(store, wasOnCluster ? await settingsForServer() : undefined);
    if (!cluster) return undefined;
    const troubled = new Set(attempts.filter(({ outcome }) => outcome === "vanished").map(({ step }) => step));
    const search = { run, workflowId: workflowIdOf(store, run.id), troubled };
    const entries = inOrder(await withClient(cluster, (client) => temporalEntries(client, search)));
    return [...groupBy(entries, ({ step }) => step ?? "").values()].flatMap((alike) => fewOf(alike, "report"));
  } catch (error) {
    report(`This is from the run's log alone. ${(error as Error).message}`);
    return undefined;
  }
}
