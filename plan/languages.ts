/** Without region, script or variety: "de" for "de-CH". */
export const baseLanguage = (language: string) => language.split(/[-_]/)[0]!.toLowerCase();
