/** The ISO 15924 code of the script that a language is usually written in, or that its code names ("ks-Deva"). */
export function scriptOf(language: string): string | undefined {
  const subtags = language.split(/[-_]/);
  for (let length = subtags.length; length > 0; length--) {
    try {
      return new Intl.Locale(subtags.slice(0, length).join("-")).maximize().script;
    } catch {
      // Corpora use codes that are not BCP 47. A shorter start of one may be.
    }
  }
  return undefined;
}
