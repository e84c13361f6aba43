import { rewriteStep } from "./rewrite.ts";
import type { Step } from "./step.ts";

export const normalizeStep: Step<"normalize"> = rewriteStep();
