import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const codeRoot = dirname(dirname(fileURLToPath(import.meta.url)));

/** The folder of Kunar's package.json, whether this code runs compiled or from source. */
export const packageRoot = basename(codeRoot) === "dist" ? dirname(codeRoot) : codeRoot;

export function kunarPackage(): { version: string; description: string; optionalDependencies: Record<string, string> } {
  return JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
}
