// The spellings under which a dictionary's term stands in running text.

const FINAL_MARKS = /(?<![\s\u0f0b-\u0f11])[\s\u0f0b-\u0f11]+$/u;
/** A last syllable without a final consonant: it has one stack, ends in a vowel, or ends in the silent letter འ. */
const OPEN_ENDING = /(?:(?:^|\u0f0b)[\u0f40-\u0f6c][\u0f8d-\u0fbc]*|[\u0f71-\u0f7d]|\u0f60)$/u;
const PARTICLES = ["འི", "འོ", "འམ", "འང", "འིའོ"];
/** After a single syllable these would spell other words. */
const DOUBTFUL_PARTICLES = ["ས", "ར"];

/** The term, and for Tibetan also its forms with a particle written into the last syllable. */
export function formsOfTerm(term: string): string[] {
  const bare = term.replace(FINAL_MARKS, "");
  if (!OPEN_ENDING.test(bare)) return [bare];
  const stem = bare.replace(/(?<=[^\u0f0b])\u0f60$/u, "");
  const particles = bare.includes("\u0f0b") ? [...PARTICLES, ...DOUBTFUL_PARTICLES] : PARTICLES;
  return [bare, ...particles.map((particle) => stem + particle)];
}
