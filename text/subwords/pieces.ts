// Every vocabulary starts with the same reserved pieces: three marks, then one piece for each byte.

export const UNKNOWN_ID = 0;
export const START_ID = 1;
export const END_ID = 2;
export const FIRST_BYTE_ID = 3;

export const RESERVED_PIECES: readonly string[] = [
  "<unk>",
  "<s>",
  "</s>",
  ...Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`),
];

export const FIRST_LEARNT_ID = RESERVED_PIECES.length;

/** How a piece writes a space. */
export const SPACE_MARK = "\u2581";

/** How a vocabulary of whole words writes an unknown one. It is never a piece, so it reads back as unknown. */
export const UNKNOWN_WORD = "\u2047";

/** A literal space mark would read back as a space, and SentencePiece refuses NUL. Both are spelt in bytes. */
export function canBePiece(character: string): boolean {
  return character !== SPACE_MARK && character !== " " && character !== "\0" && character.isWellFormed();
}
