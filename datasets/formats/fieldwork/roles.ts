// Tells what a tier is for, from the names that field linguists and their programs give to tiers and types.
import { hasText, type Role, type Tier, textsOf } from "./tiers.ts";

const anyOf = (words: string) => new RegExp(` (${words}) `);

const named = {
  title: anyOf("title|titel|titre|titulo"),
  note: anyOf("notes?|notas?|nt|comments?|comentarios?|commentaires?|kommentar|com"),
  apparatus: anyOf("ref|id|segnum|pos|ps|msa|graid|gestures?|mb|morph\\w*|morf\\w*|ge"),
  gloss: anyOf("gloss?\\w*|gls|gl"),
  literal: anyOf("lit|literal"),
  translation: anyOf("translat\\w*|transl|tradu[ckz]\\w*|ubersetzung|перевод|terjemahan|ft[a-z]?|free|gls"),
  phonetic: anyOf("fonipa|ipa|phonetic\\w*|fonetic\\w*"),
  transcription: anyOf("transcri\\w*|transkri\\w*|tx|txt|text|texto|orth\\w*|orto\\w*|utterances?|speech|spch"),
  word: anyOf("words?|wort|mots?|palabras?|palavras?|wd"),
};

/** The words of a name in lower case and without accents: "freeTranslation_EN" has three. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return (
    spaced
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

const says = (label: string | undefined, pattern: RegExp) => pattern.test(` ${wordsOf(label ?? "").join(" ")} `);

export const namesTranslation = (word: string) => says(word, named.translation);

export function isWordLevel(tier: Tier): boolean {
  if (tier.parent && isWordLevel(tier.parent)) return true;
  if (!tier.subdivides) return false;
  if (says(`${tier.job} ${tier.type}`, named.word)) return true;
  const texts = textsOf(tier);
  const parents = new Set(tier.annotations.map(({ parent }) => parent));
  return texts.length > parents.size && texts.filter((text) => text.includes(" ")).length < texts.length / 5;
}

const isPhonetic = (tier: Tier) => says(`${tier.job} ${tier.type} ${tier.language}`, named.phonetic);

/** FLEx has one baseline, so projects that transcribe in IPA keep the spelling in a note in the same language. */
function isSpellingInNote({ job, language, parent }: Tier): boolean {
  if (!parent || !isPhonetic(parent)) return false;
  const code = /note[-_]([a-z]{2,3})\b/i.exec(job)?.[1] ?? language?.split("-")[0];
  return code !== undefined && wordsOf(`${parent.job} ${parent.language}`).includes(code.toLowerCase());
}

function roleByLabel(tier: Tier, label: string | undefined): Role | undefined {
  if (says(label, named.title)) return "other";
  if (says(label, named.note)) return isSpellingInNote(tier) ? "transcription" : "other";
  if (says(label, named.literal)) return "unknown";
  if (says(label, named.translation)) return "translation";
  if (says(label, named.apparatus)) return "other";
  if (says(label, named.transcription)) return "transcription";
  return undefined;
}

/** Numbers and ids: no letters, or one word with digits in it. */
const isLabel = (text: string) => !/\p{L}/u.test(text) || /^\S*\d\d\S*$/.test(text);

function roleByShape(tier: Tier, tiers: readonly Tier[]): Role {
  const standsAlone = !tier.parent && !tiers.some(({ parent }) => parent === tier);
  const isHeading =
    standsAlone &&
    !tier.speaker &&
    tier.annotations.length === 1 &&
    tiers.some(({ annotations }) => annotations.length > 1);
  return isHeading ? "other" : "unknown";
}

function roleOfWords(tier: Tier): Role {
  const label = `${tier.job} ${tier.type}`;
  const isAnalysis = [named.gloss, named.apparatus, named.note].some((pattern) => says(label, pattern));
  return isAnalysis || isWordLevel(tier.parent!) ? "other" : "words";
}

export function roleOf(tier: Tier, tiers: readonly Tier[]): Role {
  if (tier.role) return tier.role;
  const role = isWordLevel(tier)
    ? roleOfWords(tier)
    : (roleByLabel(tier, tier.job) ?? roleByLabel(tier, tier.type) ?? roleByShape(tier, tiers));
  if (role === "other" || role === "translation") return role;
  if (hasText(tier) && textsOf(tier).every(isLabel)) return "other";
  return isPhonetic(tier) ? "phonetic" : role;
}
