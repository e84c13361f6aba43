// LIFT, the XML in which FLEx and WeSay exchange lexicons. It holds a dictionary, so `read` does not take it.
import { UserError } from "../../plan/errors.ts";
import { rawRow } from "../corpus.ts";
import type { EntryRow, Format, Input, Note, ReaderOptions, Track } from "./format.ts";
import { closestInLanguage } from "./language.ts";
import { hasText } from "./text.ts";
import { quotedList, TrackCounter } from "./tracks.ts";
import { childrenNamed, textOf, type XmlElement, xmlElements } from "./xml.ts";

interface Form {
  language: string;
  text: string;
}

interface Sense {
  gloss: Form[];
  definition: Form[];
  wordClass?: string;
}

/** A line break here only wraps the XML. */
const plainText = (form: XmlElement) => textOf(childrenNamed(form, "text")[0]).replace(/\s+/g, " ").trim();

/** A recording's file name is stored as one more writing system. */
const toForms = (elements: XmlElement[]): Form[] =>
  elements
    .map((form) => ({ language: form.attributes.lang ?? "", text: plainText(form) }))
    .filter(({ language, text }) => hasText(text) && !/-x-audio$/i.test(language));

const formsIn = (parent: XmlElement, name: string) =>
  toForms(childrenNamed(parent, name).flatMap((field) => childrenNamed(field, "form")));

/** The citation form comes first, since a lexeme may be a root that never stands alone. */
const headwordsOf = (entry: XmlElement) => [...formsIn(entry, "citation"), ...formsIn(entry, "lexical-unit")];

/** An interlinear gloss has no spaces: "go.out". */
const withSpaces = (gloss: Form) => ({ ...gloss, text: gloss.text.replace(/(?<=\p{Ll}{2})[._](?=\p{Ll}{2})/gu, " ") });

function sensesOf(parent: XmlElement, inherited?: string): Sense[] {
  return childrenNamed(parent, "sense", "subsense").flatMap((element) => {
    const wordClass = childrenNamed(element, "grammatical-info")[0]?.attributes.value ?? inherited;
    const gloss = toForms(childrenNamed(element, "gloss")).map(withSpaces);
    const definition = formsIn(element, "definition");
    const subsenses = sensesOf(element, wordClass);
    const onlyGroups = subsenses.length > 0 && gloss.length + definition.length === 0;
    return onlyGroups ? subsenses : [{ gloss, definition, wordClass }, ...subsenses];
  });
}

function reasonToDrop(entry: XmlElement): string | undefined {
  if (entry.attributes.dateDeleted) return "deleted";
  const type = childrenNamed(entry, "trait").find(({ attributes }) => attributes.name === "morph-type");
  return type?.attributes.value?.endsWith("fix") ? "affix" : undefined;
}

async function tracks(input: Input): Promise<Track[]> {
  const counter = new TrackCounter();
  const count = (field: string, forms: Form[]) => {
    for (const { language, text } of forms) counter.add(`${field} ${language}`, text, language);
  };
  for await (const batch of xmlElements(input, "entry")) {
    for (const entry of batch) {
      count("headword", [
        ...new Map(
          headwordsOf(entry)
            .reverse()
            .map((form) => [form.language, form]),
        ).values(),
      ]);
      for (const { gloss, definition, wordClass } of sensesOf(entry)) {
        count("gloss", gloss);
        count("definition", definition);
        if (wordClass) counter.add("word class", wordClass);
      }
    }
  }
  return counter.tracks;
}

/** One writing system for each side in the whole file, so that a missing spelling is never filled in with IPA. */
function chooseLanguages(name: string, all: Track[], { source, target = source }: ReaderOptions, note?: Note) {
  const labelled = all.filter(({ language }) => language !== undefined).sort((a, b) => b.size - a.size);
  const headwords = labelled.filter((track) => track.name.startsWith("headword"));
  const meanings = labelled.filter((track) => !headwords.includes(track));
  const find = (among: Track[], code: string, other: string) =>
    closestInLanguage(among, ({ language }) => language!, code, other)[0]?.language;
  const ways = [
    {
      isReversed: false,
      code: source,
      headword: find(headwords, source, target),
      meaning: find(meanings, target, source),
    },
    {
      isReversed: true,
      code: target,
      headword: find(headwords, target, source),
      meaning: find(meanings, source, target),
    },
  ].filter(({ meaning }) => meaning !== undefined);
  const found = ways.find(({ headword }) => headword !== undefined);
  if (found) return found;

  // FLEx gives a language that has no code yet a private one.
  const [only, ...others] = headwords.map(({ language }) => language!);
  if (ways.length === 1 && others.length === 0 && /^q[a-t][a-z](-|$)/.test(only ?? "")) {
    note?.(`${name}: the headwords in "${only}" are taken as "${ways[0]!.code}"`);
    return { ...ways[0]!, headword: only };
  }
  const list = (among: Track[]) => quotedList([...new Set(among.map(({ language }) => language!))]) || "none";
  throw new UserError(
    `${name} has no entries between "${source}" and "${target}". The languages of its headwords are ` +
      `${list(headwords)}, and of its senses ${list(meanings)}. Give one of each as source and target.`,
  );
}

export const lift: Format = {
  name: "lift",
  recognizes: (name, head) => name.endsWith(".lift") || (/^\s*</.test(head) && /<lift[\s>]/.test(head)),
  tracks,

  async *read(input, options, note) {
    const { headword, meaning, isReversed } = chooseLanguages(input.name, await tracks(input), options, note);
    const textsIn = (forms: Form[], wanted?: string) =>
      forms.filter(({ language }) => language === wanted).map(({ text }) => text);
    const rowsOf = (entry: XmlElement): EntryRow[] => {
      const [word = ""] = textsIn(headwordsOf(entry), headword);
      const senses = sensesOf(entry);
      if (senses.length === 0) senses.push({ gloss: [], definition: [] });
      return senses.flatMap(({ gloss, definition, wordClass }) => {
        const fields = options.dictionary?.prefer === "definition" ? [definition, gloss] : [gloss, definition];
        const texts = fields.map((forms) => textsIn(forms, meaning)).find(({ length }) => length > 0) ?? [""];
        return texts.map((text) => ({
          ...rawRow(isReversed ? text : word, isReversed ? word : text, `${input.name}:${entry.line}`),
          wordClass,
          reason: reasonToDrop(entry),
        }));
      });
    };
    for await (const batch of xmlElements(input, "entry")) yield batch.flatMap(rowsOf);
  },
};
