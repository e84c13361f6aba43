// A small disk and separate networks, in Linux namespaces that need no root and end with the test's process.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";

/** Runs a script under `unshare`, and keeps its namespaces until `end` is called. */
async function hold(unshare, script, ...args) {
  const [command, ...rest] = [...unshare, "sh", "-ec", `${script}; echo; read -r _`, "sh", ...args];
  const holder = spawn(command, rest, { stdio: ["pipe", "pipe", "inherit"] });
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error(`Could not make a namespace with: ${unshare.join(" ")}`);
  const enter = (flag) => ["nsenter", "-t", `${holder.pid}`, "-U", flag, "--preserve-credentials"];
  return { pid: holder.pid, enter, end: () => holder.stdin.end() };
}

export function hasNamespaces() {
  const trial = "mount -t tmpfs none /mnt && ip link set lo up && nsenter --version";
  return spawnSync("unshare", ["-rmn", "sh", "-c", trial]).status === 0;
}

/** Puts a project's store on a disk of its own. Returns the function that takes the disk away. */
export async function useSmallDisk(project, megabytes) {
  mkdirSync(project.home);
  const disk = await hold(["unshare", "-rm"], `mount -t tmpfs -o size=${megabytes}m none "$1"`, project.home);
  project.prefix = [...disk.enter("-m"), "env", "-C", project.folder];
  project.home = `/proc/${disk.pid}/root${project.home}`;
  return disk.end;
}

const run = ([command, ...args]) => execFileSync(command, args);

/** A network with nothing but loopback. */
export async function emptyNetwork() {
  const { enter, end } = await hold(["unshare", "-rn"], "ip link set lo up");
  return { prefix: enter("-n"), end };
}

/** Another network, with one link to `hub`. `gateway` is the hub's address on that link. */
export async function linkedNetwork(hub, number) {
  const { pid, enter, end } = await hold([...hub.prefix, "unshare", "-n"], "ip link set lo up");
  const [prefix, link] = [enter("-n"), `link${number}`];
  const ip = (where, line) => run([...where, "ip", ...line.split(" ")]);
  ip(hub.prefix, `link add ${link} type veth peer name uplink netns ${pid}`);
  ip(hub.prefix, `address add 10.0.${number}.1/24 dev ${link}`);
  ip(hub.prefix, `link set ${link} up`);
  ip(prefix, `address add 10.0.${number}.2/24 dev uplink`);
  ip(prefix, "link set uplink up");
  return { prefix, gateway: `10.0.${number}.1`, cut: () => ip(hub.prefix, `link set ${link} down`), end };
}
