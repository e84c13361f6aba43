/** Without region, script or variety: "de" for "de-CH". */
export const baseLanguage = (language: string) => language.split(/[-_]/)[0]!.toLowerCase();

/** Whether two codes differ at most in region or variety, as "de" and "de-CH" do. Another script is another language. */
export function isVarietyOf(a: string, b: string): boolean {
  const core = (code: string) => /^[^-_]*(?:[-_][a-z]{4}(?![^-_]))?/.exec(code.toLowerCase())![0].replace("_", "-");
  return core(a) === core(b);
}
