// Divides a text into what the model translates and what stays as it is: line breaks, indents and markup.
import { decodeHTML, escapeUTF8 } from "entities";
import { sentencesOf } from "../text/sentences/split.ts";

export interface Layout {
  sources: string[];
  /** The whole text, given a translation of each source. */
  fill(translations: string[]): string;
}

/** The queue takes a source whole, so a longer one would keep others waiting. The model would divide it anyway. */
export const LONGEST_SOURCE = 2000;
const FITTING_PART = new RegExp(`\\S.{0,${LONGEST_SOURCE - 1}}(?=\\s|$)|\\S.{0,${LONGEST_SOURCE - 1}}`, "gsu");

const LINE_BREAKS = /([\n\v\f\r\u0085\u2028\u2029]+)/;

// Each choice also ends at the end of the text, so none is tried twice.
const COMMENT = /<!--.*?(?:-->|$)/;
const VERBATIM = /<(script|style|code|pre|textarea)(?=[\s/>]).*?(?:<\/\1\s*>|$)/;
const TAG = /<[a-z/!?](?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*>?/;
const MARKUP = new RegExp([COMMENT, VERBATIM, TAG].map(({ source }) => source).join("|"), "gis");

/** Text and what lies between, in turn. */
function splitAtMarkup(text: string): string[] {
  const runs: string[] = [];
  let start = 0;
  for (const { index, 0: markup } of text.matchAll(MARKUP)) {
    runs.push(text.slice(start, index), markup);
    start = index + markup.length;
  }
  return [...runs, text.slice(start)];
}

const formats = {
  text: { split: (text: string) => text.split(LINE_BREAKS), read: String, write: String },
  html: { split: splitAtMarkup, read: (run: string) => decodeHTML(run).replace(/[ \t\r\n]+/g, " "), write: escapeUTF8 },
};

const partsOf = (source: string) =>
  source.length <= LONGEST_SOURCE ? [source] : sentencesOf(source).flatMap((one) => one.match(FITTING_PART) ?? []);

export function layoutOf(text: string, format: keyof typeof formats): Layout {
  const { split, read, write } = formats[format];
  const sources: string[] = [];
  const runs = split(text).map((run, index) => {
    // A model makes up words for a rule, a bullet or an emoji.
    const plain = index % 2 === 0 ? read(run) : "";
    if (!/[\p{L}\p{N}\p{Co}]/u.test(plain)) return run;
    const start = sources.length;
    for (const part of partsOf(plain.trim())) sources.push(part);
    const [before, after] = [plain.slice(0, -plain.trimStart().length), plain.slice(plain.trimEnd().length)];
    return { before, after, start, end: sources.length };
  });
  const fill = (translations: string[]) =>
    runs
      .map((run) =>
        typeof run === "string"
          ? run
          : write(run.before + translations.slice(run.start, run.end).join(" ") + run.after),
      )
      .join("");
  return { sources, fill };
}
