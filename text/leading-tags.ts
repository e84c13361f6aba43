/** The tags at a text's start, with spaces between them, and the text after them. */
export function splitLeadingTags(text: string, tags: readonly string[] = []): [tags: string, rest: string] {
  let end = 0;
  while (tags.length > 0 && end < text.length) {
    const tag = tags.find((other) => text.startsWith(other, end) && (text[end + other.length] ?? " ") === " ");
    if (tag === undefined) break;
    end += tag.length + 1;
  }
  return [text.slice(0, Math.max(0, end - 1)), text.slice(end)];
}

export const withLeadingTags = (tags: string, text: string) => (tags === "" ? text : `${tags} ${text}`);
