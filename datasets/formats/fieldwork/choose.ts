// Chooses the source and target tiers of one file: by the user's patterns, else by language, else by role.
import { UserError } from "../../../plan/errors.ts";
import type { ReadOptions } from "../../../plan/steps/sources.ts";
import { sameLanguage } from "../language.ts";
import { type KnownTier, trackOf } from "./describe.ts";
import { listTracks } from "./list-tracks.ts";
import type { TierPair } from "./rows.ts";
import { isContactLanguage, isStatedIn } from "./tier-language.ts";
import { commonAncestor, hasText, lineage, type Role, type Tier } from "./tiers.ts";

interface Side {
  name: "source" | "target";
  language?: string;
  patterns?: string[];
}

export interface Choice {
  /** In each, `source` is the speech and `target` its translation. */
  pairs: TierPair[];
  /** Whether the user translates from the translations into the speech. */
  reversed: boolean;
}

/** Of tiers that compete for one speaker's side, the lowest is taken. */
const ranks: Record<Role, number> = { transcription: 0, translation: 0, unknown: 1, words: 2, phonetic: 3, other: 4 };

const isSpeech = ({ role }: KnownTier) => role === "transcription" || role === "words" || role === "phonetic";

const isTranslation = ({ role }: KnownTier) => role === "translation";

const mayShareSpeaker = (a: Tier, b: Tier) => !a.speaker || !b.speaker || a.speaker === b.speaker;

const areRelated = (a: Tier, b: Tier) => mayShareSpeaker(a, b) && commonAncestor(a, b) !== undefined;

/** Whether two tiers are about the same speech. */
const belongTogether = (a: Tier, b: Tier) => areRelated(a, b) || (!!a.speaker && a.speaker === b.speaker);

function matchPatterns(tiers: KnownTier[], patterns: string[]): KnownTier[] {
  const expressions = patterns.map((pattern) => {
    const parts = pattern.normalize().replace(/^\\/, "").split("*");
    return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&")).join(".*")}$`, "is");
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

function match(tiers: KnownTier[], { patterns, language }: Side): KnownTier[] {
  return patterns ? matchPatterns(tiers, patterns) : language ? matchLanguage(tiers, language) : [];
}

function isReversed(tiers: KnownTier[], source: Side, target: Side): boolean {
  if (!target.language) return false;
  const [sources, targets] = [match(tiers, source), match(tiers, target)];
  if (sources.some(isSpeech) || targets.some(isTranslation)) return false;
  if (sources.some(isTranslation) || targets.some(isSpeech)) return true;
  if (sources.length + targets.length > 0 || source.patterns || !tiers.some(isTranslation)) return false;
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

function chooseSpeech(tiers: KnownTier[], side: Side): KnownTier[] {
  const matched = match(tiers, side);
  if (side.patterns) return matched;
  if (matched.length > 0) return keepBest(matched);
  const unstated = tiers.filter((tier) => !tier.stated && hasText(tier));
  if (unstated.some(isSpeech)) return keepBest(unstated.filter(isSpeech));
  const unknown = unstated.filter(({ role }) => role === "unknown");
  return new Set(unknown.map(({ job }) => job)).size === 1 ? unknown : [];
}

function chooseTranslations(tiers: KnownTier[], side: Side): KnownTier[] {
  const matched = match(tiers, side);
  if (side.patterns || !side.language) return matched;
  if (matched.length > 0) return keepBest(matched);
  const detectable = isContactLanguage(side.language);
  return keepBest(tiers.filter((tier) => isTranslation(tier) && !tier.stated && !(detectable && tier.apparent)));
}

/** The closest relatives or, where there are none, the independent tiers that could be matched by time. */
function partnersOf(speech: Tier, speeches: Tier[], translations: Tier[]): Tier[] {
  const related = translations.filter((tier) => areRelated(speech, tier));
  if (related.length > 0) {
    const closeness = (tier: Tier) => lineage(commonAncestor(speech, tier)!).length;
    const closest = Math.max(...related.map(closeness));
    return related.filter((tier) => closeness(tier) === closest);
  }
  const free = translations.filter((tier) => !speeches.some((other) => areRelated(other, tier)));
  const own = free.filter((tier) => tier.speaker === speech.speaker);
  // An independent tier's participant may be the translator.
  return own.length > 0
    ? own
    : free.filter((tier) => !speeches.some(({ speaker }) => speaker && speaker === tier.speaker));
}

export function chooseTiers(file: string, tiers: KnownTier[], options: ReadOptions): Choice {
  const [source, target] = (["source", "target"] as const).map((name): Side => {
    return { name, language: options[name], patterns: options[`${name}Tier`]?.split("|") };
  }) as [Side, Side];
  const reversed = isReversed(tiers, source, target);
  const [spoken, translated] = reversed ? [target, source] : [source, target];
  const written = tiers.filter(hasText);
  if (written.length === 0) return { pairs: [], reversed };

  const ask = (side: Side, problem: string, ...about: Tier[]): never => {
    const names = about.map(({ name }) => `"${name}"`).join(" and ");
    const candidates = written.filter((tier) => tier.role !== "other" || side.patterns);
    throw new UserError(
      `${file}: ${problem.replace("%", () => names)}. Choose the ${side.language} tiers with ${side.name}Tier ` +
        `(--${side.name}-tier), where * stands for any text and | for "or". The tiers are:\n` +
        listTracks((candidates.length > 0 ? candidates : written).map(trackOf)),
    );
  };

  const claimed = translated.patterns ? match(tiers, translated) : [];
  const speeches = chooseSpeech(spoken.patterns ? tiers : tiers.filter((tier) => !claimed.includes(tier)), spoken);
  if (speeches.length === 0) {
    ask(
      spoken,
      spoken.patterns ? `no tier matches ${spoken.patterns.join(" or ")}` : `no tier is marked as ${spoken.language}`,
    );
  }
  const rest = tiers.filter((tier) => !speeches.includes(tier));
  if (claimed.length > 0 && !claimed.some((tier) => rest.includes(tier)))
    ask(spoken, "% is chosen for both sides", claimed[0]!);
  const translations = chooseTranslations(rest, translated).filter(hasText);
  const unused = rest.filter((tier) => hasText(tier) && !translations.includes(tier) && tier.role !== "other");

  const pairs: TierPair[] = [];
  for (const speech of speeches.filter(hasText)) {
    const compete = spoken.patterns ? areRelated : belongTogether;
    const rival = speeches.find((other) => other !== speech && hasText(other) && compete(speech, other));
    if (rival) ask(spoken, `% could both be the ${spoken.name}`, speech, rival);
    const partners = partnersOf(speech, speeches, translations);
    if (partners.length > 1) ask(translated, `% could each be the ${translated.name}`, ...partners);
    if (partners[0] && speech.role === "phonetic" && !spoken.patterns && !/fonipa/i.test(spoken.language!)) {
      ask(spoken, "% is phonetic, so it is read only when asked for, lest two ways of writing be mixed", speech);
    }
    if (!partners[0] && translated.language && !translated.patterns) {
      const overlooked = unused.find(
        (tier) =>
          !isSpeech(tier) &&
          mayShareSpeaker(speech, tier) &&
          (!tier.stated || translations.some(({ job }) => job === tier.job)),
      );
      if (overlooked) ask(translated, `cannot tell whether % is in ${translated.language}`, overlooked);
    }
    pairs.push({ source: speech, target: partners[0] });
  }

  const unpaired = translations.filter((tier) => !pairs.some((pair) => pair.target === tier));
  if (!spoken.patterns) {
    const overlooked = unused.find(
      (tier) =>
        !isTranslation(tier) &&
        !speeches.some((speech) => belongTogether(speech, tier)) &&
        (unpaired.some((other) => belongTogether(other, tier)) ||
          speeches.some(({ job }) => job === tier.job) ||
          (!tier.stated && (isSpeech(tier) || !!tier.speaker))),
    );
    if (overlooked) ask(spoken, `cannot tell whether % is in ${spoken.language}`, overlooked);
  }
  return { pairs: [...pairs, ...unpaired.map((tier) => ({ target: tier }))], reversed };
}
