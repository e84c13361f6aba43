// Pairs each speaker's tiers, and asks the user wherever a guess could lose or mismatch text.
import { UserError } from "../../../plan/errors.ts";
import type { ReadOptions } from "../../../plan/steps/sources.ts";
import {
  asksForIpa,
  chooseSpeech,
  chooseTranslations,
  isReversed,
  isSpeech,
  isTranslation,
  match,
  type Side,
} from "./candidates.ts";
import { type KnownTier, trackOf } from "./describe.ts";
import { listTracks } from "./list-tracks.ts";
import type { TierPair } from "./rows.ts";
import { areRelated, belongTogether, commonAncestor, hasText, lineage, mayShareSpeaker, type Tier } from "./tiers.ts";

export interface Choice {
  /** In each, `source` is the speech and `target` its translation. */
  pairs: TierPair[];
  /** Whether the user translates from the translations into the speech. */
  reversed: boolean;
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
  const isAnyones = ({ speaker, parent }: Tier) =>
    !speaker || (!parent && !speeches.some((other) => other.speaker === speaker));
  return own.length > 0 ? own : free.filter(isAnyones);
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
  if (claimed.length > 0 && !claimed.some((tier) => rest.includes(tier))) {
    ask(spoken, "% is chosen for both sides", claimed[0]!);
  }
  const translations = chooseTranslations(rest, translated, speeches).filter(hasText);
  const unused = rest.filter((tier) => hasText(tier) && !translations.includes(tier) && tier.role !== "other");

  const pairs: TierPair[] = [];
  for (const speech of speeches.filter(hasText)) {
    const compete = spoken.patterns ? areRelated : belongTogether;
    const rival = speeches.find((other) => other !== speech && hasText(other) && compete(speech, other));
    if (rival) ask(spoken, `% could both be the ${spoken.name}`, speech, rival);
    const partners = partnersOf(speech, speeches, translations);
    if (partners.length > 1) ask(translated, `% could each be the ${translated.name}`, ...partners);
    if (partners[0] && speech.role === "phonetic" && !spoken.patterns && !asksForIpa(spoken)) {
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
