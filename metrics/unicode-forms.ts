// Metrics compare code points, so "é" and "e" with a combining accent do not match, though no reader can tell them apart.

/** As a share of the lines. A few stray ones are in any real text. */
const TOLERATED_GAP = 0.05;

const shareNotComposed = (lines: readonly string[]) =>
  lines.filter((line) => line !== line.normalize()).length / lines.length;

/** A warning, if one side is mostly in NFC where the other is not. */
export function unicodeFormNotes(
  system: string,
  translations: readonly string[],
  references: readonly string[],
): string[] {
  const gap = shareNotComposed(translations) - shareNotComposed(references);
  if (Math.abs(gap) <= TOLERATED_GAP) return [];
  return [
    `${system} and the references differ in their Unicode form, so letters that look alike may not match. ` +
      `Save the ${gap > 0 ? "translations" : "references"} in NFC.`,
  ];
}
