import { rewriteStep } from "./rewrite.ts";
import type { Step } from "./step.ts";

export const transliterateStep: Step<"transliterate"> = rewriteStep();
