// Among hundreds of languages the detector often prefers a small relative of the right one. So a side is compared only
// with the languages that stray into corpora: the other side's, and the largest of the web.
import { francAll } from "franc-all";
import { data } from "franc-all/data.js";
import { localeOf } from "./language-code.ts";

const widespread = ["eng", "spa", "fra", "deu", "por", "ita", "nld", "pol", "tur", "ind", "rus", "arb", "pes", "hin"];

const shortestJudged = 60;
/** The best language scores 1. */
const lowestScore = 0.8;

const modelled = Object.values(data).flatMap(Object.keys);

function detectorCodes(code: string | undefined): string[] {
  const language = code && localeOf(code)?.language;
  return language ? modelled.filter((known) => localeOf(known)?.language === language) : [];
}

/** Tells whether text is in another language. There is no test for a language that the detector does not know. */
export function wrongLanguageTest(code: string, otherSide?: string): ((text: string) => boolean) | undefined {
  const own = detectorCodes(code);
  if (own.length === 0) return undefined;
  const only = [...own, ...detectorCodes(otherSide), ...widespread];
  return (text) => {
    if (text.length < shortestJudged) return false;
    // It has no score if the detector does not know it in this script, as when it is romanised.
    const score = francAll(text, { only }).find(([language]) => own.includes(language))?.[1];
    return score !== undefined && score < lowestScore;
  };
}
