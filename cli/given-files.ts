import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { glob } from "tinyglobby";
import type { CorpusFile } from "../datasets/formats/format.ts";
import { isNeverCorpus } from "../datasets/formats/selection.ts";

export const entryAt = (path: string) => {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
};

/** The files that a path, a folder (at any depth) or a glob stands for. Media and backups count only by name. */
export async function filesAt(given: string): Promise<CorpusFile[]> {
  const entry = entryAt(given);
  const [pattern, cwd] = entry?.isDirectory() ? ["**", given] : [given, "."];
  const paths = entry?.isFile()
    ? [resolve(given)]
    : await glob(pattern, { cwd, absolute: true, expandDirectories: false, ignore: ["**/node_modules/**"] });
  return paths
    .filter((path) => entry?.isFile() || !isNeverCorpus(path))
    .sort()
    .map((path) => ({ name: relative(".", path), path }));
}
