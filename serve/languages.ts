// A client asks for languages, and a model knows tags.
import { closestInLanguage, hasKnownName } from "../datasets/formats/language.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import { defaultTagOf } from "../plan/tags.ts";
import { Refusal } from "./refusal.ts";

export interface Language {
  code: string;
  name: string;
}

export interface Offer {
  source: Language;
  /** The model's usual one first. */
  targets: (Language & { tag: string })[];
  /** Why a language of the model is not among them. */
  warnings: string[];
}

const englishNames = new Intl.DisplayNames("en", { type: "language" });

const localeOf = (code: string) => (hasKnownName(code) ? new Intl.Locale(code.replaceAll("_", "-")) : undefined);

function languageOf(code: string): Language {
  const locale = localeOf(code);
  return { code, name: (locale && englishNames.of(locale.baseName)) ?? code };
}

export function offerOf({ source, target }: Sides, usualTag = defaultTagOf(source)): Offer {
  const languageUnder = new Map(Object.entries(target.byTag ?? {}));
  const tagsFor = new Map<string, string[]>();
  if (usualTag !== undefined) tagsFor.set(languageUnder.get(usualTag) ?? target.language, [usualTag]);
  for (const [tag, code] of languageUnder) {
    const tags = tagsFor.get(code) ?? [];
    if (!tags.includes(usualTag!)) tagsFor.set(code, [...tags, tag]);
  }
  const offer: Offer = { source: languageOf(source.language), targets: [], warnings: [] };
  for (const [code, tags] of tagsFor) {
    if (tags.length === 1) offer.targets.push({ ...languageOf(code), tag: tags[0]! });
    else offer.warnings.push(`${code} is left out, since it has several tags (${tags.join(", ")}). Choose with --tag.`);
  }
  if (offer.targets.length > 0) return offer;
  throw new UserError(`This model was trained under several tags (${source.tags!.join(", ")}). Choose one with --tag.`);
}

/** "pt" does for "pt-BR" and the other way round, unless there is a closer one. Another script does not. */
export function findLanguage<Found extends Language>(known: Found[], asked: string, role: string): Found {
  const scriptOf = (code: string) => localeOf(code)?.maximize().script;
  const found =
    known.find(({ code }) => code === asked) ??
    closestInLanguage(known, ({ code }) => code, asked).find(({ code }) => scriptOf(code) === scriptOf(asked));
  if (found) return found;
  throw new Refusal(
    400,
    `${asked} is not supported as the ${role}. Use ${known.map(({ code }) => code).join(" or ")}.`,
  );
}

/** As /languages lists them. */
export function listOf({ source, targets }: Offer) {
  const others = targets.filter(({ code }) => code !== source.code);
  return [
    { ...source, targets: targets.map(({ code }) => code) },
    ...others.map(({ code, name }) => ({ code, name, targets: [] })),
  ];
}
