// Looks into the user's files for the languages that each one holds.
import { withoutCompression } from "../datasets/formats/archives.ts";
import type { CorpusFile, Track } from "../datasets/formats/format.ts";
import { sameLanguage } from "../datasets/formats/language.ts";
import { formatOf, openInputs } from "../datasets/formats/registry.ts";
import { groupBy } from "../datasets/group-by.ts";

export interface SurveyedFile extends CorpusFile {
  format: string;
  /** Whether it has tiers, and so tells speech from translation. */
  tiered: boolean;
  /** Whether it has speech in a language that it does not name. */
  unlabelled?: boolean;
  /** Labels of the languages that could be each side. */
  sources: string[];
  targets: string[];
  /** The one language of a line-parallel file. `sources` and `targets` then include its partners'. */
  own?: string;
}

const languageNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
const letters = [..."abcdefghijklmnopqrstuvwxyz"];
const shortCodes = letters.flatMap((a) => letters.map((b) => a + b)).filter((code) => languageNames.of(code));

/** "gwt" of "gwt-x-Orthographic". The private codes qaa to qtz mean nothing without what follows. */
export function baseCode(label: string): string {
  return (/^q[a-t][a-z](-\w+)*?-x-[a-z\d]+/i.exec(label)?.[0] ?? label.split(/[-_]/)[0]!).toLowerCase();
}

function languageOfColumn({ language, name }: Track, asked: string[]): string | undefined {
  if (language) return language;
  if (asked.some((code) => sameLanguage(name, code)))
    return name.length > 3 ? asked.find((code) => sameLanguage(name, code)) : name;
  return name.toLowerCase() === "id" ? undefined : shortCodes.find((code) => sameLanguage(name, code));
}

function languagesOf(
  tracks: Track[],
  asked: string[],
): Pick<SurveyedFile, "tiered" | "unlabelled" | "sources" | "targets"> {
  const written = tracks.filter(({ size }) => size > 0);
  if (!tracks.some(({ details }) => details?.role)) {
    const languages = written.flatMap((track) => languageOfColumn(track, asked) ?? []);
    return { tiered: false, sources: languages, targets: languages };
  }
  const withRole = (...roles: string[]) =>
    written.flatMap(({ language, details }) => (language && roles.includes(details!.role!) ? [language] : []));
  const spoken = ["transcription", "words", "phonetic", "unknown"].map((role) => withRole(role));
  return {
    tiered: true,
    unlabelled: written.some(({ details }) => details?.role !== "other") && spoken.flat().length === 0,
    sources: spoken.find((found) => found.length > 0) ?? [],
    targets: withRole("translation", "unknown"),
  };
}

/** Line-parallel files are those whose names differ only in a language code: train.ur and train.en, or a_ur.txt. */
function lineParallel(texts: { file: CorpusFile; name: string }[], asked: string[]): SurveyedFile[] {
  const coded = texts.flatMap(({ file, name }) => {
    const bare = withoutCompression(name).replace(/\.txt$/i, "");
    const [, stem, code] = /^(.*?[._/]|)([a-z]{2,3}(?:-[A-Z][A-Za-z]{1,3})?)$/.exec(bare) ?? [];
    return code && (!/^(id|ts|js|py|sh)$/.test(code) || asked.includes(code)) ? [{ file, stem, code }] : [];
  });
  const isKnown = (code: string) => asked.includes(code) || languageNames.of(baseCode(code)) !== undefined;
  const sets = [...groupBy(coded, ({ stem }) => stem).values()].filter(
    (set) => set.length > 1 && set.some(({ code }) => isKnown(code)),
  );
  return sets.flatMap((set) => {
    const targets = set.map(({ code }) => code);
    return set.map(({ file, code }) => ({
      ...file,
      format: "text",
      tiered: false,
      sources: targets,
      targets,
      own: code,
    }));
  });
}

/** `asked` are the codes on the command line. Files that are no corpus are left out. */
export async function survey(files: CorpusFile[], asked: string[]): Promise<SurveyedFile[]> {
  const surveyed: SurveyedFile[] = [];
  const texts: { file: CorpusFile; name: string }[] = [];
  for (const file of files) {
    for await (const input of openInputs(file)) {
      const format = await formatOf(input, { source: asked[0], target: asked[1] });
      if (!format) texts.push({ file, name: input.name });
      else surveyed.push({ ...file, format: format.name, ...languagesOf(await format.tracks(input), asked) });
    }
  }
  return [...surveyed, ...lineParallel(texts, asked)];
}
