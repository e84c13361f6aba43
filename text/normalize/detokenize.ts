// Undoes a tokeniser such as Moses's. Corpora are often tokenised only in part, so ordinary text must pass unharmed.
import { baseLanguage } from "../../plan/languages.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "&amp;": "&",
  "&apos;": "'",
  "&quot;": '"',
  "&lt;": "<",
  "&gt;": ">",
  "&#91;": "[",
  "&#93;": "]",
  "&#124;": "|",
};
const ESCAPED = new RegExp(Object.keys(ESCAPES).join("|"), "g");

const SPLIT_COMPOUND = / @([-,./])@ /g;
const AFTER_OPENING = /([([{¿¡„]) /g;
/** Punctuation that is a token of its own, unlike the point of ".5". */
const beforeClosing = (signs: string) => new RegExp(` (?=[${signs}]+(?: |$))`, "g");
const CLOSING = String.raw`.,)\]}…।॥،؛؟۔`;
/** French, and German before "%", have a space here. */
const CLOSING_BY_LANGUAGE: Readonly<Record<string, string>> = { fr: "", de: "?!:;" };

const ENGLISH_CLITIC = /(?<=[\p{L}\p{N}]) (?=(?:['’](?:s|t|d|m|re|ve|ll)|n['’]t)(?![\p{L}'’]))/giu;
const ELISION = /(?<!\p{L})([cdjlmnst]|\p{L}*qu|aujourd|un|\p{L}*ll) ?(['’]) (?=\p{L})/giu;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];

/** The marks that open and close a quotation. Guillemets point either way, and French spaces them, so they stay. */
const QUOTATIONS = [/(?<![^ ([])(")([^"]*)(")(?![\p{L}\p{N}])/gu, /(„)([^“”„]*)([“”])/g, /(“)([^“”„]*)(”)/g];

export function detokenizer(language: string): (text: string) => string {
  const base = baseLanguage(language);
  const closing = beforeClosing(CLOSING + (CLOSING_BY_LANGUAGE[base] ?? "?!:;%"));
  const elides = ELIDING_LANGUAGES.includes(base);
  return (tokens) => {
    let text = tokens.replace(ESCAPED, (escaped) => ESCAPES[escaped]!).replace(SPLIT_COMPOUND, "$1");
    text = text.replace(closing, "").replace(AFTER_OPENING, "$1");
    if (base === "en") text = text.replace(ENGLISH_CLITIC, "");
    if (elides) text = text.replace(ELISION, "$1$2");
    return QUOTATIONS.reduce(closeUp, text);
  };
}

/** Only a space inside both marks shows tokenising. Otherwise they may belong to two quotations. */
function closeUp(text: string, quotation: RegExp): string {
  return text.replace(quotation, (whole, open: string, inside: string, close: string) =>
    inside.endsWith(" ") && (open === "„" || inside.startsWith(" ")) ? open + inside.trim() + close : whole,
  );
}
