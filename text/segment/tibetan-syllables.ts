// What Tibetan spelling and grammar tell about a syllable.

export const TSHEG = "\u0f0b";

/** Consonants, vowel signs and subjoined consonants. */
const LETTERS = String.raw`\u0f39\u0f40-\u0f84\u0f88-\u0fbc`;
const TSHEGS = String.raw`\u0f0b\u0f0c`;

export const TIBETAN_RUNS = new RegExp(`[${LETTERS}][${LETTERS}${TSHEGS}]*`, "gu");
const SYLLABLES = new RegExp(`([${LETTERS}]+)[${TSHEGS}]*`, "gu");

const setOf = (words: string) => new Set(words.split(" "));

/** Free particles that are hardly ever anything else. */
const PARTICLES = setOf("ཀྱི གི གྱི ཀྱིས གིས གྱིས ཡིས ནི ཀྱང ཏེ སྟེ ཏུ ནས ཅིང དང ཞེས ཅེས འི འོ འམ འང");

/** Free particles that are also syllables of ordinary words, such as ཡང་དག and ཡི་གེ. */
export const DOUBTFUL_PARTICLES = setOf("ལ ན དུ སུ རུ ཡི ལས ཡང ཞིང ཤིང ཅིག ཞིག ཤིག གོ ངོ དོ ནོ རོ ལོ སོ ཏོ གམ ངམ ནམ རམ སམ ཏམ");

/** They make nouns and adjectives of what stands before them. */
export const SUFFIXES = setOf("པ བ པོ བོ");

const ATTACHED = /(?<=.)(?:འིའོ|འི|འོ|འམ|འང)$/;
/** A stem is open if it ends in a vowel sign or a stack, is one letter, or is a prefix and a letter. */
const PERHAPS_ATTACHED = /(?<=[\u0f71-\u0f7d\u0f90-\u0fbc]|^.|^[གདབམའ][\u0f40-\u0f6c])[སར]$/;
/** A particle takes the place of the final འ of མཐའ or དགའ. */
const LOST_ITS_END = /^[གདབམའ](?!འ)[\u0f40-\u0f6c]$/;

export interface Syllable {
  /** Without its tsheg. */
  letters: string;
  /** Where it starts in its run. */
  start: number;
  isParticle: boolean;
  /** How it would divide into a word's end and an attached particle. ས and ར may be part of the word instead. */
  division?: { stem: string; particle: string; isCertain: boolean };
}

function divide(letters: string): Syllable["division"] {
  const certain = ATTACHED.exec(letters);
  const found = certain ?? PERHAPS_ATTACHED.exec(letters);
  if (!found) return undefined;
  const stem = letters.slice(0, found.index);
  return { stem: LOST_ITS_END.test(stem) ? `${stem}འ` : stem, particle: found[0], isCertain: certain !== null };
}

export function syllablesOf(run: string): Syllable[] {
  const syllables: Syllable[] = [];
  SYLLABLES.lastIndex = 0;
  for (let found = SYLLABLES.exec(run); found; found = SYLLABLES.exec(run)) {
    const letters = found[1]!;
    const isParticle = PARTICLES.has(letters);
    const syllable = { letters, start: found.index, isParticle, division: isParticle ? undefined : divide(letters) };
    // དང་པོ is "first", and དང་བ "clear".
    if (syllables.at(-1)?.letters === "དང" && isSuffix(syllable)) syllables.at(-1)!.isParticle = false;
    syllables.push(syllable);
  }
  return syllables;
}

const isSuffix = ({ letters, division }: Syllable) => SUFFIXES.has(division?.stem ?? letters);
