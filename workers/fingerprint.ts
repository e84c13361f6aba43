import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf } from "../store/digest.ts";
import { filesIn } from "../store/disk.ts";
import { packageRoot } from "../toolchain/package-root.ts";

/** Changes with every upgrade, and with every rebuild that changes code. */
export function codeFingerprint(): string {
  const compiled = fileURLToPath(new URL("..", import.meta.url));
  const paths = filesIn(compiled).filter((path) => path.endsWith(".js"));
  const texts = [join(packageRoot, "package.json"), ...paths.map((path) => join(compiled, path))];
  return digestOf([compiled, process.version, texts.map((path) => readFileSync(path, "utf8"))]);
}
