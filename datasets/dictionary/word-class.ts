// One name for each word class, whatever a dictionary calls it.

const otherNames = {
  noun: "n nn nns nnp nm nf np npl nprop propn name nom nome nomen subst substantive substantivo sustantivo 名 名词 名詞",
  verb: "v vb vi vt vtr vintr verbe verbo 动 動 动词 動詞",
  adjective: "a adj jj adjectif adjetivo 形 形容词 形容詞",
  adverb: "adv rb adverbe adverbio advérbio 副 副词 副詞",
  pronoun: "pro pron pronom 代 代词 代詞",
  numeral: "num number 数词 數詞",
  preposition: "prep",
  postposition: "post postp",
  conjunction: "conj cconj sconj",
  determiner: "det",
  interjection: "interj intj",
  particle: "part prt",
};

const byName = new Map(
  Object.entries(otherNames).flatMap(([name, others]) => [name, ...others.split(" ")].map((other) => [other, name])),
);

/** "N.", "n.f." and "Proper Noun" are all "noun". A class that is not known here is only put in lower case. */
export function normalizeWordClass(label = ""): string | undefined {
  const plain = label.normalize("NFKC").toLowerCase().trim();
  const words = plain.match(/[\p{L}\p{M}]+/gu);
  if (!words) return undefined;
  // "Proper noun" is named by its last word, and "n.f." or "verb (tr.)" by its first. "Noun prefix" is no noun.
  const [first, last] = [words[0], words.at(-1)!];
  if (Object.hasOwn(otherNames, last)) return last;
  return (/fix$|^(class|phrase|marker)/.test(last) ? undefined : byName.get(first)) ?? plain;
}
