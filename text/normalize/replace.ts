/** Replaces characters by a table, in one pass. */
export function characterReplacer(table: Readonly<Record<string, string>>): (text: string) => string {
  const escaped = Object.keys(table).map((character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
  const pattern = new RegExp(`[${escaped.join("")}]`, "gu");
  return (text) => text.replace(pattern, (character) => table[character]!);
}

export function each(characters: string, replacement: (character: string) => string): Record<string, string> {
  return Object.fromEntries(Array.from(characters, (character) => [character, replacement(character)]));
}
