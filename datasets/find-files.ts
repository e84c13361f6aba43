// Turns the paths, folders, globs and prefixes given to `read` into files.
import { stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { escapePath, glob, isDynamicPattern } from "tinyglobby";
import { UserError } from "../plan/errors.ts";
import type { ReadOptions } from "../plan/steps/sources.ts";
import { isZip, openInput, withoutCompression } from "./formats/archives.ts";
import { isVerseList, mayHoldVerses } from "./formats/ebible.ts";
import type { CorpusFile, Note } from "./formats/format.ts";
import { codePattern } from "./formats/pairing.ts";
import { formatOf } from "./formats/registry.ts";
import { type Candidate, isNeverCorpus, selectFiles } from "./formats/selection.ts";

export type { CorpusFile };

/** In the order that `readCorpusFiles` takes them. `note` hears of files that might be corpora but are not read. */
export async function findCorpusFiles(
  options: ReadOptions,
  workingFolder = process.cwd(),
  note: Note = () => {},
): Promise<CorpusFile[]> {
  const show = (path: string) => relative(workingFolder, path);
  const found = new Map<string, Candidate>();
  for (const pattern of options.paths) {
    for (const candidate of await expand(pattern, options, workingFolder)) found.set(candidate.path, candidate);
  }
  for (const candidate of found.values()) {
    const { path } = candidate;
    const format = isZip(path)
      ? { name: "zip" }
      : await formatOf(await openInput({ name: show(path), path }), { ...options, format: undefined });
    candidate.looksLike = format?.name;
  }
  for (const path of await verseListsBeside([...found.values()])) found.set(path, { path, listed: false });
  const paths = selectFiles([...found.values()], options, show, note);
  const base = namingFolder(paths, workingFolder);
  return paths.map((path) => ({ name: relative(base, path), path }));
}

const search = async (wildcard: string, cwd: string) =>
  (await glob(wildcard, { cwd, absolute: true, expandDirectories: false, ignore: ["**/node_modules/**"] })).sort();

async function expand(
  pattern: string,
  { source, target = source }: ReadOptions,
  workingFolder: string,
): Promise<Candidate[]> {
  const path = resolve(workingFolder, pattern);
  const entry = await stat(path).catch(() => undefined);
  if (entry?.isFile()) return [{ path, listed: true }];
  if (entry && !entry.isDirectory())
    throw new UserError(`${pattern} is a pipe or a device. Save its text to a file first.`);

  let matches: string[];
  if (entry) matches = await search("**", path);
  else if (isDynamicPattern(pattern)) matches = await search(pattern, workingFolder);
  else {
    const code = `(${codePattern(source)}|${codePattern(target)})`;
    const ending = new RegExp(`^(\\.${code}-${code})?\\.${code}(\\.txt)?$`, "i");
    const extended = await search(`${escapePath(basename(path))}.*`, dirname(path));
    matches = extended.filter((match) => ending.test(withoutCompression(match.slice(path.length))));
  }
  matches = matches.filter((match) => !isNeverCorpus(match));
  if (matches.length === 0) throw new UserError(`no file matches "${pattern}". Paths start at ${workingFolder}.`);
  return matches.map((match) => ({ path: match, listed: false }));
}

async function verseListsBeside(candidates: Candidate[]): Promise<string[]> {
  const texts = candidates.filter(({ path, looksLike }) => !looksLike && mayHoldVerses(path));
  const folders = [...new Set(texts.map(({ path }) => dirname(path)))];
  return (await Promise.all(folders.map((folder) => search("vref.txt*", folder)))).flat().filter(isVerseList);
}

const holdsAll = (folder: string, paths: string[]) => paths.every((path) => path.startsWith(join(folder, sep)));

export function commonFolder(paths: string[]): string {
  let common = dirname(paths[0]!);
  while (!holdsAll(common, paths)) common = dirname(common);
  return common;
}

/** Files outside the working folder are named from their own folder, so that no name depends on where that lies. */
const namingFolder = (paths: string[], workingFolder: string) =>
  holdsAll(workingFolder, paths) ? workingFolder : dirname(commonFolder(paths));
