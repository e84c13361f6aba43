/** As "ڙ (U+0699)". A mark sits on a dotted circle, and what cannot be seen has only its code. */
export function describeCharacter(character: string): string {
  const code = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
  if (/[\p{C}\p{Z}]/u.test(character)) return code;
  return `${/\p{M}/u.test(character) ? "◌" : ""}${character} (${code})`;
}
