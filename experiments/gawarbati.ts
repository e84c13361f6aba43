// Gillholm's study of Gawarbati: does a Hindi parent help a model that has 2,944 pairs to learn from?
import type { Model, Splits, System } from "kunar";
import { compare, experiment, languageModel, pretrained, subwords, train, wordForWord } from "kunar";
import { choose, type Limited, withEffort } from "./choose.ts";
import { childData, parentData } from "./gawarbati-data.ts";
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

type ConfigurationName = "standard" | "optimized";

export default experiment("gawarbati", parameters, (choices) => {
  const settings = scales[choices.scale];
  const parents: Record<string, Model> = {};

  function corpora(usualScheme: "standard" | "shared" | "none") {
    const spelt = { ...choices, scheme: choices.scheme === "auto" ? usualScheme : choices.scheme };
    const child = childData(spelt);
    return { child, hindi: parentData(spelt, child) };
  }
  const { child, hindi } = corpora("standard");

  const fit = (name: string, data: Splits, options: Limited) => train(name, data, withEffort(options, choices.effort));

  function alone(name: ConfigurationName) {
    const vocabulary = subwords(child, { size: settings[name].piecesAlone, shared: false });
    return fit(name, child, { ...settings[name].alone, vocabulary });
  }

  function parent(name: ConfigurationName) {
    const vocabulary = subwords([hindi, child], { size: settings[name].pieces, balance: true });
    parents[name] = fit(`parent-${name}`, hindi, { ...settings[name].parent, vocabulary });
    return parents[name];
  }

  const transfer = (name: ConfigurationName) =>
    fit(`transfer-${name}`, child, { ...settings[name].child, from: parent(name) });

  function kunar() {
    const { child, hindi } = corpora("shared");
    const vocabulary = subwords(hindi, { size: settings.standard.pieces });
    parents.kunar = fit("parent-kunar", hindi, { ...settings.kunar.parent, vocabulary });
    return fit("kunar", child, { ...settings.kunar.child, from: parents.kunar });
  }

  function published() {
    parents.published = pretrained(choices.published, { name: "parent" });
    // It learnt no romanised text, so the child keeps its own script.
    return fit("published", corpora("none").child, { ...settings.kunar.child, from: parents.published });
  }

  const { language } = child.train.source;
  const rows: Record<string, () => System> = {
    word: () => wordForWord(child),
    llm: () => languageModel(child, { examples: 2, sourceName: language === "gwt" ? "Gawarbati" : undefined }),
    standard: () => alone("standard"),
    optimized: () => alone("optimized"),
    "transfer-standard": () => transfer("standard"),
    "transfer-optimized": () => transfer("optimized"),
    kunar,
    ...(choices.published && { published }),
  };

  // On two cores, a third parent would take the small scale far past its 45 minutes.
  const auto =
    choices.scale === "small"
      ? Object.keys(rows)
          .filter((name) => !name.endsWith("optimized"))
          .join()
      : "all";
  const systems = choose(rows, choices.systems === "auto" ? auto : choices.systems);

  const sharesEnglish = language === "ur" && choices.massive && choices.scale !== "paper";
  const notes = [
    language !== "gwt" && `${language === "ur" ? "Urdu" : "Kashmiri"} stands in for Gawarbati.`,
    sharesEnglish &&
      "The parent shares most of MASSIVE's English training lines with the child, which flatters transfer.",
  ];
  const note = notes.filter(Boolean).join(" ") || undefined;
  const results = [compare(systems, child.test, { lowercase: true, note })];
  if (Object.keys(parents).length > 0) results.push(compare(parents, hindi.test, { name: "parents", lowercase: true }));
  return results;
});
