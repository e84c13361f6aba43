/** `RegExp.escape`, which Node 20 lacks. */
export const literally = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** A pattern for any of the texts, the longest first. With none, it never matches. */
export function anyOf(texts: readonly string[]): string {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  return longestFirst.map(literally).join("|") || "(?!)";
}
