// What can be told of each tier, for choosing among them and for showing them to the user.
import type { Track } from "../format.ts";
import { roleOf } from "./roles.ts";
import { apparentLanguage, isContactLanguage, statedLanguage } from "./tier-language.ts";
import { type Role, type Tier, textsOf } from "./tiers.ts";

export interface KnownTier extends Tier {
  role: Role;
  stated?: string;
  /** Of a translation tier whose language is not stated. */
  apparent?: string;
}

/** Adds to the tiers themselves, since they refer to one another. */
export async function describeTiers(tiers: Tier[]): Promise<KnownTier[]> {
  const known: KnownTier[] = [];
  for (const tier of tiers) {
    const [told, stated] = [roleOf(tier, tiers), statedLanguage(tier)];
    // A dependent tier that is just called "English".
    const role = told === "unknown" && tier.parent && isContactLanguage(tier.job) ? "translation" : told;
    const apparent = role === "translation" && !stated ? await apparentLanguage(tier) : undefined;
    known.push(Object.assign(tier, { role, stated, apparent }));
  }
  return known;
}

export function trackOf(tier: Omit<KnownTier, "role"> & { role: Role | "machine draft" }): Track {
  const texts = textsOf(tier);
  const details = { role: tier.role, speaker: tier.speaker, parent: tier.parent?.name, type: tier.type };
  return {
    name: tier.name,
    language: tier.stated ?? tier.apparent,
    size: texts.length,
    samples: texts.slice(0, 3),
    details: Object.fromEntries(Object.entries(details).filter((entry): entry is [string, string] => !!entry[1])),
  };
}
