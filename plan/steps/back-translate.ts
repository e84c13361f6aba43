import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, isHandle, type OtherSystem, type System, type Text } from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { nameSchema, parseOptions } from "../options.ts";
import type { OutputRef } from "../plan.ts";
import { type Languages, sourceSchema } from "./sources.ts";
import { tagSchema } from "./subwords.ts";
import { markRows } from "./tag.ts";
import { systemOf, translateSchema } from "./translate.ts";

export const backTranslateSchema = translateSchema.omit({ nBest: true, tag: true }).extend({
  name: nameSchema.optional().describe('What steps on the result are called; by default the text\'s name and "-back"'),
  tag: tagSchema.optional().describe('Marks each synthetic source, as "<BT>" (Caswell et al. 2019)'),
  language: sourceSchema.shape.source.optional().describe("What the system writes, if it is a saved model or a file"),
  roundTrip: z
    .strictObject({
      through: z.custom<System>((value) => isHandle(value, "model", "system"), "give a system of the other direction"),
      minChrf: z.number().min(0).max(100).default(30).describe("The least sentence chrF that keeps a pair"),
    })
    .optional()
    .describe("Translate each synthetic source back, and drop the pair if that scores less against the real text"),
});

export type BackTranslateSettings = z.input<typeof backTranslateSchema>;

export type SynthesizeOptions = Languages;

export interface RoundTripOptions {
  minChrf: number;
}

/**
 * Makes pairs whose targets are the text and whose sources are its translations. Sentences of the dev and test sets that
 * the systems were trained with are left out.
 */
export function backTranslate(system: System, text: Text, options?: BackTranslateSettings): Corpus {
  const backward = systemOf("backTranslate", system);
  const where = labelOf("backTranslate", expectHandle("backTranslate", text, "text").name);
  const settings = parseOptions(where, backTranslateSchema, options);
  const { name = `${text.name}-back`, tag, language = backward.targetLanguage, roundTrip, ...search } = settings;
  const forward = roundTrip && systemOf(where, roundTrip.through);
  checkDirections(where, text, language, backward, forward);

  const heldOut = [backward, forward].flatMap((used) => used?.heldOut ?? []);
  const withoutHeldOut = (ref: OutputRef) =>
    heldOut.length > 0 ? addStep("exclude", name, {}, { corpus: [ref], heldOut })("corpus") : ref;
  const unseen = withoutHeldOut(text.ref);
  const real: Corpus = { ...text, type: "corpus", name, ref: unseen, target: { language: language!, pipeline: [] } };
  const inputs = { corpus: [unseen], translations: [backward.translate(real, search)] };
  const synthetic: Corpus = {
    ...real,
    // A translation may hit on a held-out source.
    ref: withoutHeldOut(
      addStep("synthesize", name, { source: language!, target: text.source.language }, inputs)("corpus"),
    ),
    source: { language: language!, pipeline: backward.targetPipeline ?? [] },
    target: text.source,
  };
  if (forward) {
    const again = forward.translate(synthetic, { beam: 1, lengthPenalty: search.lengthPenalty });
    const both = { corpus: [synthetic.ref], translations: [again] };
    synthetic.ref = addStep("roundtrip", name, { minChrf: roundTrip.minChrf }, both)("corpus");
  }
  return tag === undefined ? synthetic : markRows(where, synthetic, tag);
}

function checkDirections(
  where: string,
  text: Text,
  language: string | undefined,
  backward: OtherSystem,
  forward?: OtherSystem,
) {
  const own = text.source.language;
  const isOther = (code = own) => baseLanguage(code) !== baseLanguage(own);
  if (language === undefined)
    throw new UserError(`${where}: give "language", the code of what ${backward.name} writes.`);
  if (isOther(backward.sourceLanguage)) {
    throw new UserError(
      `${where}: the text is ${own}, but ${backward.name} translates from ${backward.sourceLanguage}. ` +
        "Train a model on reverse() of your pairs.",
    );
  }
  if (forward && isOther(forward.targetLanguage)) {
    throw new UserError(
      `${where}: the round trip must end in ${own}, but ${forward.name} writes ${forward.targetLanguage}.`,
    );
  }
}
