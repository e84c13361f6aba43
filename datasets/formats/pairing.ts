// Finds, by their names, which plain text files are in which language and which translate each other.
import { basename, dirname } from "node:path";
import { UserError } from "../../plan/errors.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import { withoutCompression } from "./archives.ts";
import { namesALanguage, sameLanguage } from "./language.ts";

type Side = keyof Languages;

interface PlainFile {
  path: string;
  /** Named outright, rather than matched. */
  listed: boolean;
  /** Whether vref.txt lies beside it. */
  holdsVerses: boolean;
}

interface Identity {
  side?: Side;
  /** The path with its language blanked: partners have the same. */
  stem?: string;
}

type Identified = PlainFile & Identity;

export const codePattern = (language: string) => language.replace(/[-_]/g, "[-_]");

const bareName = (path: string) => withoutCompression(path).replace(/\.txt$/i, "");

export function namingAdvice({ source, target }: Languages): string {
  return `Name the files like train.${source} and train.${target}, or list two paths, the source first. For one file with both sides, give its format.`;
}

function identifyByCode(path: string, languages: Languages): Identity {
  const [source, target] = [languages.source, languages.target].map(codePattern);
  const code = `(?<code>(?<source>${source})|${target})`;
  const places = [
    `^.*[./]${code}(\\.[^/]*)?$`, // train.en, x.hi-en.en, train.en.txt
    `^.*(?<!(${source}|${target})(?=-))[-_]${code}$`, // train_en.txt, but not hi-en.txt
    `^.*/${code}/[^/]+$`, // en/train.txt
  ];
  const bare = bareName(path);
  for (const place of places) {
    const match = new RegExp(place, "di").exec(bare);
    if (!match) continue;
    const [start, end] = match.indices!.groups!.code!;
    return { side: match.groups!.source ? "source" : "target", stem: `${bare.slice(0, start)}\0${bare.slice(end)}` };
  }
  return {};
}

const lastLabel = (path: string) => basename(bareName(path)).split(".").at(-1)!;

/** train.eng_Latn, train.en-US, english.txt, and eBible's engwebp.txt. */
function identifyLoosely({ path, holdsVerses }: PlainFile, side: Side, language: string, other: string): Identity {
  const label = lastLabel(path);
  if (!sameLanguage(holdsVerses ? label.slice(0, 3) : label, language, other)) return {};
  return { side, stem: holdsVerses ? `${dirname(path)}/\0` : `${bareName(path).slice(0, -label.length)}\0` };
}

/** Other spellings of a language count only if no file has its very code. */
function identifyAll(files: PlainFile[], languages: Languages): Identified[] {
  const { source, target } = languages;
  let found = files.map((file): Identified => ({ ...file, ...identifyByCode(file.path, languages) }));
  for (const [side, language, other] of [
    ["source", source, target],
    ["target", target, source],
  ] as const) {
    if (found.some((file) => file.side === side)) continue;
    found = found.map((file) => (file.side ? file : { ...file, ...identifyLoosely(file, side, language, other) }));
  }
  return found;
}

/** Two listed files are source then target, unless their names say the opposite. */
function pairByPosition(files: Identified[]): string[] | undefined {
  if (files.length !== 2 || !files.every(({ listed }) => listed)) return undefined;
  const [first, second] = files as [Identified, Identified];
  if (first.side !== "target" && second.side !== "source") return [first.path, second.path];
  if (first.side !== "source" && second.side !== "target") return [second.path, first.path];
  return undefined;
}

interface PlainChoice {
  /** Pairs of source and target, or single monolingual files. */
  groups: string[][];
  /** Neither chosen, nor plainly another language's version of a chosen file. */
  unexplained: string[];
}

function unexplained(files: Identified[]): string[] {
  const stems = new Set(files.map(({ stem }) => stem));
  const isVersion = (path: string) => {
    const bare = bareName(path);
    return (
      stems.has(`${bare.slice(0, -lastLabel(path).length)}\0`) &&
      /^[a-z]{2,3}([-_]\w+)?$|^scores$/.test(lastLabel(path))
    );
  };
  return files.filter(({ side, path }) => !side && !isVersion(path)).map(({ path }) => path);
}

export function choosePairs(plain: PlainFile[], languages: Languages, show: (path: string) => string): PlainChoice {
  const files: Identified[] = languages.source === languages.target ? plain : identifyAll(plain, languages);
  const byPosition = pairByPosition(files);
  if (byPosition) return { groups: [byPosition], unexplained: [] };

  const pairs = new Map<string, Partial<Record<Side, string>>>();
  for (const { path, side, stem, listed } of files) {
    if (!side || !stem) {
      if (listed) throw new UserError(`cannot tell the language of ${show(path)}. ${namingAdvice(languages)}`);
      continue;
    }
    const pair = pairs.get(stem) ?? {};
    const rival = pair[side];
    if (rival) throw new UserError(`${show(rival)} and ${show(path)} are both the ${side} of one pair. Keep one.`);
    pairs.set(stem, { ...pair, [side]: path });
  }
  const groups = [...pairs.values()].map(({ source, target }) => {
    if (source && target) return [source, target];
    const [present, missing] = source ? [source, languages.target] : [target!, languages.source];
    throw new UserError(
      `${show(present)} has no partner: no file of the same name for "${missing}" was among those given. ` +
        "Name it so, or list two paths, the source first.",
    );
  });
  return { groups, unexplained: unexplained(files) };
}

/** The files named for the language or, if there are none, the .txt files that are named for no other. */
export function chooseMonolingual(plain: PlainFile[], language: string): PlainChoice {
  const files = identifyAll(plain, { source: language, target: language });
  const anyNamed = files.some(({ side }) => side);
  const isChosen = ({ path, listed, side, holdsVerses }: Identified) =>
    listed ||
    side ||
    (!anyNamed && !holdsVerses && /\.txt$/i.test(withoutCompression(path)) && !namesALanguage(lastLabel(path)));
  const chosen = new Set(files.filter(isChosen).map(({ path }) => path));
  return {
    groups: [...chosen].map((path) => [path]),
    unexplained: unexplained(files).filter((path) => !chosen.has(path)),
  };
}
