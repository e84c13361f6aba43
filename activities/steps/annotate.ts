import { type Entry, readEntries } from "../../datasets/dictionary/entries.ts";
import { annotate, packAnnotated, type Translation } from "../../model/training/annotated-text.ts";
import type { AnnotateOptions } from "../../plan/token-streams.ts";
import { compilePipeline } from "../../text/pipeline.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { TermFinder } from "../../text/terms.ts";
import { rememberLast } from "./remember.ts";
import { tokenStep } from "./token-step.ts";

const remember = rememberLast<{ tokenizer: Tokenizer; dictionary?: TermFinder<Translation> }>();

export const annotateStep = tokenStep<"annotate">("sentence", async ({ input, inputs, options: { inject } }) => {
  const identity = JSON.stringify([input("vocabulary"), inputs("dictionary"), inject]);
  const { tokenizer, dictionary } = await remember(identity, async () => {
    const tokenizer = loadVocabulary(input("vocabulary")).source;
    return { tokenizer, dictionary: inject && (await finderFor(input("dictionary"), inject, tokenizer)) };
  });
  return ({ source }) => packAnnotated(annotate(source.trim(), tokenizer, dictionary));
});

/** Without a word class, a single character is mostly a particle or the like. */
const isLikelyNoun = ({ source, target, wordClass }: Entry) =>
  wordClass ? wordClass === "noun" : [source, target].every((term) => [...term].length > 1);

async function finderFor(folder: string, inject: NonNullable<AnnotateOptions["inject"]>, tokenizer: Tokenizer) {
  const [own, other] = [compilePipeline(inject.own), compilePipeline(inject.other)];
  const translated = inject.found === "source" ? "target" : "source";
  return new TermFinder<Translation>(
    (await readEntries(folder)).map((entry) => {
      let ids: number[] | undefined;
      const translation = {
        isNoun: isLikelyNoun(entry),
        // Most entries of a large dictionary are never met.
        get ids() {
          ids ??= tokenizer.encodeInside(other(entry[translated]));
          return ids;
        },
      };
      return [own(entry[inject.found]), translation];
    }),
  );
}
