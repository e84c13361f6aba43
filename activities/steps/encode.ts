import { encodePair } from "../../model/batch.ts";
import { loadVocabulary, type Vocabulary } from "../../text/subwords/vocabulary.ts";
import { rememberLast } from "./remember.ts";
import { tokenStep } from "./token-step.ts";

const rememberVocabulary = rememberLast<Vocabulary>();

export const encodeStep = tokenStep<"encode">("pair", async ({ input }) => {
  // Its cache of words stays warm from shard to shard.
  const vocabulary = await rememberVocabulary(input("vocabulary"), () => loadVocabulary(input("vocabulary")));
  return (pair) => encodePair(vocabulary, pair);
});
