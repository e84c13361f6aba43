// The body of docs/steps.md.
import { presets } from "../../plan/presets.ts";
import { sizedDefaults } from "../../plan/sizing.ts";
import { type Export, publicExports, type Signature } from "./exports.ts";
import { code, table } from "./markdown.ts";
import { literal, type OptionRow, optionTable } from "./options.ts";

/** Each export, under its topic and the page that explains it. */
const topics: Record<string, Record<string, string>> = {
  Experiments: { experiments: "experiment", configuration: "defineConfig" },
  "Reading corpora": { formats: "read", opus: "opus", corpora: "pairs" },
  "Cleaning and dividing": {
    text: "normalize transliterate",
    filter: "filter",
    corpora: "split exclude sample concat reverse",
  },
  "Documents and loanwords": { alignment: "documents align asDocuments alternate overlap sharingWords" },
  Dictionaries: { dictionaries: "dictionary mergeDictionaries singleSenses pivot induceDictionary asPairs coverage" },
  "Vocabularies and vectors": {
    text: "subwords targetOnly",
    words: "segmenter",
    vectors: "wordVectors readVectors mapVectors",
  },
  Training: {
    training: "train presets model",
    pretrained: "pretrained",
    pretraining: "pretrain",
    varieties: "tag backTranslate trainWithBackTranslation mixedFineTune",
  },
  Translating: {
    translating: "translate ensemble exportModel loadTranslator",
    baselines: "wordForWord languageModel outputOf",
  },
  Scoring: { scores: "compare", terms: "contrast twins replaceTerms terminology chooseTerms withhold" },
};

const namesIn = (pages: Record<string, string>) =>
  Object.entries(pages).flatMap(([page, names]) => names.split(" ").map((name) => ({ name, page })));

const linkTo = (name: string) => `[${code(name)}](#${name.toLowerCase()})`;

/** The schema's default for these holds only for some sizes of corpus. */
function markSized(rows: OptionRow[]): OptionRow[] {
  const cases = [1, 1e9].flatMap((pairs) => [sizedDefaults(pairs, false), sizedDefaults(pairs, true, true)]);
  const valuesOf = (name: string) => cases.map((options) => JSON.stringify(options[name as keyof typeof options]));
  return rows.map(([name, takes, byDefault, meaning]) => {
    const varies = new Set(valuesOf(name.replaceAll("`", ""))).size > 1;
    return [name, takes, varies ? "[sized](training.md)" : byDefault, meaning];
  });
}

function presetTable(): string {
  const all: Record<string, unknown>[] = Object.values(presets);
  const names = [...new Set(all.flatMap(Object.keys))];
  const rows = names.map((name) => [code(name), ...all.map((preset) => (name in preset ? literal(preset[name]) : ""))]);
  return table(["Option", ...Object.keys(presets).map(code)], rows);
}

function optionParagraphs(name: string, { options, inherits }: Signature, ofTrain: OptionRow[]): string[] {
  if (name === "train") return [optionTable(markSized(options))];
  const isIn = (rows: OptionRow[]) => (row: OptionRow) => rows.some((other) => other.join() === row.join());
  const isTraining = options.filter(isIn(ofTrain)).length > ofTrain.length / 2;
  const own = isTraining ? options.filter((row) => !isIn(ofTrain)(row)) : options;
  const tables = own.length > 0 ? [optionTable(own)] : [];
  if (!isTraining && !inherits?.includes("TrainSettings")) return tables;
  const lacking = isTraining
    ? ofTrain.map(([option]) => option).filter((option) => !options.some(([other]) => other === option))
    : [...inherits!.matchAll(/"(\w+)"/g)].map(([, option]) => code(option!));
  const missing = lacking.filter((option) => !own.some(([other]) => other === option));
  return [
    ...tables,
    `It also takes the options of ${linkTo("train")}${missing.length > 0 ? `, except ${missing.join(" and ")}` : ""}.`,
  ];
}

function entry({ name, purpose, signatures }: Export, page: string, ofTrain: OptionRow[]): string[] {
  const see = `See [${page}](${page}.md).`;
  if (name === "presets") return ["### presets", `${purpose} ${see}`, presetTable()];
  const overloads = signatures.flatMap((signature, index) => [
    code(signature.text),
    `${signature.purpose} ${index === 0 ? see : ""}`.trim(),
    ...optionParagraphs(name, signature, ofTrain),
  ]);
  return [`### ${name}`, ...overloads.filter(Boolean)];
}

export function stepsReference(): string {
  const all = publicExports();
  const values = new Map(all.filter(({ isType }) => !isType).map((found) => [found.name, found]));
  const listed = Object.values(topics).flatMap((pages) => namesIn(pages).map(({ name }) => name));
  const stray = [...values.keys(), ...listed].find((name) => values.has(name) !== listed.includes(name));
  if (stray) throw new Error(`${stray} must be both exported by index.ts and under a topic in scripts/docs/steps.ts.`);

  const ofTrain = values.get("train")!.signatures[0]!.options;
  const contents = Object.entries(topics).map(([topic, pages]) => [
    topic,
    namesIn(pages)
      .map(({ name }) => linkTo(name))
      .join(", "),
  ]);
  const sections = Object.entries(topics).flatMap(([topic, pages]) => [
    `## ${topic}`,
    ...namesIn(pages).flatMap(({ name, page }) => entry(values.get(name)!, page, ofTrain)),
  ]);
  const types = all.filter(({ isType }) => isType).map(({ name }) => code(name));
  return [table(["Topic", "Functions"], contents), ...sections, "## Types", `${types.sort().join(", ")}.`].join("\n\n");
}
