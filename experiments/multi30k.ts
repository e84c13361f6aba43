// German to English on Multi30k (Elliott et al. 2016), a check of the trainer against a well-known corpus.
// `--set data=DIR`: DIR/multi30k holds train, dev and test, each as .de and .en, untokenised, plain or gzip.
import { compare, experiment, normalize, presets, read, split, subwords, train } from "kunar";

export default experiment("multi30k", { data: "data", seed: 1 }, ({ data, seed }) => {
  const part = (name: string) => read(`${data}/multi30k/${name}`, { name, source: "de", target: "en" });
  const captions = split(normalize(part("train")), { dev: part("dev"), test: part("test") });

  const transformer = train("transformer", captions, {
    ...presets.small,
    vocabulary: subwords(captions, { size: 6000 }),
    dropout: 0.2,
    maxSteps: 1500,
    validateEvery: 500,
    seed,
  });

  return compare({ transformer }, { "flickr-2016": captions.test });
});
