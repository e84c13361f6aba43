// Drafts the translations that files lack, into copies of them.
import { existsSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { countOf } from "../datasets/counts.ts";
import { commonFolder, findCorpusFiles } from "../datasets/find-files.ts";
import { isZip, openInput, withoutCompression } from "../datasets/formats/archives.ts";
import { ColumnError } from "../datasets/formats/columns.ts";
import { asPartOfName, type Copy, type Drafter, draftedText, isDraftText } from "../datasets/formats/drafts.ts";
import { isVerseList } from "../datasets/formats/ebible.ts";
import type { CorpusFile } from "../datasets/formats/format.ts";
import { sameLanguage } from "../datasets/formats/language.ts";
import { formatOf } from "../datasets/formats/registry.ts";
import { writeNewFile } from "../datasets/formats/write-files.ts";
import type { Translator } from "../model/translating/translator.ts";
import { isUserError, UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import { parseRead, type ReadOptions } from "../plan/steps/sources.ts";
import type { TranslateOptions } from "../plan/steps/translate.ts";
import { defaultTagOf, languageUnder } from "../plan/tags.ts";
import { type ListedDraft, type Listing, printListing, type WrittenCopy } from "./draft-listing.ts";
import { entryAt } from "./given-files.ts";
import { interruption } from "./interruption.ts";
import { descriptionIn, findModelFolder, openTranslator } from "./open-translator.ts";
import { report, reportFailure } from "./output.ts";

export interface FileOptions {
  search: TranslateOptions;
  choices: Pick<ReadOptions, "format" | "sourceTier" | "targetTier" | "sourceColumn" | "targetColumn">;
  output?: string;
}

/** A reason to leave a file alone, which is a failure only if nothing else could be done. */
class PassedOver extends UserError {}

/** `named` is whether the user named the copy, and so means this very file to be drafted. */
async function copiesOf(file: CorpusFile, options: ReadOptions, drafter: Drafter, named: boolean): Promise<Copy[]> {
  if (isZip(file.name)) throw new PassedOver(`${file.name} is an archive. Unpack it first.`);
  const input = await openInput(file);
  const format = await formatOf(input, options);
  if (!format) {
    const label = withoutCompression(file.name).replace(/\.txt$/i, "");
    if (!named && options.source !== options.target && sameLanguage(extname(label).slice(1), options.target!)) {
      throw new PassedOver(`${file.name} is named as a text in "${options.target}" already.`);
    }
    return [{ ending: ".txt", isPlain: true, content: draftedText(input, drafter) }];
  }
  if (!format.drafting) {
    throw new PassedOver(
      `${file.name}: drafts cannot be written into ${format.name} files. Make a table of it with "kunar read --output NAME.tsv", and translate that.`,
    );
  }
  if ((await format.drafting.isCopy(input)) && !(named && format.name === "elan")) {
    const remedy = format.name === "elan" ? "name a new file with --output" : "delete its two columns of drafts";
    throw new PassedOver(`${file.name} has drafts already. To draft it again, ${remedy}.`);
  }
  return format.drafting.copies(input, options, drafter);
}

/** story.drafts.eaf, and notes.en.drafts.txt for notes.txt or notes.ur. */
function nameOfCopy(path: string, { part, ending, isPlain }: Copy, { source, target }: ReadOptions): string {
  const name = basename(withoutCompression(path));
  const withoutEnding = (text: string) => text.slice(0, text.length - extname(text).length);
  if (!isPlain) {
    const sheet = part ? `.${asPartOfName(part)}` : "";
    return `${withoutEnding(name)}${sheet}.drafts${ending ?? extname(name)}`;
  }
  const bare = name.replace(/\.txt$/i, "");
  return `${extname(bare) === `.${source}` ? withoutEnding(bare) : bare}.${target}.drafts.txt`;
}

function checkNamedOutput(output: string, file: CorpusFile, copies: Copy[]): void {
  if (copies.length > 1) throw new UserError(`${file.name} gives a file for each sheet, so --output must be a folder.`);
  const ending = copies[0]?.ending ?? extname(withoutCompression(file.name));
  if (copies[0]?.isPlain || extname(output).toLowerCase() === ending.toLowerCase()) return;
  throw new UserError(`the copy of ${file.name} can only be written as ${ending}. End the name ${output} so.`);
}

export async function draftFiles(
  translator: Pick<Translator, "languages" | "candidates">,
  given: string[],
  { search, choices, output }: FileOptions,
  signal?: AbortSignal,
): Promise<Listing & { failures: string[] }> {
  const options = parseRead(given, { ...translator.languages, ...choices });
  // Plain text needs no partner here.
  const found = await findCorpusFiles({ ...options, target: undefined }, process.cwd(), report);
  const files = found.filter(({ path }) => !isVerseList(path)).map(({ path }) => ({ name: relative(".", path), path }));
  const isNamed = !!output && !output.endsWith(sep) && !entryAt(output)?.isDirectory() && extname(output) !== "";
  if (isNamed && files.length > 1) {
    throw new UserError(`translate: there are ${files.length} files, so --output must be a folder, as in "drafts/".`);
  }
  const base = commonFolder(files.map(({ path }) => path));
  const folderFor = ({ path }: CorpusFile) => (output ? join(output, relative(base, dirname(path))) : dirname(path));

  const written: WrittenCopy[] = [];
  const drafts: ListedDraft[][] = [];
  async function draftFile(file: CorpusFile): Promise<void> {
    let [own, path] = [[] as ListedDraft[], ""];
    const drafter: Drafter = async (rows) => {
      const texts = rows.map(({ source }) => source);
      const best = (await translator.candidates(texts, { ...search, signal })).map(([first]) => first!);
      for (const [index, { source, origin, speaker, start, end }] of rows.entries()) {
        const { text: draft, confidence } = best[index]!;
        own.push({ confidence, file: path, origin, start, end, speaker, source, draft });
      }
      return best;
    };
    const copies = await copiesOf(file, options, drafter, isNamed);
    if (isNamed) checkNamedOutput(output!, file, copies);
    const before = written.length;
    for (const copy of copies) {
      own = [];
      path = relative(".", isNamed ? output! : join(folderFor(file), nameOfCopy(file.path, copy, options)));
      if (existsSync(path)) {
        const taken = `${path} exists, and is never overwritten. Move it away, or choose another --output.`;
        throw written.some((other) => other.output === path)
          ? new UserError(`${file.name}: ${taken}`)
          : new PassedOver(taken);
      }
      if (!(await writeNewFile(path, copy.content, () => own.length > 0))) continue;
      written.push({ input: file.name, output: path, drafts: own.length });
      drafts.push(own);
      report(`${path}: ${countOf(own.length, "draft")}`);
      if (copy.remark) report(copy.remark);
      if (copy.ending === ".csv") report(`${path} is CSV, since workbooks cannot be written`);
      if (copy.isPlain && !isDraftText(path)) {
        report(
          `${path} is not named NAME.${options.target}.drafts.txt, so "read" may take it for a person's translation`,
        );
      }
    }
    if (written.length === before) report(`${file.name}: nothing lacks a translation, so no copy was written`);
  }

  // One bad file does not hold up the others.
  const [failures, passedOver]: [string[], string[]] = [[], []];
  for (const file of files) {
    await draftFile(file).catch((error) => {
      if (signal?.aborted || !isUserError(error)) throw error;
      const isListed = given.some((path) => resolve(path) === file.path);
      (error instanceof PassedOver || (error instanceof ColumnError && !isListed) ? passedOver : failures).push(
        error.message,
      );
    });
  }
  if (passedOver.length === files.length) failures.push(...passedOver);
  else for (const reason of passedOver) report(`passed over: ${reason}`);
  return { files: written, drafts: drafts.flat().sort((a, b) => a.confidence - b.confidence), failures };
}

/** The tag says which language is written, and so which texts lack a translation. */
function languagesUnder(sides: Sides, tag = defaultTagOf(sides.source)): Translator["languages"] {
  const target = languageUnder(sides, tag);
  if (target) return { source: sides.source.language, target };
  throw new UserError(
    `This model's tags (${sides.source.tags!.join(", ")}) name several languages. Choose one with --tag.`,
  );
}

export async function translateFiles(
  reference: string,
  given: string[],
  options: FileOptions & { threads?: number; json?: boolean; csv?: boolean },
): Promise<void> {
  const folder = await findModelFolder(reference);
  const languages = languagesUnder(descriptionIn(folder).sides, options.search.tag);
  const translator = { ...(await openTranslator(folder, options.threads)), languages };
  const signal = interruption("interrupted; the copies named above are whole, and no other was written.");
  const { failures, ...listing } = await draftFiles(translator, given, options, signal).finally(translator.free);
  // Before the listing, whose reader may close the pipe and so end this process.
  if (failures.length > 0) reportFailure(new UserError(failures.join("\n")));
  if (listing.files.length > 0 || failures.length === 0) await printListing(listing, options);
}
