// Salini's study: how can a French-German model learn to write Swiss Standard German?
import type { System } from "kunar";
import {
  backTranslate,
  compare,
  concat,
  contrast,
  dictionary,
  experiment,
  mapVectors,
  mixedFineTune,
  replaceTerms,
  reverse,
  subwords,
  tag,
  train,
  twins,
  wordVectors,
} from "kunar";
import { choose, once, withEffort } from "./choose.ts";
import { helvetisms } from "./helvetisms.ts";
import { corpora } from "./swiss-german-data.ts";
import { scales } from "./swiss-german-settings.ts";

const parameters = { scale: ["small", "smoke", "paper"], data: "data", effort: 1, systems: "all" } as const;

export default experiment("swiss-german", parameters, ({ scale, data, effort, systems }) => {
  const { pieces, langvar, ...trainings } = scales[scale];
  const [both, single, fineTuning] = [trainings.both, trainings.single, trainings.fineTuning].map((settings) =>
    withEffort(settings, effort),
  );
  const { general, swiss, monolingual, tests } = corpora(scale, data);
  const terms = dictionary(helvetisms, { name: "helvetisms", source: "de-CH", target: "de" });

  const [german, helvetic] = [tag(general, "<2DE>"), tag(swiss, "<2CH>")];
  const varieties = concat([german, helvetic], { name: "varieties" });
  const vocabulary = subwords(varieties, { size: pieces });

  const reference = once(() => train("reference", german, { ...single, vocabulary }));
  const multilingual = once(() => train("multilingual", varieties, { ...both, vocabulary }));
  const synthetic = once(() => {
    const backward = train("backward", concat([reverse(swiss), reverse(general)]), { ...single, vocabulary });
    return tag(backTranslate(backward, monolingual, { beam: scale === "paper" ? 5 : 1 }), "<2CH>");
  });
  const withSynthetic = (real: typeof varieties) => ({ ...real, train: concat([real.train, synthetic()]) });

  /** Without `predictsVectors` it is the ordinary model that has the same data and steps. */
  function twoStages(name: string, predictsVectors: boolean) {
    const vocabulary = subwords(varieties, { size: langvar.pieces });
    const learning = { vocabulary, dimensions: langvar.dimensions, epochs: langvar.epochs, ngrams: true };
    const standard = predictsVectors ? wordVectors([general, swiss], { ...learning, name: "standard" }) : undefined;
    const variety =
      standard &&
      mapVectors(wordVectors([swiss, monolingual], { ...learning, name: "variety", from: standard }), {
        onto: standard,
      });
    const start = langvar.fromMultilingual ? { ...fineTuning, from: multilingual() } : { ...both, vocabulary };
    const from = train(`${name}-base`, varieties, { ...start, ...langvar.base, outputVectors: standard });
    return train(name, withSynthetic(helvetic), { ...fineTuning, ...langvar.fineTuning, from, outputVectors: variety });
  }

  const underBoth = (model: System) => ({ CH: tag(model, "<2CH>"), DE: tag(model, "<2DE>") });
  const rows: Record<string, () => Record<string, System>> = {
    reference: () => underBoth(reference()),
    rules: () => ({ CH: replaceTerms(reference(), terms, { letters: { ß: "ss" } }) }),
    multilingual: () => underBoth(multilingual()),
    "back-translation": () => underBoth(train("back-translation", withSynthetic(varieties), { ...both, vocabulary })),
    "mixed-finetuning": () => {
      const stages = { ...fineTuning, from: reference(), general: german, thenAlone: fineTuning };
      return underBoth(mixedFineTune("mixed-finetuning", helvetic, stages));
    },
    langvar: () => underBoth(twoStages("langvar", true)),
    softmax: () => ({ CH: tag(twoStages("softmax", false), "<2CH>") }),
  };
  const tagged = Object.fromEntries(
    Object.entries(choose(rows, systems)).flatMap(([name, row]) =>
      Object.entries(row).map(([variety, system]) => [`${name}-${variety}`, system]),
    ),
  );

  const note = scale === "paper" ? undefined : "All the Swiss text is law, so a gain on it mixes domain with variety.";
  const pairs = twins(tests.swiss, terms, { seenIn: swiss });
  return [
    compare(tagged, { ...tests, helvetisms: pairs.variety, twins: pairs.standard }, { note }),
    contrast(tagged, tests.swiss, terms, { name: "swiss", seenIn: swiss, letters: "ß" }),
  ];
});
