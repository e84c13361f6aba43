// The evidence for a tier's language. Its name outranks its attribute, which is often missing or left at a default.
import { sameLanguage } from "../language.ts";
import { namesTranslation, wordsOf } from "./roles.ts";
import { type Tier, textsOf } from "./tiers.ts";

/** The languages that fieldwork is commonly translated into, with the detector's code for each. */
const contactLanguages = {
  ...{ en: "eng", es: "spa", pt: "por", fr: "fra", de: "deu", nl: "nld", it: "ita", ru: "rus", tr: "tur" },
  ...{ id: "ind", tpi: "tpi", bi: "bis", sw: "swh", ar: "arb", fa: "pes", ur: "urd", hi: "hin", ne: "npi", zh: "cmn" },
};

const contactLanguage = (label: string) => Object.keys(contactLanguages).find((code) => sameLanguage(label, code));

export const isContactLanguage = (label: string) => contactLanguage(label) !== undefined;

const isCode = (word: string) => /^[a-z]{2,3}$/.test(word) && !namesTranslation(word);

function languageInName({ job }: Tier): string | undefined {
  const fromFlex = /(?:^|[-_])(?:txt|gls|lit|note)-([a-z]{2,3}(?:-[a-z\d]+)*)$/i.exec(job)?.[1];
  if (fromFlex) return fromFlex;
  const words = wordsOf(job);
  const last = words.at(-1) ?? "";
  if (words.length > 1 && namesTranslation(words.at(-2)!) && isCode(last)) return last;
  const spelt = job.normalize().match(/[\p{L}\p{M}]{4,}/gu) ?? [];
  return spelt.map(contactLanguage).find(Boolean);
}

export function statedLanguage(tier: Tier): string | undefined {
  return languageInName(tier) ?? (/^(und|mis|zxx|mul)?$/.test(tier.language ?? "") ? undefined : tier.language);
}

export function isStatedIn(tier: Tier, code: string): boolean {
  const named = languageInName(tier);
  if (named) return sameLanguage(named, code);
  const words = wordsOf(tier.job);
  return [tier.language, tier.job, words[0], words.at(-1)].some((label) => label && sameLanguage(label, code));
}

/** Which contact language the text is most like, if there is enough of it to tell. */
export async function apparentLanguage(tier: Tier): Promise<string | undefined> {
  const texts = textsOf(tier);
  const stride = Math.ceil(texts.length / 40);
  const sample = texts.filter((_, index) => index % stride === 0).join(" ");
  const { franc } = await import("franc-all");
  const detected = franc(sample, { only: Object.values(contactLanguages), minLength: 150 });
  return Object.entries(contactLanguages).find(([, code]) => code === detected)?.[0];
}
