import { basename, dirname, join, relative } from "node:path";
import { escapePath, glob } from "tinyglobby";
import { isNeverCorpus } from "../datasets/formats/selection.ts";
import { groupBy } from "../datasets/group-by.ts";
import type { SurveyedFile } from "./init-survey.ts";

/** ".eaf", ".tmx.gz" or ".ur.txt". */
function endingOf({ path, own }: SurveyedFile): string {
  const name = basename(path);
  const code = own && new RegExp(`[._]${own}(\\.txt)?(\\.\\w+)?$`).exec(name)?.[0];
  return code ?? /(\.[^.]+)?\.(gz|xz|zstd?|bz2)$|\.[^.]+$/.exec(name)?.[0] ?? name;
}

/**
 * How an experiment in `folder` names the files: by globs, so that new ones are picked up, unless a glob would also
 * take in other files.
 */
export async function pathsFor(files: SurveyedFile[], folder: string): Promise<string[]> {
  const paths: string[] = [];
  // The two sides of line-parallel text are listed or globbed together.
  for (const group of groupBy(files, (file) => join(dirname(file.path), file.own ? "" : endingOf(file))).values()) {
    const parent = dirname(group[0]!.path);
    const wanted = new Set(group.map(({ path }) => path));
    const patterns = [...new Set(group.map((file) => `*${escapePath(endingOf(file))}`))];
    const found = await glob(patterns, { cwd: parent, absolute: true, expandDirectories: false });
    const matched = found.filter((path) => !isNeverCorpus(path));
    const isNamed = group.every(({ format, own }) => format !== "text" || own);
    if (isNamed && matched.length === wanted.size && matched.every((path) => wanted.has(path))) {
      paths.push(...patterns.map((pattern) => join(escapePath(relative(folder, parent)), pattern)));
    } else paths.push(...[...wanted].map((path) => relative(folder, path)));
  }
  return paths;
}
