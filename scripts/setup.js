// Makes a clone ready to use, to pack or to install from: installs packages if need be, then compiles.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// To prepare a git dependency, npm starts a second npm. That inherits --global, and replaces the folder that the first
// is still filling with a link to a temporary clone.
const { _PACOTE_NO_PREPARE_: gitDependency, npm_config_global, npm_config_location } = process.env;
if (gitDependency && (npm_config_global === "true" || npm_config_location === "global")) {
  console.error(
    "npm cannot install Kunar globally straight from git. Run `npm pack URL`, then install the .tgz file that it writes.",
  );
  process.exit(1);
}

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// `npm install` runs this too, as "prepare", when it has just installed the packages and touched the lock file.
const justInstalled = ["install", "ci"].includes(process.env.npm_command);
const isOutdated = !justInstalled && modified("node_modules/.package-lock.json") < modified("package-lock.json");

if (isOutdated || !existsSync("node_modules/typescript")) {
  // npm hands its own flags down to scripts, as in `npm link` or `npm pack --dry-run`.
  const here = ["--prefix", ".", "--global=false", "--location=project", "--dry-run=false"];
  const args = ["ci", ...here, "--include=dev", "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  // Standard output is left to the results of the command that follows.
  const { status } = spawnSync("npm", args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
await import("./build.js");
