// A run's story in few lines: whatever went well many times over is counted, and not listed.
import { countOf, formatCount } from "../../datasets/counts.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { duration } from "../../report/format.ts";
import type { Attempt, Loss } from "../../store/attempts.ts";
import type { LoggedEvent } from "../../store/run-log.ts";
import { describeEvent, describePlace, describeWorker } from "./event-words.ts";

export interface Entry {
  time: string;
  /** Absent for what concerns the whole run. */
  step?: string;
  source: "log" | "temporal";
  text: string;
}

const toldByAttempts = ["validation", "checkpoint", "reached"];
const mostOfAKind = 5;

const entry = (time: string, step: string | undefined, text: string): Entry => ({ time, step, source: "log", text });

export function describeLoss({ updates, seconds, exact }: Loss): string {
  const amounts = [...(updates ? [countOf(updates, "update")] : []), duration(seconds)].join(" and ");
  if (updates || seconds >= 0.05) return exact ? amounts : `at least ${amounts}`;
  return exact ? "nothing" : "an unknown amount of work";
}

export function timelineOf(events: LoggedEvent[], attempts: Attempt[]): Entry[] {
  const attemptsAt = groupBy(attempts, ({ step }) => step);
  const entries = [
    ...runEntries(events),
    ...[...attemptsAt.values()].flatMap(attemptEntries),
    ...remarks(events),
    ...endings(events, attemptsAt),
  ];
  return inOrder(entries);
}

/** The end of a run is logged together with its last words, and comes after them. */
export function inOrder(entries: Entry[]): Entry[] {
  const rank = ({ step, text }: Entry) => (step !== undefined ? 1 : text.startsWith("started") ? 0 : 2);
  return entries.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time) || rank(a) - rank(b));
}

function runEntries(events: LoggedEvent[]): Entry[] {
  const cachedAt = groupBy(
    events.filter((event) => event.type === "step-finished" && event.cached),
    ({ time }) => time,
  );
  return events.flatMap((event) => {
    if ("step" in event) return [];
    const cached = event.type === "run-started" && cachedAt.get(event.time)?.length;
    const text = describeEvent(event) + (cached ? `, with ${countOf(cached, "step")} cached` : "");
    return [entry(event.time, undefined, text)];
  });
}

const isQuiet = ({ outcome, validations, resumedFrom }: Attempt) =>
  outcome === "finished" && validations === 0 && resumedFrom === undefined;

function attemptEntries(attempts: Attempt[]): Entry[] {
  const { step, started } = attempts[0]!;
  const ofShards = attempts.filter(({ shard }) => shard !== undefined);
  if (ofShards.length === 0) {
    return attempts.every(isQuiet) ? [] : attempts.flatMap((attempt) => [opening(attempt), ...closing(attempt)]);
  }
  const finished = ofShards.filter(({ outcome }) => outcome === "finished");
  const byWorker = [...groupBy(finished, ({ worker }) => describeWorker(worker))];
  const shares = byWorker.map(([worker, own]) => `${formatCount(own.length)} on ${worker}`).join(", ");
  const cutShort = attempts.filter(({ lost }) => lost).flatMap(closing);
  return [entry(started, step, `started in shards; finished ${shares || "none"}`), ...fewOf(cutShort, "attempt")];
}

const opening = (attempt: Attempt) =>
  entry(attempt.started, attempt.step, `attempt ${attempt.number} started on ${describePlace(attempt)}`);

function closing(attempt: Attempt): Entry[] {
  const { step, shard, number, lastSeen, outcome, message, lost, validations, bestValidation, reached } = attempt;
  const name = `${shard === undefined ? "" : `shard ${shard + 1}, `}attempt ${number}`;
  const best = bestValidation ? `; the best at ${bestValidation}` : "";
  const lines = validations > 0 ? [`${name} made ${countOf(validations, "validation")}${best}`] : [];
  const at = reached ? ` at update ${formatCount(reached)}` : "";
  const on = shard === undefined ? "" : ` on ${describeWorker(attempt.worker)}`;
  const ending = {
    running: `is running${at}`,
    failed: `failed${on}${at}: ${message?.replace(/\.$/, "")}`,
    stopped: `was stopped${on}${at}`,
    vanished: `was last seen${on}${at}, and then its worker was gone`,
  };
  if (outcome !== "finished") lines.push(`${name} ${ending[outcome]}${lost ? `. Lost: ${describeLoss(lost)}` : ""}`);
  return lines.map((line) => entry(lastSeen, step, line));
}

/** Resumes, damaged checkpoints, retries of downloads, and whatever else a step has to say. */
function remarks(events: LoggedEvent[]): Entry[] {
  const told = events.flatMap((event) =>
    event.type === "step-event" && !toldByAttempts.includes(event.event) ? [event] : [],
  );
  return [...groupBy(told, ({ step, event }) => `${event}/${step}`).values()].flatMap((alike) => {
    const entries = alike.map((event) => entry(event.time, event.step, describeEvent(event)));
    return alike[0]!.event === "resumed" && alike[0]!.shard === undefined ? entries : fewOf(entries, "event");
  });
}

function endings(events: LoggedEvent[], attemptsAt: Map<string, Attempt[]>): Entry[] {
  let startedAt = "";
  return events.flatMap((event) => {
    if (event.type === "run-started") startedAt = event.time;
    if (event.type === "step-failed") return [entry(event.time, event.step, describeEvent(event))];
    if (event.type !== "step-finished" || (event.cached && event.time === startedAt)) return [];
    const own = attemptsAt.get(event.step)?.filter(({ started }) => started >= startedAt && started <= event.time);
    if (event.cached || !own?.length) return [entry(event.time, event.step, describeEvent(event))];
    const took = duration((Date.parse(event.time) - Date.parse(own[0]!.started)) / 1000);
    const on = own.length === 1 && isQuiet(own[0]!) ? ` on ${describeWorker(own[0]!.worker)}` : "";
    return [entry(event.time, event.step, `done in ${took}${on}: ${event.summary}`)];
  });
}

export function fewOf(entries: Entry[], noun: string): Entry[] {
  if (entries.length <= mostOfAKind + 1) return entries;
  const text = `by now, ${countOf(entries.length - mostOfAKind, `more such ${noun}`)}`;
  return [...entries.slice(0, mostOfAKind), { ...entries.at(-1)!, text }];
}
