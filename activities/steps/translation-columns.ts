/** Of every `translations` output, whether a model or a baseline wrote it. */
export const translationColumns = { source: "text", translation: "text", score: "real", rank: "integer" } as const;
