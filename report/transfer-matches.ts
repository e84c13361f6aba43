// Which systems, set against each other, show what another corpus gave.
import type { Lineage } from "./data/lineage.ts";
import { type Result, ranked, type SystemResult } from "./data/results.ts";

export interface TransferMatch {
  /** It had a parent, or other corpora mixed in, or both. */
  child: SystemResult;
  alone: SystemResult;
  /** What else sets the child apart, in words. */
  alsoDiffers: string[];
}

/** A match may lack what the child has, but never have more. */
function canMatch(child: Lineage, other: Lineage): boolean {
  const mixFits = other.mix === undefined || (child.parent !== undefined && other.mix === child.mix);
  const isSameTask = other.corpus === child.corpus && other.tag === child.tag;
  return other.parent === undefined && isSameTask && mixFits && other.models <= child.models;
}

function advantagesOver(other: Lineage, child: Lineage): string[] {
  return [
    ...(child.parent !== undefined && child.mix !== other.mix ? ["the corpora mixed in"] : []),
    ...(child.models > other.models ? [`an ensemble of ${child.models} models`] : []),
  ];
}

/** Each child, with the best of the systems that are most like it but for the parent. */
export function transferMatches(result: Result): TransferMatch[] {
  const systems = ranked(result.systems);
  return systems.flatMap((child) => {
    const { lineage } = child;
    if (!lineage || (lineage.parent ?? lineage.mix) === undefined) return [];
    const [match] = systems
      .filter((other) => other.lineage && canMatch(lineage, other.lineage))
      .map((alone) => ({ child, alone, alsoDiffers: advantagesOver(alone.lineage!, lineage) }))
      .sort((a, b) => a.alsoDiffers.length - b.alsoDiffers.length);
    if (!match) return [];
    if (match.alone.lineage!.spelling !== lineage.spelling) match.alsoDiffers.push("another spelling of the text");
    return [match];
  });
}
