import type { Definitions } from "../kinds.ts";
import type { ChooseTermsOptions, TerminologyOptions, WithholdOptions } from "../steps/terminology.ts";
import type { ContrastOptions, ReplaceOptions, TwinsOptions } from "../steps/varieties.ts";

export interface TermsKinds {
  replace: ReplaceOptions;
  twins: TwinsOptions;
  contrast: ContrastOptions;
  choose: ChooseTermsOptions;
  withhold: WithholdOptions;
  terminology: TerminologyOptions;
}

export const termsKinds: Definitions<TermsKinds> = {
  replace: { version: 1, outputs: ["translations"] },
  twins: { version: 1, outputs: ["variety", "standard", "cases"] },
  contrast: { version: 1, outputs: ["terms", "sentences"] },
  choose: { version: 1, outputs: ["dictionary"] },
  withhold: { version: 1, outputs: ["corpus", "dropped"] },
  terminology: { version: 1, outputs: ["terms", "sentences"] },
};
