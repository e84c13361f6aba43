import type { Definitions } from "../kinds.ts";

export type TermsKinds = Record<never, never>;

export const termsKinds: Definitions<TermsKinds> = {};
