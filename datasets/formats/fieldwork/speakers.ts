// ELAN has a set of tiers for each speaker, whose names differ only by the speaker's mark.
import { groupBy } from "../../group-by.ts";
import { lineage, type Tier } from "./tiers.ts";

const marks = {
  /** "ft@A" */
  certain: /@(.+)$/,
  /** "A_ft" and "ft B2": enough for a tier that stands alone. */
  initial: /^(\p{Lu}\d*)[-_ ]|[-_ ](\p{Lu}\d*)$/u,
  /** "Elder-ft" and "ft_SP1": only if a tier shares it with all its dependants. */
  shared: [/^(\p{Lu}[^-_ ]*)[-_ ]/u, /[-_ ]([\p{Lu}\d][^-_ ]*)$/u],
};

const markIn = (name: string, pattern: RegExp) => pattern.exec(name)?.slice(1).find(Boolean);

function sharedMark(family: Tier[]): string | undefined {
  for (const pattern of family.length > 1 ? marks.shared : [marks.initial]) {
    const found = new Set(family.map(({ name }) => markIn(name, pattern)));
    if (found.size === 1 && !found.has(undefined)) return [...found][0];
  }
  return undefined;
}

function withoutMark(name: string, mark: string | undefined): string {
  if (!mark) return name;
  if (name.startsWith(mark) && /^[-_ ]./.test(name.slice(mark.length))) return name.slice(mark.length + 1);
  if (name.endsWith(mark) && /.[-_ @]$/.test(name.slice(0, -mark.length))) return name.slice(0, -mark.length - 1);
  return name;
}

/** Sets each tier's job, and its speaker where the file names none. Parents must come before their children. */
export function markSpeakers(tiers: readonly Tier[]): void {
  for (const family of groupBy(tiers, (tier) => lineage(tier).at(-1)).values()) {
    const familyMark = sharedMark(family);
    for (const tier of family) {
      const mark = markIn(tier.name, marks.certain) ?? familyMark ?? markIn(tier.name, marks.initial);
      tier.speaker ??= tier.parent?.speaker ?? mark;
      const unsigned = withoutMark(tier.name, tier.speaker);
      tier.job = unsigned === tier.name ? withoutMark(tier.name, mark) : unsigned;
    }
  }
}
