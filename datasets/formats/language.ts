// Whether the label of a column, tier or segment means a language that was asked for.

/** Intl turns three-letter and outdated codes into the usual ones. */
function localeOf(code: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(code.replaceAll("_", "-"));
  } catch {
    return undefined;
  }
}

const folded = (text: string) => text.normalize("NFKC").trim().toLowerCase().replaceAll("_", "-");

/** In English and in the language itself. */
function namesOf(code: string): string[] {
  return ["en", code].flatMap((locale) => {
    const name = new Intl.DisplayNames(locale, { type: "language", fallback: "none" }).of(code);
    return name ? [folded(name)] : [];
  });
}

/** Most small languages have no name in Node's locale data. */
export function hasKnownName(code: string): boolean {
  const locale = localeOf(code);
  return locale !== undefined && namesOf(locale.language).length > 0;
}

const [unrelated, broader, narrower, exact] = [0, 1, 2, 3];

function measureCloseness(label: string, code: string): number {
  if (label === code) return exact;
  const wanted = localeOf(code);
  if (!wanted) return label.startsWith(`${code}-`) ? narrower : unrelated;
  if (namesOf(wanted.baseName).includes(label)) return exact;
  if (namesOf(wanted.language).includes(label)) return broader;
  const found = localeOf(label);
  if (found?.language !== wanted.language) return unrelated;
  if (found.toString() === wanted.toString()) return exact;
  if (found.region && wanted.region && found.region !== wanted.region) return unrelated;
  if (wanted.script && (found.script || found.region) && found.maximize().script !== wanted.script) return unrelated;
  return found.toString().length > wanted.toString().length ? narrower : broader;
}

// A translation memory asks about the same few labels millions of times.
const measured = new Map<string, number>();

function closeness(label: string, code: string): number {
  const key = `${code} ${label}`;
  if (measured.size > 10_000) measured.clear();
  if (!measured.has(key)) measured.set(key, measureCloseness(folded(label), folded(code)));
  return measured.get(key)!;
}

/**
 * True for "en-US", "EN", "eng" and "English" against "en". `other` is the second language asked for: a label goes only
 * to the one that it fits better, so "de-CH" is not taken for "de" when both are wanted.
 */
export function sameLanguage(label: string, code: string, other?: string): boolean {
  return closeness(label, code) > (other && other !== code ? closeness(label, other) : unrelated);
}

/** The items whose labels fit the language best: "en" is preferred to "en-US". */
export function closestInLanguage<Item>(
  items: readonly Item[],
  labelOf: (item: Item) => string,
  code: string,
  other?: string,
): Item[] {
  const fitting = items.filter((item) => sameLanguage(labelOf(item), code, other));
  const best = Math.max(...fitting.map((item) => closeness(labelOf(item), code)));
  return fitting.filter((item) => closeness(labelOf(item), code) === best);
}

let commonLabels: Set<string> | undefined;

/** Whether it is the two-letter code or the English name of any widely used language. */
export function namesALanguage(label: string): boolean {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const english = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  commonLabels ??= new Set(
    letters
      .flatMap((first) => letters.map((second) => first + second))
      .flatMap((code) => (english.of(code) ? [code, folded(english.of(code)!)] : [])),
  );
  return commonLabels.has(folded(label));
}
