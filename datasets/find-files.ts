// Turns the paths, globs and prefixes given to `read` into pairs of line-parallel files.
import { stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { escapePath, glob, isDynamicPattern } from "tinyglobby";
import { UserError } from "../plan/errors.ts";
import type { Languages, ReadOptions } from "../plan/steps/sources.ts";

export interface CorpusFile {
  /** What messages and origins call it; never an absolute path. */
  name: string;
  path: string;
}

type SideName = keyof Languages;

interface Candidate {
  path: string;
  /** Named outright, rather than matched. */
  listed: boolean;
  side?: SideName;
  /** The path with its language code blanked: partners have the same. */
  stem?: string;
}

const sides = ["source", "target"] as const;

/** Returns each source file followed by its target file. */
export async function findCorpusFiles(options: ReadOptions, workingFolder = process.cwd()): Promise<CorpusFile[]> {
  const found = new Map<string, Candidate>();
  for (const pattern of options.paths) {
    for (const candidate of await expand(pattern, options, workingFolder)) found.set(candidate.path, candidate);
  }
  const candidates = [...found.values()];
  const show = (path: string) => relative(workingFolder, path);
  const paths = pairByPosition(candidates) ?? pairByCode(candidates, options, show);
  const base = namingFolder(paths, workingFolder);
  return paths.map((path) => ({ name: relative(base, path), path }));
}

async function expand(pattern: string, languages: Languages, workingFolder: string): Promise<Candidate[]> {
  const path = resolve(workingFolder, pattern);
  const entry = await stat(path).catch(() => undefined);
  if (entry?.isFile()) return [{ path, listed: true, ...identify(path, languages) }];

  const search = async (wildcard: string, cwd: string) =>
    (await glob(wildcard, { cwd, absolute: true, expandDirectories: false })).sort();
  let matches: string[];
  if (entry?.isDirectory()) matches = await search("*", path);
  else if (isDynamicPattern(pattern)) matches = await search(pattern, workingFolder);
  else {
    const code = `(${codePattern(languages.source)}|${codePattern(languages.target)})`;
    const ending = new RegExp(`^(\\.${code}-${code})?\\.${code}(\\.txt)?(\\.gz)?$`, "i");
    const extended = await search(`${escapePath(basename(path))}.*`, dirname(path));
    matches = extended.filter((match) => ending.test(match.slice(path.length)));
  }
  if (matches.length === 0) throw new UserError(`no file matches "${pattern}". Paths start at ${workingFolder}.`);

  const coded = matches.map((match) => ({ path: match, listed: false, ...identify(match, languages) }));
  if (coded.some(({ side }) => side)) return coded.filter(({ side }) => side);
  throw new UserError(`no file in "${pattern}" has the language in its name. ${namingAdvice(languages)}`);
}

const codePattern = (language: string) => language.replace(/[-_]/g, "[-_]");

function namingAdvice({ source, target }: Languages): string {
  return `Name the files like train.${source} and train.${target}, or list two paths, the source first.`;
}

function identify(path: string, languages: Languages): Pick<Candidate, "side" | "stem"> {
  if (languages.source === languages.target) return {};
  const [source, target] = sides.map((side) => codePattern(languages[side]));
  const code = `(?<code>(?<source>${source})|${target})`;
  const places = [
    `^.*[./]${code}(\\.[^/]*)?$`, // train.en, x.hi-en.en, train.en.txt
    `^.*(?<!(${source}|${target})(?=-))[-_]${code}$`, // train_en.txt, but not hi-en.txt
    `^.*/${code}/[^/]+$`, // en/train.txt
  ];
  const bare = path.replace(/(\.txt)?(\.gz)?$/i, "");
  for (const place of places) {
    const match = new RegExp(place, "di").exec(bare);
    if (!match) continue;
    const [start, end] = match.indices!.groups!.code!;
    return { side: match.groups!.source ? "source" : "target", stem: `${bare.slice(0, start)}\0${bare.slice(end)}` };
  }
  return {};
}

/** Two listed files are source then target, unless their names say the opposite. */
function pairByPosition(candidates: Candidate[]): string[] | undefined {
  if (candidates.length !== 2 || !candidates.every(({ listed }) => listed)) return undefined;
  const [first, second] = candidates as [Candidate, Candidate];
  if (first.side !== "target" && second.side !== "source") return [first.path, second.path];
  if (first.side !== "source" && second.side !== "target") return [second.path, first.path];
  return undefined;
}

function pairByCode(candidates: Candidate[], languages: Languages, show: (path: string) => string): string[] {
  const pairs = new Map<string, Partial<Record<SideName, string>>>();
  for (const { path, side, stem } of candidates) {
    if (!side || !stem) throw new UserError(`cannot tell the language of ${show(path)}. ${namingAdvice(languages)}`);
    const pair = pairs.get(stem) ?? {};
    const rival = pair[side];
    if (rival) throw new UserError(`${show(rival)} and ${show(path)} are both the ${side} of one pair. Keep one.`);
    pairs.set(stem, { ...pair, [side]: path });
  }
  return [...pairs.values()].flatMap(({ source, target }) => {
    if (source && target) return [source, target];
    const [present, missing] = source ? [source, languages.target] : [target!, languages.source];
    throw new UserError(
      `${show(present)} has no partner: no file of the same name for "${missing}" was among those given.`,
    );
  });
}

/** Files outside the working folder are named from their own folder, so that no name depends on where that lies. */
function namingFolder(paths: string[], workingFolder: string): string {
  const holdsAll = (folder: string) => paths.every((path) => path.startsWith(join(folder, sep)));
  if (holdsAll(workingFolder)) return workingFolder;
  let common = dirname(paths[0]!);
  while (!holdsAll(common)) common = dirname(common);
  return dirname(common);
}
