// Finds the documents that translate each other, by their names.
import { stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { glob } from "tinyglobby";
import { UserError } from "../../plan/errors.ts";
import type { DocumentsOptions } from "../../plan/steps/documents.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import { withoutCompression } from "../formats/archives.ts";
import type { CorpusFile, Note } from "../formats/format.ts";
import { sameLanguage } from "../formats/language.ts";
import { codePattern } from "../formats/pairing.ts";
import { isNeverCorpus } from "../formats/selection.ts";
import { quotedList } from "../formats/tracks.ts";
import { isNotPlainText } from "./document-text.ts";

interface Named {
  path: string;
  side?: keyof Languages;
  /** The name without its language: partners have the same. */
  document: string;
}

const bareName = (path: string) =>
  withoutCompression(path)
    .replace(/\.(txt|md)$/i, "")
    .normalize("NFC");

/** The last part of a name that is one of the languages, as in a.en.txt, a_en.txt, en-a.txt and english/a.txt. */
function identify(path: string, { source, target }: Languages): Named {
  const bare = bareName(path);
  const sideOf = (part: string) =>
    sameLanguage(part, source, target) ? "source" : sameLanguage(part, target, source) ? "target" : undefined;
  const codes = [source, target].sort((a, b) => b.length - a.length).map(codePattern);
  const parts = bare.matchAll(new RegExp(`(?<![^/._ -])(?:${codes.join("|")}|\\p{L}+)(?![^/._ -])`, "giu"));
  // A part that stands between dots or slashes is surer than one in the middle of a title.
  const isApart = ({ index, 0: part }: RegExpExecArray) =>
    /^[./]?$/.test(bare[index - 1] ?? "") && /^[./]?$/.test(bare[index + part.length] ?? "");
  for (const { index, 0: part } of [...parts].reverse().sort((a, b) => Number(isApart(b)) - Number(isApart(a)))) {
    const side = sideOf(part);
    if (!side) continue;
    const [before, after] = [bare.slice(0, index), bare.slice(index + part.length)];
    const rest = /(^|\/)$/.test(before) && after ? before + after.slice(1) : before.slice(0, -1) + after;
    // A folder may say the language again.
    const folders = rest
      .split("/")
      .slice(0, -1)
      .filter((folder) => folder !== part && (/\P{L}/u.test(folder) || sideOf(folder) !== side));
    return { path, side, document: [...folders, basename(rest)].join("/") };
  }
  return { path, document: bare };
}

/** What a pair is called: its source file's name, without the language, and with only the folders that tell pairs apart. */
export function documentNames(sources: readonly string[], languages: Languages): string[] {
  const names = sources.map((path) => identify(path, languages).document || bareName(path));
  const folder = commonFolder(names.map((name) => resolve("/", name)));
  const short = names.map((name) => relative(folder, resolve("/", name)));
  return new Set(short).size === short.length ? short : [...sources];
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]!);
  while (!paths.every((path) => path.startsWith(join(folder, sep)))) folder = dirname(folder);
  return folder;
}

async function expand(pattern: string, workingFolder: string): Promise<string[]> {
  const path = resolve(workingFolder, pattern);
  const entry = await stat(path).catch(() => undefined);
  if (entry?.isFile()) return [path];
  const [wildcard, cwd] = entry?.isDirectory() ? ["**", path] : [pattern, workingFolder];
  const matches = await glob(wildcard, {
    cwd,
    absolute: true,
    expandDirectories: false,
    ignore: ["**/node_modules/**"],
  });
  // Markdown is no corpus, but it is a document.
  const texts = matches.filter((match) => !isNeverCorpus(match.replace(/\.md$/i, ".txt")));
  if (texts.length === 0) throw new UserError(`no file matches "${pattern}". Paths start at ${workingFolder}.`);
  return texts.sort();
}

function pairUp(files: Named[], show: (path: string) => string): [source: string, target: string][] {
  const pairs = new Map<string, Partial<Record<keyof Languages, string>>>();
  for (const { path, side, document } of files) {
    if (!side || isNotPlainText(path)) continue;
    const pair = pairs.get(document) ?? {};
    const rival = pair[side];
    if (rival) throw new UserError(`${show(rival)} and ${show(path)} are both the ${side} of one pair. Keep one.`);
    pairs.set(document, { ...pair, [side]: path });
  }
  return [...pairs.values()].flatMap(({ source, target }) =>
    source && target ? [[source, target] as [string, string]] : [],
  );
}

/** Two files or folders whose names do not say: the first is the source. */
function byPosition(groups: string[][], patterns: string[], workingFolder: string): Named[] {
  const isOnePair = groups.every(({ length }) => length === 1);
  return groups.flatMap((paths, index) => {
    const given = resolve(workingFolder, patterns[index]!);
    const folder = paths[0]!.startsWith(join(given, sep)) ? given : commonFolder(paths);
    return paths.map(
      (path): Named => ({
        path,
        side: index === 0 ? "source" : "target",
        document: isOnePair ? "" : bareName(relative(folder, path)),
      }),
    );
  });
}

/** Each source file, followed by its target file. */
export async function findDocumentFiles(
  options: DocumentsOptions,
  workingFolder: string,
  note: Note,
): Promise<CorpusFile[]> {
  const { paths: patterns, source, target } = options;
  const groups = await Promise.all(patterns.map((pattern) => expand(pattern, workingFolder)));
  const all = [...new Set(groups.flat())];
  // Files outside the working folder are named from their own, so that no name depends on where that lies.
  const isInside = all.every((path) => path.startsWith(join(workingFolder, sep)));
  const base = isInside ? workingFolder : dirname(commonFolder(all));
  const show = (path: string) => relative(base, path);

  const byName = all.map((path) => ({ ...identify(show(path), options), path }));
  let pairs = pairUp(byName, show);
  if (pairs.length === 0 && groups.length === 2 && all.length === groups.flat().length) {
    const [first, second] = groups.map((paths) => identify(basename(paths[0]!), options).side);
    const named =
      first === "target" && second === "source"
        ? byPosition(groups.toReversed(), patterns.toReversed(), workingFolder)
        : byPosition(groups, patterns, workingFolder);
    pairs = pairUp(named, show);
  }

  const paired = new Set(pairs.flat());
  const lone = quotedList(all.filter((path) => !paired.has(path) && !isNotPlainText(path)).map(show));
  const unreadable = quotedList(all.filter(isNotPlainText).map(show));
  if (pairs.length === 0) {
    throw new UserError(
      unreadable
        ? `${unreadable}: documents must be plain text. Save them as UTF-8 text.`
        : `no two files make a pair (found ${lone}). Name them like story.${source}.txt and story.${target}.txt, ` +
            `or ${source}/story.txt and ${target}/story.txt, or list two files or folders, the source first.`,
    );
  }
  if (lone) note(`passed over ${lone}: no file of the same name in the other language`);
  if (unreadable) note(`passed over ${unreadable}: not plain text`);
  return pairs.flat().map((path) => ({ name: show(path), path }));
}
