// Sangjie Duanzhu and Cairangjia's study: can a dictionary and monolingual text make up for missing Tibetan-Chinese pairs?
import type { Model } from "kunar";
import {
  backTranslate,
  chooseTerms,
  compare,
  coverage,
  experiment,
  pretrain,
  reverse,
  sample,
  subwords,
  targetOnly,
  terminology,
  train,
  withhold,
} from "kunar";
import { choose, once, withEffort } from "./choose.ts";
import { corpora } from "./tibetan-data.ts";
import { scales } from "./tibetan-settings.ts";

const parameters = {
  scale: ["small", "smoke", "paper"],
  data: "data",
  direction: ["auto", "bo-zh", "zh-bo", "both"],
  scoreOn: ["test", "dev"],
  effort: 1,
  systems: "all",
} as const;

type Language = "bo" | "zh";

export default experiment("tibetan", parameters, ({ scale, data, direction, scoreOn, effort, systems }) => {
  const { pieces, shapes, synthetic, ...settings } = scales[scale];
  const limited = <Name extends keyof typeof settings>(name: Name) => withEffort(settings[name], effort);
  const { few, texts, words, dictionary } = corpora(scale, data);
  coverage(dictionary, texts.bo);
  coverage(dictionary, texts.zh);

  // Few terms are missing from the pairs by chance, so below scale `paper` the pairs that hold some are withheld.
  const terms =
    scale === "paper"
      ? dictionary
      : chooseTerms(dictionary, few[scoreOn], { seenIn: few, minPairs: scale === "small" ? 8 : 0, maxPairs: 50 });
  const kept = scale === "paper" ? few : withhold(few, terms);
  const pairsInto = { zh: kept, bo: reverse(kept) };

  const joint = subwords([texts.bo, texts.zh], { size: pieces, segmenter: words });
  const vocabularyFor = (target: Language) => targetOnly(joint, [pairsInto[target], texts[target]]);
  const parentWith = (name: string, noise: "bart" | "dictionary" | "mixed") =>
    once(() => {
      const options = { ...shapes.pretrained, ...limited("pretraining"), vocabulary: joint, noise };
      return pretrain(
        `${name}-pretraining`,
        [texts.bo, texts.zh],
        noise === "bart" ? options : { ...options, dictionary },
      );
    });
  const parents = {
    bart: parentWith("bart", "bart"),
    ptmdi: parentWith("ptmdi", "dictionary"),
    mixed: parentWith("mixed", "mixed"),
  };
  const supervisedInto = (target: Language) =>
    once(() =>
      train(`transformer-${target}`, pairsInto[target], {
        ...shapes.plain,
        ...limited("supervised"),
        vocabulary: vocabularyFor(target),
      }),
    );
  const supervised = { bo: supervisedInto("bo"), zh: supervisedInto("zh") };

  function study(source: Language, target: Language) {
    const [pairs, vocabulary] = [pairsInto[target], vocabularyFor(target)];
    const fineTuned = (name: keyof typeof parents) => () =>
      train(`${name}-${target}`, pairs, { ...limited("fineTuning"), from: parents[name](), vocabulary });
    const rows: Record<string, () => Model> = {
      transformer: supervised[target],
      "back-translation": () => {
        const made = backTranslate(supervised[source](), sample(texts[target], { size: synthetic.size }), {
          beam: synthetic.beam,
        });
        const options = { ...shapes.plain, ...limited("withSynthetic"), vocabulary, mix: [{ data: made }] };
        return train(`back-translation-${target}`, pairs, options);
      },
      bart: fineTuned("bart"),
      ptmdi: fineTuned("ptmdi"),
      mixed: fineTuned("mixed"),
    };
    const [models, name] = [choose(rows, systems), `${source}-${target}`];
    const note =
      scale === "paper"
        ? undefined
        : "Classical Buddhist text. Most of the dictionary is induced from pairs that no model trains on.";
    return [
      compare(models, pairs[scoreOn], { name, note }),
      terminology(models, pairs[scoreOn], terms, { name, seenIn: pairs }),
    ];
  }

  const wanted = direction !== "auto" ? direction : scale === "small" ? "bo-zh" : "both";
  return [wanted !== "zh-bo" && study("bo", "zh"), wanted !== "bo-zh" && study("zh", "bo")];
});
