import type { Definitions } from "../kinds.ts";
import type { AlignOptions, AlternateOptions, AsDocumentsOptions, DocumentsOptions } from "../steps/documents.ts";
import type { OverlapOptions, SharingWordsOptions } from "../steps/loanwords.ts";

export interface AlignKinds {
  documents: DocumentsOptions;
  align: AlignOptions;
  asDocuments: AsDocumentsOptions;
  alternate: AlternateOptions;
  overlap: OverlapOptions;
  sharingWords: SharingWordsOptions;
}

export const alignKinds: Definitions<AlignKinds> = {
  documents: { version: 1, outputs: ["documents"], unkeyed: ["paths"] },
  align: { version: 1, outputs: ["corpus", "dropped", "links"] },
  asDocuments: { version: 1, outputs: ["documents"] },
  alternate: { version: 1, outputs: ["corpus", "dropped"] },
  overlap: { version: 1, outputs: ["overlap"] },
  sharingWords: { version: 1, outputs: ["corpus", "dropped"] },
};
