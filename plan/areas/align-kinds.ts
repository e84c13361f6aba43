import type { Definitions } from "../kinds.ts";

export type AlignKinds = Record<never, never>;

export const alignKinds: Definitions<AlignKinds> = {};
