// Salini's study: how can a French-German model learn to write Swiss Standard German?
import type { System, Vectors } from "kunar";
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
import { choose, once } from "./choose.ts";
import { helvetisms } from "./helvetisms.ts";
import { corpora } from "./swiss-german-data.ts";
import { settingsAt } from "./swiss-german-settings.ts";

const parameters = { scale: ["small", "smoke", "paper"], data: "data", effort: 1, systems: "all" } as const;

export default experiment("swiss-german", parameters, ({ scale, data, effort, systems }) => {
  const { pieces, beam, both, single, fineTuning, langvar } = settingsAt(scale, effort);
  const { general, swiss, monolingual, tests } = corpora(scale, data);
  const terms = dictionary(helvetisms, { name: "helvetisms", source: "de-CH", target: "de" });

  // A tag before each source asks for a variety.
  const [german, helvetic] = [tag(general, "<2DE>"), tag(swiss, "<2CH>")];
  const varieties = concat([german, helvetic], { name: "varieties" });
  const vocabulary = subwords(varieties, { size: pieces });

  const reference = once(() => train("reference", german, { ...single, vocabulary }));
  const multilingual = once(() => train("multilingual", varieties, { ...both, vocabulary }));

  // An untagged German-to-French model gives the monolingual text its sources.
  const synthetic = once(() => {
    const backward = train("backward", concat([reverse(swiss), reverse(general)]), { ...single, vocabulary });
    return tag(backTranslate(backward, monolingual, { beam }), "<2CH>");
  });
  const withSynthetic = (real: typeof varieties) => ({ ...real, train: concat([real.train, synthetic()]) });
  const backTranslated = () => train("back-translation", withSynthetic(varieties), { ...both, vocabulary });

  // Chu et al.: the reference goes on with both varieties, and then with Swiss alone.
  const stages = { ...fineTuning, general: german, thenAlone: fineTuning };
  const mixed = () => mixedFineTune("mixed-finetuning", helvetic, { ...stages, from: reference() });

  // Kumar et al.: the decoder predicts word vectors, first the standard's and then the variety's, mapped onto those.
  const langvarPieces = () => subwords(varieties, { size: langvar.pieces });
  function vectors() {
    const { dimensions, epochs } = langvar;
    const learning = { vocabulary: langvarPieces(), dimensions, epochs, ngrams: true };
    const standard = wordVectors([general, swiss], { ...learning, name: "standard" });
    const variety = wordVectors([swiss, monolingual], { ...learning, name: "variety", from: standard });
    return { standard, variety: mapVectors(variety, { onto: standard }) };
  }
  /** Without vectors it is the ordinary model that has the same data and steps. */
  function twoStages(name: string, { standard, variety }: Record<string, Vectors> = {}) {
    const vocabulary = langvarPieces();
    const start = langvar.fromMultilingual ? { ...fineTuning, from: multilingual() } : { ...both, vocabulary };
    const from = train(`${name}-base`, varieties, { ...start, ...langvar.base, outputVectors: standard });
    return train(name, withSynthetic(helvetic), { ...fineTuning, ...langvar.fineTuning, from, outputVectors: variety });
  }

  const rows = {
    reference: () => underBothTags(reference()),
    rules: () => ({ CH: replaceTerms(reference(), terms, { letters: { ß: "ss" } }) }),
    multilingual: () => underBothTags(multilingual()),
    "back-translation": () => underBothTags(backTranslated()),
    "mixed-finetuning": () => underBothTags(mixed()),
    langvar: () => underBothTags(twoStages("langvar", vectors())),
    softmax: () => ({ CH: tag(twoStages("softmax"), "<2CH>") }),
  };
  const tagged = flatten(choose<Record<string, System>>(rows, systems));

  const note = scale === "paper" ? undefined : "All the Swiss text is law, so a gain on it mixes domain with variety.";
  const pairs = twins(tests.swiss, terms, { seenIn: swiss });
  return [
    compare(tagged, { ...tests, helvetisms: pairs.variety, twins: pairs.standard }, { note }),
    contrast(tagged, tests.swiss, terms, { name: "swiss", seenIn: swiss, letters: "ß" }),
  ];
});

function underBothTags(model: System) {
  return { CH: tag(model, "<2CH>"), DE: tag(model, "<2DE>") };
}

/** Names each system as in "reference-CH". */
function flatten(rows: Record<string, Record<string, System>>): Record<string, System> {
  return Object.fromEntries(
    Object.entries(rows).flatMap(([name, row]) =>
      Object.entries(row).map(([variety, system]) => [`${name}-${variety}`, system]),
    ),
  );
}
