// Where the sentences of a whole document end. It knows common abbreviations, and learns the document's own.
import { baseLanguage } from "../../plan/languages.ts";
import { AFTER_A_STOP, type SplitRule } from "./split.ts";

const setOf = (words: string) => new Set(words.split(/\s+/));

/** They stand before a name or the like, so a capital after them starts nothing. */
const TITLES =
  setOf(`Mr Mrs Ms Messrs Dr Dra Drs Prof Profa St Sta Sto Ste Mt Sr Sra Srta Rev Fr Pe Mgr Mons Hon Gen Col
  Lt Capt Sgt Gov Sen Pres Eng Ing Ir Av Mme Mlle MM Hr Hl Exmo Exma vs cf Cf bzw vgl Vgl sog inkl ca ggf evtl
  डॉ डा प्रो श्री पं सं रु`);

/** They stand before a number. */
const LABELS =
  setOf(`no nos nr nu art arts al abs bst ziff fig figs abb tab vol vols bd ch chap cap kap sec pp pag pág ed
  eq env approx tel rs jan feb mar apr jun jul aug sep sept oct nov dec`);

/** Languages that write an ordinal as a number with a dot. */
const DOTTED_ORDINALS = setOf("bs cs da de et eu fi fo gsw hr hu is lb lv nb nn no pl rm sk sl sr tr");

const GAPS = new RegExp(
  [
    // The number after a row of dots ends an entry in a table of contents.
    String.raw`(?<=(?:\. ?\. ?\. ?\.|……) ?\d{1,4}) `,
    // A closing quotation mark may be of any shape, and in French it follows a space.
    String.raw`(?<=[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}"']{0,5}|\p{Sentence_Terminal} [»›]) `,
    AFTER_A_STOP.source,
    // These stops need no space after them. A second shad stands after the space, and touches the next sentence.
    String.raw`(?<=[।॥۔؟።༎]|[།ཀགཤ] ?[།༎] ?།|[།ཀགཤ] །|།།|[。！？][\p{Pe}\p{Pf}]{1,3})(?=[\p{L}\p{Ps}\p{Pi}])`,
    "(?<=[。！？])(?=[“‘「『（《])",
  ].join("|"),
  "gu",
);

const DOTTED_WORD = /(?<![\p{L}\p{M}\p{N}])([\p{L}\p{M}]{2,5})(?![\p{L}\p{M}\p{N}])(\.(?: [\p{Ll}\d]|,)?)?/gu;

/** Short words that the text never has without a dot, and somewhere in the middle of a sentence. */
function abbreviationsIn(text: string): Set<string> {
  const [inside, bare] = [new Set<string>(), new Set<string>()];
  for (const [, word, dot] of text.matchAll(DOTTED_WORD)) {
    if (!dot) bare.add(word!.toLowerCase());
    else if (dot.length > 1 && !LABELS.has(word!.toLowerCase())) inside.add(word!);
  }
  return new Set([...inside].filter((word) => /^\p{Lu}/u.test(word) && !bare.has(word.toLowerCase())));
}

export function documentRule(document: string, language = ""): SplitRule {
  const abbreviations = abbreviationsIn(document);
  const hasCapitals = /(?:^|[.!?]\s)\p{Lu}/u.test(document);
  const hasDottedOrdinals = language === "" || DOTTED_ORDINALS.has(baseLanguage(language));

  function isAbbreviated(before: string, isWhole: boolean, after: string): boolean {
    const word = /[\p{L}\p{M}\p{N}]*(?=\.$)/u.exec(before)![0];
    // The number of a heading, or of an item in a list.
    if (isWhole && /^(?:[\d.]+|[IVX]+\.)$/.test(before)) return true;
    if (/^\d{1,2}$/.test(word)) return hasDottedOrdinals && !/\d[.,:]\d+\.$/.test(before);
    // An initial or the end of "e.g.", but not a unit.
    if (/^\p{LC}$/u.test(word)) return !/\d ?\p{Ll}\.$|\p{L}['’]\p{Ll}\.$/u.test(before);
    return TITLES.has(word) || abbreviations.has(word) || (LABELS.has(word.toLowerCase()) && /^\d/.test(after));
  }

  return {
    gaps: GAPS,
    goesOn(text, start, end, next) {
      const [before, after] = [text.slice(Math.max(start, end - 12), end), text.slice(next, next + 8)];
      // A closing mark, more dots, or a verse's number between dandas.
      if (/^(?:[།༎.,;:\p{Pe}]|[»›](?!\p{L})|\p{Nd}+ ?[।॥])/u.test(after)) return true;
      if (/(?:\. ?\. ?\. ?\.|……)$/.test(before) && /^\d/.test(after)) return true;
      if (hasCapitals && /^\p{Ll}/u.test(after)) return true;
      return before.endsWith(".") && isAbbreviated(before, end - start <= 12, after);
    },
  };
}
