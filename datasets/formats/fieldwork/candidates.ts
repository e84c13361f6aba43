// Finds the tiers that could be one side of a corpus: by the user's patterns, else by language, else by role.
import { literally } from "../../../text/patterns.ts";
import { sameLanguage } from "../language.ts";
import type { KnownTier } from "./describe.ts";
import { isContactLanguage, isStatedIn } from "./tier-language.ts";
import { belongTogether, hasText, type Role, type Tier } from "./tiers.ts";

export interface Side {
  name: "source" | "target";
  language?: string;
  patterns?: string[];
}

/** Of tiers that compete for one speaker's side, the lowest is taken. */
const ranks: Record<Role, number> = { transcription: 0, translation: 0, unknown: 1, words: 2, phonetic: 3, other: 4 };

export const isSpeech = ({ role }: KnownTier) => role === "transcription" || role === "words" || role === "phonetic";

export const isTranslation = ({ role }: KnownTier) => role === "translation";

export const asksForIpa = ({ language }: Side) => /fonipa/i.test(language ?? "");

function matchPatterns(tiers: KnownTier[], patterns: string[]): KnownTier[] {
  const expressions = patterns.map((pattern) => {
    const parts = pattern.normalize().replace(/^\\/, "").split("*");
    return new RegExp(`^${parts.map(literally).join(".*")}$`, "is");
  });
  return tiers.filter(({ name }) => expressions.some((expression) => expression.test(name.normalize())));
}

/** A tier with no stated language is taken to be in that of another speaker's tier for the same job. */
function matchLanguage(tiers: KnownTier[], language: string): KnownTier[] {
  const usable = tiers.filter(({ role }) => role !== "other");
  const found = usable.filter(
    (tier) => isStatedIn(tier, language) || (tier.apparent && sameLanguage(tier.apparent, language)),
  );
  return usable.filter((tier) => found.includes(tier) || (!tier.stated && found.some(({ job }) => job === tier.job)));
}

export function match(tiers: KnownTier[], { patterns, language }: Side): KnownTier[] {
  return patterns ? matchPatterns(tiers, patterns) : language ? matchLanguage(tiers, language) : [];
}

export function isReversed(tiers: KnownTier[], source: Side, target: Side): boolean {
  if (!target.language) return false;
  const [sources, targets] = [match(tiers, source), match(tiers, target)];
  if (sources.some(isSpeech) || targets.some(isTranslation)) return false;
  if (sources.some(isTranslation)) return true;
  // A transcription that is marked as the target may be marked wrongly, so the languages decide.
  const isUntold = sources.length + targets.length === 0 && tiers.some(isTranslation) && !source.patterns;
  if (!isUntold && !targets.some(isSpeech)) return false;
  return (
    sameLanguage(source.language!, "en") || (isContactLanguage(source.language!) && !isContactLanguage(target.language))
  );
}

function keepBest(tiers: KnownTier[]): KnownTier[] {
  // An empty tier still stands for its speaker, lest the IPA or a title take its place.
  const beats = (rival: KnownTier, tier: KnownTier) =>
    belongTogether(rival, tier) &&
    (hasText(rival) === hasText(tier) || tier.role === "phonetic" || rival.role === "phonetic"
      ? ranks[rival.role] < ranks[tier.role]
      : hasText(rival));
  return tiers.filter((tier) => !tiers.some((rival) => beats(rival, tier)));
}

export function chooseSpeech(tiers: KnownTier[], side: Side): KnownTier[] {
  const matched = match(tiers, side);
  if (side.patterns) return matched;
  if (asksForIpa(side)) return matched.filter(({ role }) => role === "phonetic");
  if (matched.length > 0) return keepBest(matched);
  const unstated = tiers.filter((tier) => !tier.stated && hasText(tier));
  if (unstated.some(isSpeech)) return keepBest(unstated.filter(isSpeech));
  const unknown = unstated.filter(({ role }) => role === "unknown");
  return new Set(unknown.map(({ job }) => job)).size === 1 ? unknown : [];
}

export function chooseTranslations(tiers: KnownTier[], side: Side, speeches: Tier[]): KnownTier[] {
  if (side.patterns || !side.language) return match(tiers, side);
  // What an interviewer says in the target language translates nothing.
  const isOwnSpeech = (tier: KnownTier) =>
    !isTranslation(tier) && !!tier.speaker && !speeches.some((speech) => belongTogether(speech, tier));
  const matched = match(tiers, side).filter((tier) => !isOwnSpeech(tier));
  if (matched.length > 0) return keepBest(matched);
  const detectable = isContactLanguage(side.language);
  return keepBest(tiers.filter((tier) => isTranslation(tier) && !tier.stated && !(detectable && tier.apparent)));
}
