import { z } from "zod";
import { addStep, labelOf, plannedStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import { expectHandle, type Segmenter, type Vocabulary } from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";
import { isKind } from "../plan.ts";
import { inputsOf, type TextData, textsOf } from "./text-data.ts";

export const tagSchema = z
  .string()
  .regex(/^[^\s\p{Cc}\p{Cs}\u2581]+$/u, "a tag is one word, without spaces")
  .refine((tag) => !/^<(unk|s|\/s|0x[\dA-F]{2})>$/.test(tag), "that piece is reserved");

/** The reserved pieces, and the one for the space. */
const FIXED_PIECES = 260;

export const subwordsSchema = z.strictObject({
  size: countSchema.min(300).default(8000).describe("The most pieces; a small text may give fewer"),
  shared: z.boolean().default(true).describe("One vocabulary for both sides, or one of this size for each"),
  balance: z.boolean().default(false).describe("Give every corpus the same weight, whatever its size"),
  tags: z.array(tagSchema).optional().describe('Strings that are always one piece, such as "<2de>"'),
  wholeWords: z.boolean().optional().describe("One piece for each common word, and one unknown mark for any other"),
  minCount: countSchema.min(1).optional().describe("With wholeWords, how often a word must occur; by default twice"),
  seed: seedSchema,
});

export type SubwordsOptions = z.output<typeof subwordsSchema>;

/** Learns a byte-pair encoding, or a list of whole words. Of a split it sees only the training part. */
export function subwords(
  data: TextData,
  { segmenter, ...options }: z.input<typeof subwordsSchema> & { segmenter?: Segmenter } = {},
): Vocabulary {
  const { subject, corpora, texts } = textsOf("subwords", data);
  const label = labelOf("subwords", subject);
  const settings = parseOptions(label, subwordsSchema, options);
  if (!settings.wholeWords) {
    if (settings.minCount !== undefined) throw new UserError(`${label}: "minCount" needs "wholeWords: true".`);
    delete settings.wholeWords;
  }
  const ownTags = [...corpora, ...texts].flatMap(({ source }) => source.tags ?? []);
  if (ownTags.length > 0) settings.tags = [...new Set([...(settings.tags ?? []), ...ownTags.sort()])];
  if (FIXED_PIECES + new Set(settings.tags).size >= settings.size) {
    throw new UserError(`${label}: the tags and ${FIXED_PIECES} reserved pieces leave no room. Raise "size".`);
  }

  const textsOn = (side: "source" | "target") =>
    texts.filter((text) =>
      corpora.some((corpus) => baseLanguage(corpus[side].language) === baseLanguage(text.source.language)),
    );
  const [sourceTexts, targetTexts] = settings.shared ? [texts, []] : [textsOn("source"), textsOn("target")];
  const stray = texts.find((text) => ![...sourceTexts, ...targetTexts].includes(text));
  if (stray) {
    throw new UserError(
      `${label}: no corpus has "${stray.source.language}" on either side, so the text "${stray.name}" belongs to ` +
        'neither vocabulary. Add such a corpus, or drop "shared: false".',
    );
  }

  const segmenters = segmenter === undefined ? [] : [expectHandle(label, segmenter, "segmenter")];
  const inputs = inputsOf({ corpora, sourceTexts, targetTexts, segmenter: segmenters });
  return { type: "vocabulary", ref: addStep("subwords", subject, settings, inputs)("vocabulary") };
}

/** Keeps a shared vocabulary for the source, and gives the target only the pieces that `data`'s targets and texts need. */
export function targetOnly(vocabulary: Vocabulary, data: TextData): Vocabulary {
  const { subject, corpora, texts } = textsOf("targetOnly", data);
  const label = labelOf("targetOnly", subject);
  const { ref } = expectHandle(label, vocabulary, "vocabulary");
  const learnt = plannedStep(ref.step);
  if (!isKind(learnt, "subwords") || !learnt.options.shared) {
    throw new UserError(
      `${label}: it needs one vocabulary for both sides. Give it subwords() without "shared: false".`,
    );
  }
  const sides = [...corpora.map(({ target }) => target), ...texts.map(({ source }) => source)];
  const languages = [...new Set(sides.map(({ language }) => baseLanguage(language)))];
  if (languages.length > 1) {
    throw new UserError(
      `${label}: the targets and texts are in ${languages.join(" and ")}. Give it only those in the target language.`,
    );
  }
  const inputs = inputsOf({ vocabulary: [vocabulary], corpora, targetTexts: texts });
  return { type: "vocabulary", ref: addStep("targetOnly", subject, {}, inputs)("vocabulary"), partOf: ref };
}
