// Wrong only beyond doubt: one letter of the right script clears a side, so loanwords and names survive.
import { lengthInLetters } from "../../text/length.ts";
import { localeOf } from "./language-code.ts";

/** Languages with more than one living script besides Latin, for which the likeliest says little about a corpus. */
const writtenSeveralWays = new Set(
  "az bm bs cr cu ff ha iu jv kk kr ks ku ky mn ms oj pa pi sa sd so sr su tg tk tt ug uz wo za".split(" "),
);

/** ISO 15924 codes that are not the name of one Unicode script. */
const unicodeScripts: Record<string, string[]> = {
  Hans: ["Hani"],
  Hant: ["Hani"],
  Jpan: ["Hani", "Hira", "Kana"],
  Kore: ["Hang", "Hani"],
  Aran: ["Arab"],
};

const fewestForeignLetters = 8;
const fewestLatinWords = 6;

const latinWords = /\p{Script=Latin}[\p{L}\p{M}]*/gu;
const notOtherLetters = /[^\p{L}\p{M}]|[\p{Script=Latin}\p{Script=Inherited}\p{Script=Common}]/gu;
const englishWords = /(?<!\S)(?:the|and|of|that|with|this|for|you|your|was|were|have|has|from|not|which|will)(?!\S)/g;

/** Tells whether text is in the wrong script. There is no test where the code leaves the script in doubt. */
export function wrongScriptTest(code: string): ((text: string) => boolean) | undefined {
  const locale = localeOf(code);
  if (!locale) return undefined;
  // A language without a two-letter code seldom has one settled orthography.
  const isSettled = locale.language.length === 2 && !writtenSeveralWays.has(locale.language);
  const script = locale.script ?? (isSettled ? locale.maximize().script : undefined);
  const ownLetter = script && letterPattern(script);
  if (!ownLetter) return undefined;

  return (text) => {
    if (ownLetter.test(text)) return false;
    const words = text.match(latinWords) ?? [];
    const foreign = lengthInLetters(text.replace(notOtherLetters, ""));
    if (foreign >= fewestForeignLetters && foreign > words.join("").length) return true;
    if (words.length < fewestLatinWords) return false;
    // Any language may be romanised or in IPA, unless its code names a script.
    return locale.script !== undefined || new Set(text.toLowerCase().match(englishWords)).size >= 2;
  };
}

function letterPattern(script: string): RegExp | undefined {
  const classes = (unicodeScripts[script] ?? [script]).map((name) => `\\p{Script=${name}}`);
  try {
    return new RegExp(`[${classes.join("")}]`, "u");
  } catch {
    // Unicode has no such script.
    return undefined;
  }
}
