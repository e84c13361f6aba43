// Installs and runs the programs that benchmarks time.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { installOnce, type Report } from "../toolchain/cache.ts";
import { installPackages } from "../toolchain/conda.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { runProgram } from "../toolchain/programs.ts";

export interface Peer {
  name: string;
  conda: string[];
  /** The arguments of each `pip install`. */
  pip?: string[][];
}

/** Returns the Python of an environment that has the peer. */
export async function installPeer(peer: Peer, report: Report): Promise<string> {
  const name = `peer-${peer.name}-${createHash("sha256").update(JSON.stringify(peer)).digest("hex").slice(0, 8)}`;
  const python = join(await installPackages(name, ["python=3.11", "pip", ...peer.conda], report), "bin", "python");
  await installOnce(`${name}-pip`, async (marker) => {
    for (const args of peer.pip ?? []) {
      await runProgram(python, ["-m", "pip", "install", "--quiet", ...args], `Could not install ${peer.name}.`);
    }
    await mkdir(marker);
  });
  return python;
}

/** The path of a file in peers/. */
export const peerFile = (name: string) => join(packageRoot, "bench", "peers", name);

export function run(program: string, args: string[], cwd: string, variables: Record<string, string> = {}) {
  const started = performance.now();
  const env = { ...process.env, ...variables };
  const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 30 });
  const ended = running.then((output) => ({ ...output, seconds: (performance.now() - started) / 1000 }));
  return Object.assign(ended, { pid: running.child.pid! });
}

/** Runs the real command, with its store in `store`. */
export function kunar(args: string[], cwd: string, store = join(cwd, ".kunar")) {
  return run(process.execPath, [join(packageRoot, "bin", "kunar.js"), ...args], cwd, {
    KUNAR_HOME: store,
    MLFLOW_TRACKING_URI: "",
  });
}
