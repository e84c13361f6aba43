import type { Track } from "./format.ts";
import { hasText } from "./text.ts";

/** Gathers a file's tracks from its texts, one at a time. */
export class TrackCounter {
  private readonly byName = new Map<string, Track>();

  add(name: string, text: string, language?: string): void {
    if (!this.byName.has(name)) this.byName.set(name, { name, ...(language && { language }), size: 0, samples: [] });
    const track = this.byName.get(name)!;
    if (hasText(text) && track.size++ < 3) track.samples.push(text);
  }

  get tracks(): Track[] {
    return [...this.byName.values()];
  }
}

/** For messages: `"a", "b" and 3 more`. */
export function quotedList(texts: readonly string[], shown = 12): string {
  const quoted = texts.slice(0, shown).map((text) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text));
  return quoted.join(", ") + (texts.length > shown ? ` and ${texts.length - shown} more` : "");
}
