/** `RegExp.escape`, which Node 20 lacks. */
export const literally = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** A pattern for a run of letters, marks, digits and joiners, without the characters of this class. */
export const lettersBut = (characters: string) => String.raw`(?:(?![${characters}])[\p{L}\p{M}\p{N}\u200c\u200d])+`;

/** A pattern for any of the texts, the longest first. With none, it never matches. */
export function anyOf(texts: readonly string[]): string {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  return longestFirst.map(literally).join("|") || "(?!)";
}
