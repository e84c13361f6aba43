// Gillholm's study of Gawarbati: does a Hindi parent help a model that has 2,944 pairs to learn from?
import type { Model, System } from "kunar";
import { compare, experiment, languageModel, subwords, train, wordForWord } from "kunar";
import { corpora } from "./gawarbati-data.ts";
import { type Configuration, scales, type Transfer } from "./gawarbati-settings.ts";

const parameters = {
  scale: ["small", "smoke", "paper"],
  data: "data",
  child: ["auto", "gwt", "ur", "ks"],
  massive: true,
  /** "all", or some of the rows' names with commas between. */
  systems: "all",
} as const;

export default experiment("gawarbati", parameters, (choices) => {
  const { standard, optimized, kunar } = scales[choices.scale];
  const romanised = corpora(choices, "standard");
  const { child, hindi } = romanised;
  const parents: Record<string, Model> = {};

  function alone(name: string, settings: Configuration) {
    const vocabulary = subwords(child, { size: settings.piecesAlone, shared: false });
    return train(name, child, { ...settings.alone, vocabulary });
  }

  function transfer(name: string, parentName: string, settings: Transfer, data = romanised) {
    const vocabulary = subwords([data.hindi, data.child], { size: settings.pieces, balance: true });
    parents[parentName] = train(parentName, data.hindi, { ...settings.parent, vocabulary });
    return train(name, data.child, { ...settings.child, from: parents[parentName] });
  }

  const language = child.train.source.language;
  const rows: Record<string, (name: string) => System> = {
    word: () => wordForWord(child),
    llm: () => languageModel(child, { examples: 2, sourceName: language === "gwt" ? "Gawarbati" : undefined }),
    standard: (name) => alone(name, standard),
    optimized: (name) => alone(name, optimized),
    "transfer-standard": (name) => transfer(name, "parent-standard", standard),
    "transfer-optimized": (name) => transfer(name, "parent-optimized", optimized),
    kunar: (name) => transfer(name, "parent-kunar", kunar, corpora(choices, "shared")),
  };

  const names = choices.systems === "all" ? Object.keys(rows) : choices.systems.split(",");
  const systems = names.map((name) => {
    if (!rows[name]) throw new Error(`there is no system "${name}". Choose from: ${Object.keys(rows).join(", ")}.`);
    return [name, rows[name](name)];
  });

  const notes = [
    language !== "gwt" && `${language === "ur" ? "Urdu" : "Kashmiri"} stands in for Gawarbati.`,
    language === "ur" &&
      choices.massive &&
      choices.scale !== "paper" &&
      "The parent shares most of MASSIVE's English training lines with the child, which flatters transfer.",
  ];
  const note = notes.filter(Boolean).join(" ") || undefined;
  const results = [compare(Object.fromEntries(systems), child.test, { lowercase: true, note })];
  if (Object.keys(parents).length > 0) results.push(compare(parents, hindi.test, { name: "parents", lowercase: true }));
  return results;
});
