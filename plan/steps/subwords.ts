import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Splits, type Text, trainingPart, type Vocabulary } from "../handles.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";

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
  seed: seedSchema,
});

export type SubwordsOptions = z.output<typeof subwordsSchema>;

type Data = Corpus | Splits | Text;

const baseOf = (language: string) => language.split(/[-_]/)[0];

/** Learns a byte-pair encoding. Of a split it sees only the training part. */
export function subwords(data: Data | readonly Data[], options?: z.input<typeof subwordsSchema>): Vocabulary {
  const items = [data].flat().map((item) => expectHandle("subwords", item, "corpus", "splits", "text"));
  if (items.length === 0) throw new UserError("subwords: the list of corpora is empty.");
  const subject = [...new Set(items.map(({ name }) => name))].slice(0, 3).join("+");
  const label = labelOf("subwords", subject);
  const settings = parseOptions(label, subwordsSchema, options);
  const corpora = items.filter((item) => item.type !== "text").map(trainingPart);
  const texts = items.filter((item) => item.type === "text");
  const ownTags = [...corpora, ...texts].flatMap(({ source }) => source.tags ?? []);
  if (ownTags.length > 0) settings.tags = [...new Set([...(settings.tags ?? []), ...ownTags.sort()])];
  if (FIXED_PIECES + new Set(settings.tags).size >= settings.size) {
    throw new UserError(`${label}: the tags and ${FIXED_PIECES} reserved pieces leave no room. Raise "size".`);
  }

  const textsOf = (side: "source" | "target") =>
    texts.filter((text) => corpora.some((corpus) => baseOf(corpus[side].language) === baseOf(text.source.language)));
  const [sourceTexts, targetTexts] = settings.shared ? [texts, []] : [textsOf("source"), textsOf("target")];
  const stray = texts.find((text) => ![...sourceTexts, ...targetTexts].includes(text));
  if (stray) {
    throw new UserError(
      `${label}: no corpus has "${stray.source.language}" on either side, so the text "${stray.name}" belongs to ` +
        'neither vocabulary. Add such a corpus, or drop "shared: false".',
    );
  }

  const roles = Object.entries({ corpora, sourceTexts, targetTexts }).filter(([, handles]) => handles.length > 0);
  const inputs = Object.fromEntries(roles.map(([role, handles]) => [role, handles.map(({ ref }) => ref)]));
  return { type: "vocabulary", ref: addStep("subwords", subject, settings, inputs)("vocabulary") };
}
