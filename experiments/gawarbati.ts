// Gillholm's study of Gawarbati: does a Hindi parent help a model that has 2,944 pairs to learn from?
import type { Model, System } from "kunar";
import { compare, experiment, languageModel, subwords, train, wordForWord } from "kunar";
import { childData, parentData } from "./gawarbati-data.ts";
import { scales } from "./gawarbati-settings.ts";

const parameters = {
  scale: ["small", "smoke", "paper"],
  data: "data",
  child: ["auto", "gwt", "ur", "ks"],
  scheme: ["standard", "shared", "none"],
  massive: true,
  systems: "auto",
} as const;

type ConfigurationName = "standard" | "optimized";

export default experiment("gawarbati", parameters, (choices) => {
  const settings = scales[choices.scale];
  const child = childData(choices);
  const hindi = parentData(choices, child);
  const parents: Record<string, Model> = {};

  function alone(name: ConfigurationName) {
    const vocabulary = subwords(child, { size: settings[name].piecesAlone, shared: false });
    return train(name, child, { ...settings[name].alone, vocabulary });
  }

  function parent(name: ConfigurationName) {
    const vocabulary = subwords([hindi, child], { size: settings[name].pieces, balance: true });
    parents[name] = train(`parent-${name}`, hindi, { ...settings[name].parent, vocabulary });
    return parents[name];
  }

  const transfer = (name: ConfigurationName) =>
    train(`transfer-${name}`, child, { ...settings[name].child, from: parent(name) });

  const { language } = child.train.source;
  const rows: Record<string, () => System> = {
    word: () => wordForWord(child),
    llm: () => languageModel(child, { examples: 2, sourceName: language === "gwt" ? "Gawarbati" : undefined }),
    standard: () => alone("standard"),
    optimized: () => alone("optimized"),
    "transfer-standard": () => transfer("standard"),
    "transfer-optimized": () => transfer("optimized"),
    kunar: () => train("kunar", child, { ...settings.kunar, from: parent("standard") }),
  };

  const all = Object.keys(rows);
  // On two cores, a second parent would take the small scale far past its 45 minutes.
  const auto = choices.scale === "small" ? all.filter((name) => !name.endsWith("optimized")) : all;
  const systems = ({ all, auto }[choices.systems] ?? choices.systems.split(",")).map((name) => {
    if (!all.includes(name)) throw new Error(`there is no system "${name}". Choose from: ${all.join(", ")}.`);
    return [name, rows[name]!()];
  });

  const sharesEnglish = language === "ur" && choices.massive && choices.scale !== "paper";
  const notes = [
    language !== "gwt" && `${language === "ur" ? "Urdu" : "Kashmiri"} stands in for Gawarbati.`,
    sharesEnglish &&
      "The parent shares most of MASSIVE's English training lines with the child, which flatters transfer.",
  ];
  const note = notes.filter(Boolean).join(" ") || undefined;
  const results = [compare(Object.fromEntries(systems), child.test, { lowercase: true, note })];
  if (Object.keys(parents).length > 0) results.push(compare(parents, hindi.test, { name: "parents", lowercase: true }));
  return results;
});
