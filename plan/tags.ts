// What a corpus or a model knows of the tags before its sources.

import { UserError } from "./errors.ts";
import { type Side, type Sides, sidesOf } from "./handles.ts";
import { baseLanguage } from "./languages.ts";
import { suggest } from "./options.ts";

/** What stands before new text: nothing for a side without tags, and undefined if a choice is needed. */
export const defaultTagOf = ({ tags, defaultTag }: Side) => (tags ? defaultTag : "");

/** What a model writes under a tag. Without one, a model of several languages follows the tags of its rows. */
export function languageUnder({ source, target }: Sides, tag?: string): string | undefined {
  const languages = new Map(Object.entries(target.byTag ?? {}));
  if (tag !== undefined) return languages.get(tag) ?? target.language;
  const hasSeveral = new Set([...languages.values()].map(baseLanguage)).size > 1;
  return hasSeveral && defaultTagOf(source) === undefined ? undefined : target.language;
}

/** The sides of `main`, knowing the others' tags too. */
export function withTagsOf(main: Sides, others: readonly Sides[]): Sides {
  const all = [main, ...others];
  const tags = [...new Set(all.flatMap(({ source }) => source.tags ?? []))];
  if (tags.length === 0) return sidesOf(main);
  const byTag = Object.assign({}, ...all.toReversed().map(({ target }) => target.byTag));
  return { source: { ...main.source, tags, defaultTag: defaultTagOf(main.source) }, target: { ...main.target, byTag } };
}

/** The sides of corpora that are joined into one. If some have no tag, new text gets none, and is taken as theirs. */
export function joinedSides(all: readonly Sides[]): Sides {
  const untagged = all.find(({ source }) => defaultTagOf(source) === "");
  const joined = withTagsOf(untagged ?? all[0]!, all);
  if (!untagged && new Set(all.map(({ source }) => source.defaultTag)).size > 1) delete joined.source.defaultTag;
  return joined;
}

/** Whether a model could tell by the tags which of two corpora's languages is asked for. */
export function tagsTellApart(a: Sides, b: Sides): boolean {
  const theirs = new Map(Object.entries(b.target.byTag ?? {}));
  const agree = Object.entries(a.target.byTag ?? {}).every(
    ([tag, language]) => (theirs.get(tag) ?? language) === language,
  );
  return agree && [a, b].some(({ source }) => defaultTagOf(source) !== "");
}

/** `tag` may be several tags with spaces between them, or empty. */
export function checkIsKnown(where: string, tag: string, known: readonly string[]): void {
  const unknown = tag.split(" ").find((word) => word !== "" && !known.includes(word));
  if (unknown !== undefined)
    throw new UserError(`${where}: the model has no tag "${unknown}". ${suggest(unknown, known)}`);
}

export function checkIsUntagged(where: string, { name, source }: { name: string; source: Side }): void {
  if (source.tags)
    throw new UserError(`${where}: ${name} is tagged, and this step would take the tag for text. Tag it afterwards.`);
}
