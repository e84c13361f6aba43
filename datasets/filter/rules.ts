// The rules that judge a row by itself. Duplicates need the whole corpus.
import type { FilterOptions } from "../../plan/steps/filter.ts";
import { lengthInLetters } from "../../text/length.ts";
import type { Row } from "../corpus.ts";
import { hasEntity, hasTag } from "./markup.ts";
import { repeatTest } from "./repeats.ts";
import { wrongScriptTest } from "./script.ts";
import { loadUserTest } from "./user-function.ts";

type TextTest = (text: string) => boolean;

const visible = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cc}]/u;

/** Added to both lengths, because a word or two may fairly translate as several. */
const slackLetters = 15;

const never = () => false;

/** A function that names the first rule that a row breaks. `files` has the user's bundled function, if any. */
export async function compileRules(
  options: FilterOptions,
  files: readonly { name: string; path: string }[],
): Promise<(row: Row) => string | undefined> {
  const { copied, markup, entities, minLength, maxLength, maxRatio, maxRepeat, languages } = options;
  const hasRepeat = maxRepeat ? repeatTest(maxRepeat) : never;
  const hasWrongScript = originalsTest(languages, options.script, wrongScriptTest);
  const hasWrongLanguage = options.language
    ? originalsTest(languages, options.language, (await import("./language.ts")).wrongLanguageTest)
    : never;
  const isRefused = options.custom ? loadUserTest(files[0]!) : never;
  const isMonolingual = languages.target === undefined;

  return (row) => {
    const { source } = row;
    const target = isMonolingual ? source : row.target;
    if (!visible.test(source) || !visible.test(target)) return "empty";
    // Transliterating one side hides a copy, so the originals count too.
    if (copied && (isSame(source, target) || isSame(row.originalSource, row.originalTarget))) return "copied";
    const sourceLength = lengthInLetters(source);
    const targetLength = lengthInLetters(target);
    const shorter = Math.min(sourceLength, targetLength);
    const longer = Math.max(sourceLength, targetLength);
    if (maxLength && longer > maxLength) return "too-long";
    if (minLength && shorter < minLength) return "too-short";
    if (markup && (hasTag(source) || hasTag(target))) return "markup";
    if (entities && (hasEntity(source) || hasEntity(target))) return "entities";
    if (hasRepeat(source) || hasRepeat(target)) return "repeated-characters";
    if (maxRatio && longer + slackLetters > maxRatio * (shorter + slackLetters)) return "length-ratio";
    if (hasWrongScript(row)) return "wrong-script";
    if (hasWrongLanguage(row)) return "wrong-language";
    return isRefused(row) ? "custom" : undefined;
  };
}

const isSame = (a: string, b: string) => a.trim() === b.trim();

/** Tests the original text of the chosen sides, which no transliteration has touched. */
function originalsTest(
  { source, target }: FilterOptions["languages"],
  sides: FilterOptions["script"],
  testFor: (language: string, otherSide?: string) => TextTest | undefined,
): (row: Row) => boolean {
  const sourceTest = (sides && sides !== "target" && testFor(source, target)) || never;
  const targetTest = (sides && sides !== "source" && target && testFor(target, source)) || never;
  return (row) => sourceTest(row.originalSource) || targetTest(row.originalTarget);
}
