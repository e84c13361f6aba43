/** Splits a text at its tags, the longest first. The tags are the parts at odd places. */
export function tagSplitter(tags: readonly string[]): (text: string) => string[] {
  if (tags.length === 0) return (text) => [text];
  const escaped = tags.toSorted((a, b) => b.length - a.length).map((tag) => tag.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`(${escaped.join("|")})`);
  return (text) => text.split(pattern);
}
