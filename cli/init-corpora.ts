// Gathers the user's files into corpora by language, and reads them as the run will.
import { findCorpusFiles } from "../datasets/find-files.ts";
import { sameLanguage } from "../datasets/formats/language.ts";
import { readCorpusFiles } from "../datasets/formats/registry.ts";
import { parseRead, type ReadOptions } from "../plan/steps/sources.ts";
import { baseCode, type SurveyedFile } from "./init-survey.ts";

export type Choices = Pick<ReadOptions, "sourceTier" | "targetTier" | "sourceColumn" | "targetColumn">;

export interface FoundCorpus {
  source: string;
  target: string;
  choices: Choices;
  files: SurveyedFile[];
  /** Distinct translated sentences, counted up to `enoughPairs`. */
  pairs: number;
  untranslated: number;
  /** What reading guessed or passed over. */
  notes: string[];
  /** The ISO 15924 code of the source's script, where it is one that transliteration can bridge. */
  script?: string;
  sample?: [source: string, target: string];
}

/** More would change nothing that `init` writes. */
export const enoughPairs = 200_000;

export const distinctCodes = (labels: string[]) =>
  labels.map(baseCode).filter((code, index, codes) => codes.findIndex((other) => sameLanguage(other, code)) === index);

/** The languages that a file could translate into `target`. An ELAN file counts even before it is translated. */
function sourcesOf({ tiered, sources, targets }: SurveyedFile, target: string): string[] {
  const isTarget = (label: string) => sameLanguage(label, target);
  if (tiered && sources.length > 0 && sources.every(isTarget)) return targets.filter((label) => !isTarget(label));
  return tiered || targets.some(isTarget) ? sources.filter((label) => !isTarget(label)) : [];
}

export const sourceLanguages = (files: SurveyedFile[], target: string) =>
  distinctCodes(files.flatMap((file) => sourcesOf(file, target)));

export function filesFor(files: SurveyedFile[], source: string, target: string): SurveyedFile[] {
  const fits = (label: string) => sameLanguage(label, source) || baseCode(label) === source;
  const isSide = ({ own }: SurveyedFile) => !own || fits(own) || sameLanguage(own, target);
  return files.filter((file) => isSide(file) && sourcesOf(file, target).some(fits));
}

function scriptOfText(text: string): string | undefined {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const share = (script: string) => (text.match(new RegExp(`\\p{Script=${script}}`, "gu"))?.length ?? 0) / letters;
  return ["Deva", "Arab", "Latn"].find((script) => share(script) > 0.5);
}

export async function measureCorpus(
  files: SurveyedFile[],
  source: string,
  target: string,
  choices: Choices = {},
): Promise<FoundCorpus> {
  const options = parseRead([...new Set(files.map(({ name }) => name))], { source, target, ...choices });
  const sentences = new Set<string>();
  const corpus: FoundCorpus = { source, target, choices, files, pairs: 0, untranslated: 0, notes: [] };
  const note = (remark: string) => corpus.notes.push(remark);
  for await (const rows of readCorpusFiles(await findCorpusFiles(options, process.cwd(), note), options, note)) {
    for (const row of rows) {
      if (!row.source.trim() || !row.target.trim()) corpus.untranslated++;
      else {
        sentences.add(row.source);
        corpus.sample ??= [row.source, row.target];
      }
    }
    if (sentences.size >= enoughPairs) break;
  }
  const script = scriptOfText([...sentences].slice(0, 1000).join(" "));
  return { ...corpus, pairs: Math.min(sentences.size, enoughPairs), script };
}
