import type { TermsKinds } from "../../plan/areas/terms-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const termsLoaders: Loaders<keyof TermsKinds> = {
  replace: async () => (await import("../replace-terms.ts")).replaceStep,
  twins: async () => (await import("../twins.ts")).twinsStep,
  contrast: async () => (await import("../contrast.ts")).contrastStep,
  choose: async () => (await import("../choose-terms.ts")).chooseStep,
  withhold: async () => (await import("../withhold.ts")).withholdStep,
  terminology: async () => (await import("../terminology.ts")).terminologyStep,
};

export const termsFiles: FileFinder = async () => undefined;
