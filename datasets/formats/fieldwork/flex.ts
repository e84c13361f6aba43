// Interlinear texts exported from FieldWorks Language Explorer (.flextext, and the older generic XML).

import { groupBy } from "../../group-by.ts";
import type { Input } from "../format.ts";
import { childrenNamed, textOf, type XmlElement, xmlElements } from "../xml.ts";
import { joinWords } from "./join-words.ts";
import { type Field, Records } from "./records.ts";
import { type Role, type Span, type Tier, tidy } from "./tiers.ts";

const phraseRoles: Record<string, Role> = { txt: "transcription", gls: "translation", lit: "unknown" };

const descend = (element: XmlElement, ...path: string[]) =>
  path.reduce((elements, name) => elements.flatMap((parent) => childrenNamed(parent, name)), [element]);

const itemsOf = (element: XmlElement, type?: string) =>
  childrenNamed(element, "item").filter(({ attributes }) => !type || attributes.type === type);

const itemText = (item: XmlElement | undefined) => tidy(textOf(item));

function fieldOf(type: string, language: string | undefined, role: Role): Field {
  const isPhonetic = role !== "other" && /fonipa/i.test(language ?? "");
  return { name: [type, language].filter(Boolean).join("-"), language, role: isPhonetic ? "phonetic" : role };
}

/** The sentence in each writing system of its words. A word that lacks one is taken as it stands in the baseline. */
function joinedWords(phrase: XmlElement): [Field, string][] {
  const words = descend(phrase, "words", "word").map((word) => [...itemsOf(word, "txt"), ...itemsOf(word, "punct")]);
  const spelt = words.flat().filter((item) => item.attributes.type === "txt" && itemText(item));
  return [...groupBy(spelt, (item) => item.attributes.lang).keys()].map((language) => {
    const forms = words.map(
      (items) => items.find((item) => item.attributes.lang === language && itemText(item)) ?? items[0],
    );
    return [fieldOf("txt", language, "transcription"), joinWords(forms.map(itemText))];
  });
}

/** Only some versions of FLEx write a phrase's own text, so its words stand in where it is missing. */
function fieldsOf(phrase: XmlElement): [Field, string][] {
  const own = itemsOf(phrase).map((item): [Field, string] => {
    const { type = "item", lang } = item.attributes;
    return [fieldOf(type, lang, Object.hasOwn(phraseRoles, type) ? phraseRoles[type]! : "other"), itemText(item)];
  });
  return [
    ...joinedWords(phrase).filter(([{ name }]) => !own.some(([field, text]) => field.name === name && text)),
    ...own,
  ];
}

function spanOf({ attributes }: XmlElement): Span | undefined {
  const [start, end] = ["begin", "end"].map((edge) => Number.parseInt(attributes[`${edge}-time-offset`] ?? "", 10));
  return Number.isFinite(start! + end!) ? { start: start!, end: end! } : undefined;
}

export async function readFlexTiers(input: Input): Promise<Tier[]> {
  const records = new Records();
  let count = 0;
  for await (const texts of xmlElements(input, "interlinear-text")) {
    for (const text of texts) {
      count++;
      const document = itemsOf(text, "title").map(itemText).find(Boolean) ?? `text ${count}`;
      const lists = [...descend(text, "paragraphs", "paragraph", "phrases"), ...childrenNamed(text, "phrases")];
      // The older export calls a phrase a word.
      for (const phrase of lists.flatMap((list) => childrenNamed(list, "phrase", "word"))) {
        const speaker = phrase.attributes.speaker || undefined;
        records.add({ place: `:${phrase.line}`, document, speaker, span: spanOf(phrase) }, fieldsOf(phrase));
      }
    }
  }
  return records.tiers();
}
