// Writes ELAN files from a short description of their tiers.
const escaped = (text) => String(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const attributes = (fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escaped(value)}"`)
    .join("");

/**
 * A tier has `timed: [[from, to, text]]`, where a time that is a string is an unaligned slot, or `under: [text]` with
 * one entry for each of its parent's annotations: null for none, and a list for a subdivision. Ids are NAME.INDEX.
 */
export function eaf(tiers, shuffle = (annotations) => annotations) {
  const slots = new Set(tiers.flatMap(({ timed = [] }) => timed.flatMap((entry) => entry.slice(0, 2))));
  const constraintOf = ({ parent, timed, under, included }) => {
    if (!parent) return undefined;
    if (timed) return included ? "Included_In" : "Time_Subdivision";
    return under.some(Array.isArray) ? "Symbolic_Subdivision" : "Symbolic_Association";
  };
  const annotationsOf = ({ name, parent, timed, under }) => {
    const element = (tag, index, fields, text) =>
      `<ANNOTATION><${tag}${attributes({ ANNOTATION_ID: `${name}.${index}`, ...fields })}>` +
      `<ANNOTATION_VALUE>${escaped(text)}</ANNOTATION_VALUE></${tag}></ANNOTATION>\n`;
    if (timed) {
      return timed.map(([from, to, text], index) =>
        element("ALIGNABLE_ANNOTATION", index, { TIME_SLOT_REF1: `ts${from}`, TIME_SLOT_REF2: `ts${to}` }, text),
      );
    }
    return under
      .flatMap((texts, owner) => [texts ?? []].flat().map((text, place) => ({ text, place, owner })))
      .map(({ text, place, owner }, index) => {
        const previous = place > 0 ? `${name}.${index - 1}` : undefined;
        return element(
          "REF_ANNOTATION",
          index,
          { ANNOTATION_REF: `${parent}.${owner}`, PREVIOUS_ANNOTATION: previous },
          text,
        );
      });
  };
  const slotElement = (time) =>
    `<TIME_SLOT${attributes({ TIME_SLOT_ID: `ts${time}`, TIME_VALUE: typeof time === "number" ? time : undefined })}/>`;
  const tierElement = (tier, index) => {
    const { name, parent, speaker, language } = tier;
    const fields = { TIER_ID: name, PARENT_REF: parent, PARTICIPANT: speaker, LANG_REF: language };
    return `<TIER LINGUISTIC_TYPE_REF="lt${index}"${attributes(fields)}>\n${shuffle(annotationsOf(tier)).join("")}</TIER>`;
  };
  const typeElement = (tier, index) =>
    `<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="lt${index}"${attributes({ CONSTRAINTS: constraintOf(tier) })}/>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">',
    `<TIME_ORDER>${[...slots].map(slotElement).join("")}</TIME_ORDER>`,
    ...tiers.map(tierElement),
    ...tiers.map(typeElement),
    "</ANNOTATION_DOCUMENT>\n",
  ].join("\n");
}

/** One speaker's tiers as the Gawarbati project has them: the spelling and the translations are siblings under the IPA. */
export function gawarbatiTiers(speaker, pairs, first = 0) {
  const parent = `${speaker}-txt-gwt-fonipa-x-emic`;
  const timed = pairs.map((_, index) => [first + index * 2000, first + index * 2000 + 900, "ipa ʰa"]);
  return [
    { name: parent, language: "gwt-fonipa-x-emic", timed },
    { name: `${speaker}-note-gwt`, parent, language: "gwt-x-Orthographic", under: pairs.map(([source]) => source) },
    { name: `${speaker}_translation-gls-en`, parent, language: "en", under: pairs.map(([, target]) => target) },
    { name: `${speaker}_translation-gls-ur`, parent, language: "ur", under: pairs.map(() => "ترجمہ") },
  ];
}

const english = "zero one two three four five six seven eight nine".split(" ");

/** Numbers spelt digit by digit, with one of ten letters for each. */
export function numberPairs(letters, count, first = 10_007) {
  return Array.from({ length: count }, (_, index) => {
    const digits = [...String(first + index * 7919)];
    return [digits.map((digit) => letters[digit].repeat(3)).join(" "), digits.map((digit) => english[digit]).join(" ")];
  });
}

export const recording = (count, first) => eaf(gawarbatiTiers("A", numberPairs("بپتجچدرسݨڅ", count, first)));
