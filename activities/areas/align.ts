import { findDocumentFiles } from "../../datasets/documents/find-documents.ts";
import type { AlignKinds } from "../../plan/areas/align-kinds.ts";
import { isKind } from "../../plan/plan.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const alignLoaders: Loaders<keyof AlignKinds> = {
  documents: async () => (await import("../documents.ts")).documentsStep,
  align: async () => (await import("../align.ts")).alignStep,
  asDocuments: async () => (await import("../as-documents.ts")).asDocumentsStep,
  alternate: async () => (await import("../alternate.ts")).alternateStep,
  overlap: async () => (await import("../overlap.ts")).overlapStep,
  sharingWords: async () => (await import("../sharing-words.ts")).sharingWordsStep,
};

export const alignFiles: FileFinder = async (step, note) =>
  isKind(step, "documents") ? findDocumentFiles(step.options, process.cwd(), note) : undefined;
