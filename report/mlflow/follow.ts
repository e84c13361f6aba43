// Keeps MLflow up to date while a run goes on, and through outages.
import { setTimeout as sleep } from "node:timers/promises";
import { PassingFailure } from "../../datasets/http.ts";
import { UserError } from "../../plan/errors.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { watchRun } from "../data/watch.ts";
import { type Receipt, sendRun } from "./send.ts";
import type { Server } from "./server.ts";

export const usualPace = {
  lookMs: 500,
  /** The least time between sendings while the run's status stays the same. */
  restMs: 5000,
  /** After a failure. It doubles, up to `longestWaitMs`. */
  firstWaitMs: 1000,
  longestWaitMs: 60_000,
  /** How long an outage is waited out once the run has ended. */
  patienceMs: 24 * 3600_000,
  /** An interrupted run is often taken up by another worker at once. */
  lingerMs: 60_000,
};

/** A refusal can be a chance one, as when a run is deleted in mid-sending. */
const mostRefusals = 3;

export type News = { receipt: Receipt; problem?: undefined } | { problem: string; receipt?: undefined };

interface Following {
  onNews(news: News): void;
  /** Asks for one last try. */
  finish?: AbortSignal;
  pace?: typeof usualPace;
}

/** Returns when the run has ended and is sent. Throws the last failure if it gives up. */
export async function followAndSend(store: Store, run: Run, server: Server, following: Following): Promise<Receipt> {
  const { onNews, finish, pace = usualPace } = following;
  const look = watchRun(store, run);
  let sent: { version: string; receipt: Receipt } | undefined;
  let [failures, refusals, nextTry, lastRunning] = [0, 0, 0, performance.now()];
  for (; ; await sleep(pace.lookMs)) {
    const isLast = finish?.aborted;
    const { version, state, exists } = look();
    // Checked first, because sending would make the store's folder again.
    if (!exists) throw new UserError(`${run.id} is gone from ${store.home}.`);
    if (state.status === "running") lastRunning = performance.now();
    const sinceEnd = performance.now() - lastRunning;

    const isUrgent = isLast || (failures === 0 && state.status !== sent?.receipt.status);
    if (version !== sent?.version && (isUrgent || performance.now() >= nextTry)) {
      try {
        sent = { version, receipt: await sendRun(store, run, server) };
        [failures, refusals, nextTry] = [0, 0, performance.now() + pace.restMs];
        onNews({ receipt: sent.receipt });
      } catch (error) {
        onNews({ problem: (error as Error).message });
        if (!(error instanceof PassingFailure)) refusals++;
        if (isLast || refusals === mostRefusals || sinceEnd > pace.patienceMs) throw error;
        nextTry = performance.now() + Math.min(pace.firstWaitMs * 2 ** failures++, pace.longestWaitMs);
      }
    }
    const mayBeTakenUp = state.status === "interrupted" || state.status === "prepared";
    const mayGoOn = state.status === "running" || (mayBeTakenUp && sinceEnd < pace.lingerMs);
    if (sent?.version === version && (isLast || !mayGoOn)) return sent.receipt;
  }
}
