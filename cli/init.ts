import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { countOf, formatCount } from "../datasets/counts.ts";
import type { CorpusFile } from "../datasets/formats/format.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { sourceSchema } from "../plan/steps/sources.ts";
import { scriptOf } from "../text/language.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { entryAt, filesAt } from "./given-files.ts";
import { chooseChild, findParent, givenParent, type LanguageOptions } from "./init-choice.ts";
import { enoughPairs, type FoundCorpus } from "./init-corpora.ts";
import { divideFiles } from "./init-parts.ts";
import { pathsFor } from "./init-paths.ts";
import { type SurveyedFile, survey } from "./init-survey.ts";
import { experimentText, heldOutSize, type PlannedCorpus, schemeFor } from "./init-template.ts";
import { refuseToOverwrite, writeNewFiles } from "./new-files.ts";
import { type OutputOptions, printResult } from "./output.ts";
import { excerpt } from "./printable.ts";

interface InitOptions extends OutputOptions, LanguageOptions {
  parent?: string[];
}

/** What to write, and what to say of it. */
interface Draft {
  texts: Record<string, string>;
  lines: string[];
  found?: object;
}

const experimentName = "experiment.ts";
/** One each for dev and test, and some that training can keep after filtering. */
const fewestPairs = 5;

const shellWord = (text: string) => (/^[\w./][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

async function listFiles(given: string[]): Promise<CorpusFile[]> {
  const files = new Map<string, CorpusFile>();
  for (const path of given) {
    const found = await filesAt(path);
    if (found.length === 0) throw new UserError(`There is no file ${path}.`);
    for (const file of found) files.set(file.path, file);
  }
  return [...files.values()];
}

/** Two text files that are named outright need no language in their names: they are the source, then the target. */
async function corpusFilesIn(files: CorpusFile[], given: string[], asked: string[]): Promise<SurveyedFile[]> {
  const surveyed = await survey(files, asked);
  const isListedPair = given.length === 2 && given.every((path) => entryAt(path)?.isFile());
  if (surveyed.length > 0 || given.length === 0) return surveyed;
  if (isListedPair) return files.map((file) => ({ ...file, format: "text", tiered: false, sources: [], targets: [] }));
  throw noCorpusIn(given.join(", "));
}

const noCorpusIn = (place: string) =>
  new UserError(
    `There is no parallel text in ${place}. Name line-parallel files like train.ur and train.en, or list two, the source first.`,
  );

function quickStart(): Draft {
  const packaged = (name: string) => readFileSync(join(packageRoot, "experiments", name), "utf8");
  return {
    texts: { [experimentName]: packaged("quickstart.ts"), "phrasebook.ts": packaged("phrasebook.ts") },
    lines: ["Found no parallel text, so this is the quick start, which brings its own."],
  };
}

function describeCorpus(
  title: string,
  { source, target, files, pairs, untranslated, sample, notes }: FoundCorpus,
): string[] {
  const formats = [...new Set(files.map(({ format }) => format))].join(", ");
  const size = `${pairs === enoughPairs ? "over " : ""}${countOf(pairs, "translated sentence")}`;
  const rest = untranslated > 0 ? `, and ${formatCount(untranslated)} with a side missing` : "";
  const fileCount = countOf(new Set(files.map(({ path }) => path)).size, "file");
  return [
    `${title}: ${source} to ${target}, ${size}${rest}, in ${fileCount} (${formats})`,
    ...(sample ?? []).map((text) => `    ${excerpt(text)}`),
    ...notes.map((note) => `  Note: ${note}`),
  ];
}

function checkEnough({ source, target, pairs }: FoundCorpus): void {
  if (pairs >= fewestPairs) return;
  throw new UserError(
    `The files have ${countOf(pairs, "sentence")} in ${source} with a translation in ${target}, and an experiment needs ` +
      `at least ${fewestPairs}. To see what they hold: kunar inspect FILE`,
  );
}

async function planCorpus({ files, ...corpus }: FoundCorpus, folder: string): Promise<PlannedCorpus> {
  const { train, dev, test } = divideFiles(files);
  const own = (part: SurveyedFile[]) => (part.length > 0 ? pathsFor(part, folder) : undefined);
  return { ...corpus, paths: await pathsFor(train, folder), dev: await own(dev), test: await own(test) };
}

function describeHeldOut(corpus: PlannedCorpus): string {
  const drawn = `${countOf(heldOutSize(corpus.pairs), "sentence")} drawn from the corpus`;
  return `Dev is ${corpus.dev?.join(", ") ?? drawn}. Test is ${corpus.test?.join(", ") ?? drawn}.`;
}

async function draftExperiment(
  folder: string,
  files: SurveyedFile[],
  parentFiles: SurveyedFile[],
  options: InitOptions,
): Promise<Draft> {
  const child = await chooseChild(files, options);
  const { target } = child;
  const { parentLanguage } = options;
  const found = options.parent
    ? await givenParent(parentFiles, target, parentLanguage)
    : await findParent(files, child, parentLanguage);
  for (const corpus of found ? [child, found] : [child]) checkEnough(corpus);

  const fromOpus = parentLanguage && {
    source: parentLanguage,
    target,
    choices: {},
    pairs: enoughPairs,
    script: scriptOf(parentLanguage),
  };
  const planned = await planCorpus(child, folder);
  const parent = found ? await planCorpus(found, folder) : fromOpus || undefined;
  const used = new Set([...child.files, ...(found?.files ?? [])].map(({ path }) => path));
  const unused = [...new Set(files.filter(({ path }) => !used.has(path)).map(({ name }) => name))];
  const scheme = schemeFor(planned, parent);
  const lines = [
    ...describeCorpus("Corpus", child),
    ...(found ? describeCorpus("Parent", found) : []),
    !found && parent && `Parent: ${parent.source} to ${target}, all that OPUS has. It is downloaded on the first run.`,
    !parent &&
      "No parent. A small corpus gains much from one in a related language: see --parent and --parent-language.",
    scheme && `The two scripts differ, so the source text is romanised (scheme "${scheme}").`,
    describeHeldOut(planned),
    unused.length > 0 && `Left out, as not ${child.source} with ${target}: ${excerpt(unused.join(", "), 300)}`,
    !planned.paths!.some((path) => path.includes("*")) && "The files are listed by name, so add new ones to the list.",
  ].filter((line) => typeof line === "string");
  return {
    texts: { [experimentName]: experimentText(planned, parent) },
    lines,
    found: { corpus: planned, parent, unused },
  };
}

export async function initCommand(first: string, more: string[], options: InitOptions): Promise<void> {
  // In `kunar init *.eaf`, the first is no folder.
  const [folder, given] = entryAt(first)?.isFile() || first.includes("*") ? [".", [first, ...more]] : [first, more];
  refuseToOverwrite(folder, [experimentName]);
  const asked = [options.source, options.target, options.parentLanguage].flatMap((code) => code ?? []);
  for (const source of asked) parseOptions("init", sourceSchema.pick({ source: true }), { source });

  const parents = await listFiles(options.parent ?? []);
  const listed = given.length > 0 ? await listFiles(given) : await filesAt(folder);
  const own = listed.filter((file) => !parents.some(({ path }) => path === file.path));
  const files = await corpusFilesIn(own, given, asked);
  const expectsCorpus = asked.length > 0 || options.parent || own.some(({ name }) => name.endsWith(".txt"));
  if (files.length === 0 && expectsCorpus) throw noCorpusIn(folder);
  const parentFiles = await corpusFilesIn(parents, options.parent ?? [], asked);
  const { texts, lines, found } =
    files.length > 0 ? await draftExperiment(resolve(folder), files, parentFiles, options) : quickStart();

  const written = writeNewFiles(folder, texts);
  const next = `${relative(".", folder) ? `cd ${shellWord(folder)} && ` : ""}kunar run ${experimentName}`;
  printResult(options, { written, next, ...found }, () => [
    ...lines,
    "",
    `Wrote ${written.join(" and ")}. Next:`,
    `    ${next}`,
  ]);
}
