import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Argument, Command } from "commander";
import { table } from "../cli/format.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import type { Benchmark, Result } from "./benchmark.ts";

const benchmarks = join(packageRoot, "bench", "benchmarks");
const names = readdirSync(benchmarks).map((file) => basename(file, ".ts"));

const program = new Command("npm run bench --")
  .description("time Kunar beside its peers, which it installs")
  .addArgument(new Argument("[names...]", "the benchmarks (default: all)").choices(names))
  .option("--data <folder>", "real corpora to use instead of generated ones")
  .option("--json", "print the results as JSON")
  .parse();
const { data, json } = program.opts<{ data?: string; json?: boolean }>();

const results: Result[] = [];
for (const name of program.args.length > 0 ? program.args : names) {
  const benchmark: Benchmark = (await import(join(benchmarks, `${name}.ts`))).default;
  const folder = mkdtempSync(join(tmpdir(), "kunar-bench-"));
  try {
    results.push(...(await benchmark({ folder, data: data && resolve(data), report: console.error })));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const rounded = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const rows = results.map(({ name, input, unit, ours, peer, peerName, ratio }) => [
  ...[name, input, unit, rounded(ours)],
  ...[peerName, rounded(peer), rounded(ratio)],
]);
const heading = ["Benchmark", "Input", "Unit", "Kunar", "Peer", "", "Ratio"];
console.log(json ? JSON.stringify(results, null, 2) : table([heading, ...rows], [3, 5, 6]).join("\n"));
