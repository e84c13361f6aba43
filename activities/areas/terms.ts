import type { TermsKinds } from "../../plan/areas/terms-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const termsLoaders: Loaders<keyof TermsKinds> = {};

export const termsFiles: FileFinder = async () => undefined;
