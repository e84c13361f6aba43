/** A language, and at most a script and a region. Anything more, as in "gwt-fonipa", names a spelling unknown here. */
const plainCode = /^(?!und\b)[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i;

/** Its `language` is the shortest code there is: "hi" for "hin". */
export function localeOf(code: string): Intl.Locale | undefined {
  const tag = code.replaceAll("_", "-");
  return plainCode.test(tag) ? new Intl.Locale(tag) : undefined;
}
