// Processes that outlive the command that starts them.
import { type ChildProcess, fork } from "node:child_process";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** It has a session of its own, so that neither Ctrl-C nor a closed terminal reaches it. */
export function forkDetached(script: URL, args: string[], logPath: string): ChildProcess {
  mkdirSync(dirname(logPath), { recursive: true });
  const log = openSync(logPath, "a");
  const child = fork(script, args, { detached: true, execArgv: [], stdio: ["ignore", log, log, "ipc"] });
  closeSync(log);
  return child;
}

/** Such a process tells of no event, so what it does can only be looked for. */
export async function becomesTrue(condition: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}
