// Makes a clone ready to use: installs packages if the lock file changed, then compiles.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...args) {
  // Standard output is left to the results of the command that follows.
  const { status } = spawnSync("npm", args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}
npm("run", "--silent", "build");
