import { changedBy, type Trigger } from "../triggers.ts";

export interface Rule {
  rewrite(text: string): string;
  /** It changes no text that has none of these. Without any, it always runs. */
  triggers: Trigger[];
}

export function characterRule(rewrite: Rule["rewrite"], ...moreTriggers: Trigger[]): Rule {
  return { rewrite, triggers: [changedBy(rewrite), ...moreTriggers] };
}
