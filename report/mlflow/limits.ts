// What MLflow accepts as a name, a value and a batch.
import { digestOfText } from "../../store/digest.ts";
import { shorten } from "../format.ts";

/** Three of these fit MLflow's 250 characters, and one fits a file's name, which is what its file store makes of it. */
const longestPart = 72;
/** That of older servers; today's take 6,000. */
const longestValue = 500;

/** Even with the longest names and values, these stay under MLflow's 1 MB for a request. */
export const batchSizes = { params: 100, tags: 100, metrics: 500 };

/** Python's `\w` takes no combining marks, and may not know the letters that Unicode has lately added above U+FFFF. */
const refused = /[^\p{L}\p{N}_. -]|[\u{10000}-\u{10ffff}]|^\.+/gu;

/** A part that had to be changed gets a piece of its hash, so that different names stay different. */
export function keyOf(...parts: string[]): string {
  const safe = (part: string) => {
    const kept = part.replace(refused, "_").slice(0, longestPart);
    return kept === part && part !== "" ? part : `${kept}-${digestOfText(part).slice(0, 6)}`;
  };
  return parts.map(safe).join("/");
}

/** PostgreSQL takes no NUL, and MLflow's file store does not give line ends back as they came. */
export const storable = (text: string) => shorten(text.toWellFormed().replace(/\p{Cc}/gu, " "), longestValue);

export function batchesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
