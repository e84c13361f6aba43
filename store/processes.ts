// A pid alone does not name a process: after a reboot it belongs to another.
import { spawnSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { hasCode, unlessMissing } from "./disk.ts";

export interface ProcessId {
  host: string;
  /** Containers on one host can share its name and still not see each other's processes. */
  namespace: string;
  pid: number;
  started: string;
}

function startOnLinux(pid: number): string | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH")) return undefined;
    throw error;
  }
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const boot = unlessMissing(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim());
  return fields[0] === "Z" ? undefined : `${boot}:${fields[19]}`;
}

function startFromPs(pid: number): string | undefined {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  const { stdout } = spawnSync("ps", ["-o", "stat=,lstart=", "-p", String(pid)], { encoding: "utf8", env });
  const [state, ...start] = stdout.trim().split(/\s+/);
  return !state || state.startsWith("Z") ? undefined : start.join(" ");
}

/** When a process here began; undefined if it has ended, even if nobody has reaped it. */
export const startOf = process.platform === "linux" ? startOnLinux : startFromPs;

let own: ProcessId | undefined;

export function thisProcess(): ProcessId {
  own ??= {
    host: hostname(),
    namespace: unlessMissing(() => readlinkSync("/proc/self/ns/pid")) ?? "",
    pid: process.pid,
    started: startOf(process.pid)!,
  };
  return own;
}

export function stateOf({ host, namespace, pid, started }: ProcessId): "alive" | "dead" | "elsewhere" {
  // Asked first, because a laptop's name changes with its network.
  if (startOf(pid) === started) return "alive";
  return host === thisProcess().host && namespace === thisProcess().namespace ? "dead" : "elsewhere";
}

export function isSameProcess(a: ProcessId | undefined, b: ProcessId | undefined): boolean {
  return a !== undefined && a.pid === b?.pid && a.started === b.started;
}
