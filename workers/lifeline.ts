import { type ChildProcess, spawn } from "node:child_process";

/**
 * Makes a child die when this process does, even by kill -9 and even if the child never yields. A shell waits on a
 * pipe from this process; if that closes without a word, nobody is left to look after the child.
 */
export function tieToThisProcess(child: ChildProcess): void {
  if (child.pid === undefined) return;
  // A batch system sends SIGTERM to every process of a job, and the child may need minutes after that.
  const script = 'trap "" HUP INT TERM; read -r _ || kill -9 "$1"';
  const watcher = spawn("/bin/sh", ["-c", script, "kunar-lifeline", String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  watcher.on("error", () => child.kill("SIGKILL"));
  watcher.stdin.on("error", () => {});
  child.once("exit", () => watcher.stdin.end("\n"));
}

/** Resolves with how the child ended, such as "SIGKILL" or "exit code 1". */
export function endOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    child.on("error", (error) => child.pid === undefined && resolve(error.message));
  });
}
