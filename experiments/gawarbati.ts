// Gillholm's study of Gawarbati: does a Hindi parent help a model that has 2,944 pairs to learn from?
import type { Model, Splits, System } from "kunar";
import { compare, experiment, languageModel, pretrained, subwords, train, wordForWord } from "kunar";
import { choose, type Limited, withEffort } from "./choose.ts";
import { caveat, corpora } from "./gawarbati-data.ts";
import { scales } from "./gawarbati-settings.ts";

const parameters = {
  scale: ["small", "smoke", "paper"],
  data: "data",
  child: ["auto", "gwt", "ur", "ks"],
  scheme: ["auto", "standard", "shared", "none"],
  massive: true,
  effort: 1,
  systems: "auto",
  /** An OPUS-MT model into English, by name or folder, as one more parent. */
  published: "",
} as const;

export default experiment("gawarbati", parameters, (choices) => {
  const settings = scales[choices.scale];
  const { child, hindi } = corpora(choices, "standard");
  const fit = (name: string, data: Splits, options: Limited) => train(name, data, withEffort(options, choices.effort));
  const parents: Record<string, Model> = {};

  // The baseline: the child's pairs and nothing else.
  function alone(name: "standard" | "optimized") {
    const vocabulary = subwords(child, { size: settings[name].piecesAlone, shared: false });
    return fit(name, child, { ...settings[name].alone, vocabulary });
  }

  // The thesis: romanise both languages, share a vocabulary, train on Hindi, and go on with the child.
  function transfer(name: "standard" | "optimized") {
    const vocabulary = subwords([hindi, child], { size: settings[name].pieces, balance: true });
    parents[name] = fit(`parent-${name}`, hindi, { ...settings[name].parent, vocabulary });
    return fit(`transfer-${name}`, child, { ...settings[name].child, from: parents[name] });
  }

  // Kunar's recipe: spell the two alike, and let the child extend a vocabulary that is the parent's own.
  function kunar() {
    const alike = corpora(choices, "shared");
    const vocabulary = subwords(alike.hindi, { size: settings.standard.pieces });
    parents.kunar = fit("parent-kunar", alike.hindi, { ...settings.kunar.parent, vocabulary });
    return fit("kunar", alike.child, { ...settings.kunar.child, from: parents.kunar });
  }

  // A published parent learnt no romanised text, so the child keeps its own script.
  function published() {
    parents.published = pretrained(choices.published, { name: "parent" });
    return fit("published", corpora(choices, "none").child, { ...settings.kunar.child, from: parents.published });
  }

  const sourceName = child.train.source.language === "gwt" ? "Gawarbati" : undefined;
  const rows: Record<string, () => System> = {
    word: () => wordForWord(child),
    llm: () => languageModel(child, { examples: 2, sourceName }),
    standard: () => alone("standard"),
    optimized: () => alone("optimized"),
    "transfer-standard": () => transfer("standard"),
    "transfer-optimized": () => transfer("optimized"),
    kunar,
    ...(choices.published && { published }),
  };
  // On two cores, a third parent would take the small scale far past its 45 minutes.
  const usual = Object.keys(rows).filter((name) => choices.scale !== "small" || !name.endsWith("optimized"));
  const systems = choose(rows, choices.systems === "auto" ? usual.join() : choices.systems);

  const results = [compare(systems, child.test, { lowercase: true, note: caveat(choices) })];
  if (Object.keys(parents).length > 0) results.push(compare(parents, hindi.test, { name: "parents", lowercase: true }));
  return results;
});
