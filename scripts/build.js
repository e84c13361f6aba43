// Compiles into dist/, and removes what earlier builds left there. Emptying it first would break a run that is under way.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const compiler = ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json", "--listEmittedFiles"];
const { status, stdout } = spawnSync(process.execPath, compiler, { stdio: ["ignore", "pipe", 2], encoding: "utf8" });
const lines = stdout.split("\n");
const label = "TSFILE: ";
if (status !== 0) {
  console.error(lines.filter((line) => !line.startsWith(label)).join("\n"));
  process.exit(status ?? 1);
}

const emitted = new Set(
  lines.filter((line) => line.startsWith(label)).map((line) => resolve(line.slice(label.length))),
);
for (const entry of readdirSync(resolve("dist"), { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  if (entry.isFile() && !emitted.has(path)) rmSync(path);
}
