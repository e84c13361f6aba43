// Chooses the child's corpus and a parent's among the user's files.
import { sameLanguage } from "../datasets/formats/language.ts";
import { UserError } from "../plan/errors.ts";
import {
  type Choices,
  distinctCodes,
  type FoundCorpus,
  filesFor,
  measureCorpus,
  sourceLanguages,
} from "./init-corpora.ts";
import type { SurveyedFile } from "./init-survey.ts";

export interface LanguageOptions extends Choices {
  source?: string;
  target?: string;
  parentLanguage?: string;
}

function askFor(option: string, question: string, found: string[]): never {
  const seen = found.length > 0 ? `The files have ${found.join(", ")}` : "The files do not say";
  throw new UserError(`${question} ${seen}. Name it with ${option}.`);
}

function chooseTarget(files: SurveyedFile[], source: string | undefined): string {
  const found = distinctCodes(files.flatMap(({ targets }) => targets)).filter(
    (code) => !source || !sameLanguage(code, source),
  );
  if (found.some((code) => sameLanguage(code, "en"))) return "en";
  return found.length === 1 ? found[0]! : askFor("--target", "Which language do you want to translate into?", found);
}

async function measureEach(files: SurveyedFile[], languages: string[], target: string): Promise<FoundCorpus[]> {
  const corpora: FoundCorpus[] = [];
  for (const language of languages)
    corpora.push(await measureCorpus(filesFor(files, language, target), language, target));
  return corpora.sort((a, b) => b.pairs - a.pairs);
}

/** The language of the field recordings or, of two languages, the one with far less text. */
async function chooseSource(files: SurveyedFile[], target: string, parentLanguage?: string): Promise<string> {
  const recorded = files.filter(({ tiered }) => tiered);
  const found = sourceLanguages(recorded.length > 0 ? recorded : files, target).filter(
    (code) => !parentLanguage || !sameLanguage(code, parentLanguage),
  );
  const unlabelled = files.find((file) => file.unlabelled);
  if (unlabelled) {
    throw new UserError(
      `${unlabelled.name} does not say which language is spoken in it. Name the one to translate from with --source` +
        (found.length > 0
          ? ` (other files have ${found.join(", ")}), and leave out any such file that is in another.`
          : "."),
    );
  }
  if (found.length === 1) return found[0]!;
  const [larger, smaller] = found.length === 2 ? await measureEach(files, found, target) : [];
  if (larger && larger.pairs >= 2 * smaller!.pairs) return smaller!.source;
  return askFor("--source", "Which language do you want to translate from?", found);
}

/** Recordings that name no language are the child's. So are other such files, if nothing else is. */
function childFiles(files: SurveyedFile[], source: string, target: string, choices: Choices): SurveyedFile[] {
  const own = filesFor(files, source, target);
  const isUnplaced = (file: SurveyedFile) => !file.own && sourceLanguages([file], target).length === 0;
  const chosen = files.filter(
    (file) => own.includes(file) || (file.tiered && (isUnplaced(file) || choices.sourceTier)),
  );
  const lists = [chosen, files.filter(isUnplaced), files.filter(({ tiered }) => tiered)];
  const found = lists.find((list) => list.length > 0);
  return found ?? askFor("--source", `No file has ${source} with ${target}.`, sourceLanguages(files, target));
}

export async function chooseChild(files: SurveyedFile[], options: LanguageOptions): Promise<FoundCorpus> {
  const { sourceTier, targetTier, sourceColumn, targetColumn } = options;
  const choices = { sourceTier, targetTier, sourceColumn, targetColumn };
  const target = options.target ?? chooseTarget(files, options.source);
  const source = options.source ?? (await chooseSource(files, target, options.parentLanguage));
  return measureCorpus(childFiles(files, source, target, choices), source, target, choices);
}

/** From files that the user named as the parent's. */
export function givenParent(files: SurveyedFile[], target: string, language?: string): Promise<FoundCorpus> {
  const found = sourceLanguages(files, target);
  const source =
    language ??
    (found.length === 1 ? found[0]! : askFor("--parent-language", "Which language is the parent's?", found));
  const own = filesFor(files, source, target);
  return measureCorpus(own.length > 0 ? own : files, source, target);
}

/** The largest other language pair among the files, if it is larger than the child's. */
export async function findParent(
  files: SurveyedFile[],
  child: FoundCorpus,
  language?: string,
): Promise<FoundCorpus | undefined> {
  // A file that the child also reads would tie the parent to the child's text.
  const free = files.filter((file) => !child.files.some(({ path }) => path === file.path));
  const isComplete = (code: string) => filesFor(files, code, child.target).every((file) => free.includes(file));
  const languages = sourceLanguages(free, child.target).filter(
    (code) => isComplete(code) && (!language || sameLanguage(code, language)),
  );
  const [largest] = await measureEach(free, languages, child.target);
  return largest && (language || largest.pairs > child.pairs) ? largest : undefined;
}
