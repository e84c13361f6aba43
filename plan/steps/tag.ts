import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Model, type Splits, type System } from "../handles.ts";
import { mapParts } from "../parts.ts";
import { checkIsKnown, defaultTagOf } from "../tags.ts";
import { tagSchema } from "./subwords.ts";
import { systemOf } from "./translate.ts";

export interface TagOptions {
  tag: string;
}

/** Puts a tag such as "<2CH>" before each source, so that one model can learn several varieties or languages. */
export function tag<Data extends Corpus | Splits>(data: Data, tag: string): Data;
/** The model as it translates under this tag. */
export function tag(model: System, tag: string): System;
export function tag(given: Corpus | Splits | Model | System, text: string): Corpus | Splits | System {
  const data = expectHandle("tag", given, "corpus", "splits", "model", "system");
  const where = labelOf("tag", data.name);
  if (data.type === "corpus") return tagCorpus(where, data, text);
  if (data.type === "splits") return mapParts(data, (part) => tagCorpus(where, part, text));
  return underTag(where, data, text);
}

function tagCorpus(where: string, corpus: Corpus, text: string): Corpus {
  const marked = markRows(where, corpus, text);
  const earlier = defaultTagOf(corpus.source);
  const before = (tags: string) => `${text} ${tags}`.trim();
  const languages = corpus.target.byTag ?? { "": corpus.target.language };
  const byTag = Object.fromEntries(Object.entries(languages).map(([tags, language]) => [before(tags), language]));
  return {
    ...marked,
    source: { ...marked.source, defaultTag: earlier === undefined ? undefined : before(earlier) },
    target: { ...corpus.target, byTag },
  };
}

/** Adds a tag that says what kind of rows these are, and that new text therefore does not get. */
export function markRows(where: string, corpus: Corpus, text: string): Corpus {
  const problem = tagSchema.safeParse(text).error?.issues[0];
  if (problem) throw new UserError(`${where}: ${JSON.stringify(text)} cannot be a tag: ${problem.message}.`);
  const { name, ref, source } = corpus;
  return {
    ...corpus,
    ref: addStep("tag", name, { tag: text }, { corpus: [ref] })("corpus"),
    source: { ...source, tags: [...new Set([...(source.tags ?? []), text])], defaultTag: defaultTagOf(source) },
  };
}

function underTag(where: string, given: System, text: string): System {
  const { underTag: choose, knownTags } = systemOf(where, given);
  if (!choose) throw new UserError(`${where}: only a model, an ensemble or an exported model can take a tag.`);
  if (typeof text !== "string") throw new UserError(`${where}: the tag must be a string, such as "<2CH>".`);
  if (knownTags) checkIsKnown(where, text, knownTags);
  return choose(text);
}
