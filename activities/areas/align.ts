import type { AlignKinds } from "../../plan/areas/align-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const alignLoaders: Loaders<keyof AlignKinds> = {};

export const alignFiles: FileFinder = async () => undefined;
