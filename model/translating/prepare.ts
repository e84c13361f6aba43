// From raw text to what a model reads.
import { UserError } from "../../plan/errors.ts";
import { checkIsKnown, defaultTagOf } from "../../plan/tags.ts";
import { splitLeadingTags, withLeadingTags } from "../../text/leading-tags.ts";
import { compilePipeline } from "../../text/pipeline.ts";
import type { TextPair } from "../batch.ts";
import type { ModelDescription } from "../saved-model.ts";

type Reader = Pick<ModelDescription, "sides" | "vocabulary">;

/** The tags that a model looks for before a text. One that was trained without tag() takes its text as it comes. */
export const leadingTagsOf = ({ sides, vocabulary }: Reader) => (sides.source.tags ? vocabulary.source.tags : []);

/** A text gets the `chosen` tag, or else keeps those that it starts with, or else gets the model's default. */
export function prepareSource(model: Reader): (text: string, chosen?: string) => string {
  const { source } = model.sides;
  const prepare = compilePipeline(source.pipeline);
  const known = leadingTagsOf(model);
  return (raw, chosen) => {
    if (chosen !== undefined) checkIsKnown("translate", chosen, model.vocabulary.source.tags);
    const [own, rest] = splitLeadingTags(raw, known);
    const text = prepare(rest);
    const tags = chosen ?? (own || defaultTagOf(source));
    if (tags === "" || text.trim() === "") return text;
    if (tags !== undefined) return withLeadingTags(tags, text.trim());
    throw new UserError(
      `This model was trained under several tags (${source.tags!.join(", ")}). Choose one as "tag" or --tag.`,
    );
  };
}

/** A row's original source, after the tags that tag() gave the row. */
export function taggedOriginal(row: { source: string; originalSource: string }, known: readonly string[]): string {
  if (row.source === row.originalSource) return row.originalSource;
  return withLeadingTags(splitLeadingTags(row.source, known)[0], row.originalSource);
}

/** From the originals, so that a user's own dev or test files need not have gone through the same steps. */
export function preparePair(model: Reader, chosen?: string) {
  const [source, target] = [prepareSource(model), compilePipeline(model.sides.target.pipeline)];
  const known = leadingTagsOf(model);
  return (row: { source: string; originalSource: string; originalTarget: string }): TextPair => ({
    source: source(taggedOriginal(row, known), chosen),
    target: target(row.originalTarget),
  });
}
