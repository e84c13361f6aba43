import type { FilterOptions } from "../plan/steps/filter.ts";
import type { Row } from "./corpus.ts";
import type { Reason } from "./divide.ts";
import { lengthInLetters } from "./length.ts";

const visible = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cc}]/u;

// Not every <word>: transcribers write <laughs> and <unclear>, and linguists put spellings in angle brackets.
const tag = /<\/[a-z][\w:-]*>|<[a-z][\w:-]* ?\/>|<[a-z][\w:-]* [\w:-]+=[^<>]*>|<(?:br|hr|div|span|li|td)>|<!--/i;

/** Added to both lengths, because a word or two may fairly translate as several. */
const slackLetters = 15;

/** The first rule that a pair breaks by itself. Duplicates need the whole corpus. */
export function brokenRule(source: string, target: string, options: FilterOptions): Reason | undefined {
  if (!visible.test(source) || !visible.test(target)) return "empty";
  if (options.copied && source.trim() === target.trim()) return "copied";
  const lengths = [lengthInLetters(source), lengthInLetters(target)];
  const [shorter, longer] = [Math.min(...lengths), Math.max(...lengths)];
  if (options.maxLength && longer > options.maxLength) return "too-long";
  if (options.markup && (tag.test(source) || tag.test(target))) return "markup";
  if (options.maxRatio && longer + slackLetters > options.maxRatio * (shorter + slackLetters)) return "length-ratio";
  return undefined;
}

/** A function that names the first rule that a row breaks. `files` has the user's bundled function, if any. */
export async function compileRules(
  options: FilterOptions,
  _files: readonly { name: string; path: string }[],
): Promise<(row: Row) => string | undefined> {
  return ({ source, target }) => brokenRule(source, target, options);
}
