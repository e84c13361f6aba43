/** Replaces characters up to U+FFFF by a table, in one pass. */
export function characterReplacer(table: Readonly<Record<string, string>>): (text: string) => string {
  const byUnit = new Map(Object.entries(table).map(([character, to]) => [character.charCodeAt(0), to]));
  const escaped = [...byUnit.keys()].map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`);
  const pattern = new RegExp(`[${escaped.join("")}]`, "g");
  // Twice as fast as `replace` with a function.
  return (text) => {
    let replaced = "";
    let start = 0;
    while (pattern.test(text)) {
      const index = pattern.lastIndex - 1;
      replaced += text.slice(start, index) + byUnit.get(text.charCodeAt(index));
      start = index + 1;
    }
    return start === 0 ? text : replaced + text.slice(start);
  };
}

export function each(characters: string, replacement: (character: string) => string): Record<string, string> {
  return Object.fromEntries(Array.from(characters, (character) => [character, replacement(character)]));
}
