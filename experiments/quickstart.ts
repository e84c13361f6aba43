// Transfer learning in a few minutes, offline: a Hindi parent helps a model that has seen little Urdu.
import { compare, exclude, experiment, normalize, pairs, presets, split, subwords, train, transliterate } from "kunar";
import { phrasebook } from "./phrasebook.ts";

function corpus(name: string, language: "hi" | "ur", size: number) {
  return transliterate(normalize(pairs(phrasebook(language, size), { name, source: language, target: "en" })));
}

export default experiment("quickstart", () => {
  const urdu = split(corpus("urdu", "ur", 700), { dev: 100, test: 300 });
  const hindi = split(exclude(corpus("hindi", "hi", 12_000), [urdu]), { dev: 200 });
  const vocabulary = subwords([hindi, urdu], { size: 600, balance: true });

  const parent = train("parent", hindi, { ...presets.tiny, vocabulary, maxSteps: 750 });

  const onUrdu = { ...presets.tiny, batchTokens: 512, maxSteps: 800, validateEvery: 100, patience: 3 };
  const child = train("child", urdu, { ...onUrdu, from: parent });
  const alone = train("alone", urdu, onUrdu);

  return compare(
    { alone, child },
    { phrasebook: urdu.test },
    {
      note: "These scores are on a templated phrasebook, which is far easier than real text.",
    },
  );
});
