import { readEntries } from "../datasets/dictionary/entries.ts";
import { annotate, packAnnotated, type Translation } from "../model/annotated-text.ts";
import { UserError } from "../plan/errors.ts";
import type { AnnotateOptions } from "../plan/steps/pretrain.ts";
import { compilePipeline } from "../text/pipeline.ts";
import type { Tokenizer } from "../text/subwords/tokenizer.ts";
import { loadVocabulary } from "../text/subwords/vocabulary.ts";
import { TermFinder } from "../text/terms.ts";
import { rememberLast } from "./remember.ts";
import { tokenStep } from "./token-step.ts";

const remember = rememberLast<{ tokenizer: Tokenizer; dictionary?: TermFinder<Translation> }>();

export const annotateStep = tokenStep<"annotate">("sentence", async ({ input, inputs, options: { inject } }) => {
  const identity = JSON.stringify([input("vocabulary"), inputs("dictionary"), inject]);
  const { tokenizer, dictionary } = await remember(identity, async () => {
    const { source: tokenizer, shared } = loadVocabulary(input("vocabulary"));
    if (!shared) throw new UserError("pre-training reads and writes the same text, and so needs a shared vocabulary.");
    return { tokenizer, dictionary: inject && (await finderFor(input("dictionary"), inject, tokenizer)) };
  });
  return ({ source }) => packAnnotated(annotate(source.trim(), tokenizer, dictionary));
});

async function finderFor(folder: string, inject: NonNullable<AnnotateOptions["inject"]>, tokenizer: Tokenizer) {
  const [own, other] = [compilePipeline(inject.own), compilePipeline(inject.other)];
  const translated = inject.found === "source" ? "target" : "source";
  return new TermFinder<Translation>(
    (await readEntries(folder)).map((entry) => {
      let ids: number[] | undefined;
      const translation = {
        isNoun: entry.wordClass === "noun",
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
