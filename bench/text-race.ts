// Times one task in text-tasks.ts beside the same one in peers/text_tasks.py, each in a fresh process.

import { join } from "node:path";
import { formatCount } from "../datasets/counts.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { type BenchmarkContext, compareRates, type Result } from "./benchmark.ts";
import { installPeer, peerFile, run } from "./programs.ts";
import { readLines, writeLines } from "./sample-text.ts";

const PEERS = {
  name: "text",
  conda: [],
  pip: [
    ["--no-deps", "indic-nlp-library==0.92"],
    ["aksharamukha==2.3", "sentencepiece==0.2.3", "numpy"],
  ],
};

const OUR_TASKS = [
  join(packageRoot, "node_modules", "jiti", "lib", "jiti-cli.mjs"),
  join(packageRoot, "bench", "text-tasks.ts"),
];
/** Otherwise jiti puts a proxy around every import, which the built package does not have. */
const PLAIN_IMPORTS = { JITI_INTEROP_DEFAULT: "false" };

interface Race {
  name: string;
  peerName: string;
  task: "normalize" | "transliterate" | "learn" | "encode";
  setting: string;
  lines: string[];
  /** What the lines are, such as "Hindi". */
  kind: string;
}

export const outputOf = (folder: string, task: Race["task"], side: "ours" | "peer") => join(folder, `${task}.${side}`);

export async function race(
  { folder, data, report }: BenchmarkContext,
  { name, peerName, task, setting, lines, kind }: Race,
): Promise<Result> {
  const python = await installPeer(PEERS, report);
  const path = join(folder, "input.txt");
  writeLines(path, lines);
  const measure = (side: "ours" | "peer", program: string, args: string[]) => async () => {
    const { stdout } = await run(
      program,
      [...args, task, path, outputOf(folder, task, side), setting],
      folder,
      PLAIN_IMPORTS,
    );
    const { seconds, cpuSeconds } = JSON.parse(stdout);
    report(
      `${name}, ${side === "ours" ? "Kunar" : peerName}: ${((1e6 * cpuSeconds) / lines.length).toFixed(2)} CPU µs a line`,
    );
    return lines.length / seconds;
  };
  const input = `${formatCount(lines.length)} ${data ? "real" : "generated"} ${kind} lines`;
  const sides = {
    ours: measure("ours", process.execPath, OUR_TASKS),
    peer: measure("peer", python, [peerFile("text_tasks.py")]),
  };
  return compareRates({ name, input, unit: "lines/s", peerName }, sides, report);
}

/** A speed means nothing unless both sides did the same. */
export function checkAgreement({ folder, report }: BenchmarkContext, task: Race["task"]): void {
  const [ours, peer] = [readLines(outputOf(folder, task, "ours")), readLines(outputOf(folder, task, "peer"))];
  const line = ours.findIndex((text, index) => text !== peer[index]);
  if (line >= 0) throw new Error(`${task}: the outputs differ in line ${line + 1}:\n${ours[line]}\n${peer[line]}`);
  report(`${task}: the outputs agree in all ${ours.length} lines`);
}
