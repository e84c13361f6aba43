/** Without region, script or variety: "de" for "de-CH". */
export const baseLanguage = (language: string) => language.split(/[-_]/)[0]!.toLowerCase();

/** Whether two codes differ at most in region or variety, as "de" and "de-CH" do. Another script is another language. */
export function isVarietyOf(a: string, b: string): boolean {
  const core = (code: string) => /^[^-_]*(?:[-_][a-z]{4}(?![^-_]))?/.exec(code.toLowerCase())![0].replace("_", "-");
  return core(a) === core(b);
}

/** The base language by its two-letter code if it has one: "hi" for "hin". */
export function shortestCode(language: string): string {
  const base = baseLanguage(language);
  const canonical = /^[a-z]{3}$/.test(base) ? baseLanguage(Intl.getCanonicalLocales(base)[0]!) : base;
  return canonical.length === 2 ? canonical : base;
}

/** ISO 639 has a code for several languages, and one for an unknown one. */
export const namesOneLanguage = (language: string) => language !== "mul" && language !== "und";
