import { decodeHTMLStrict } from "entities";

// Not every <word>: transcribers write <laughs> and <unclear>, and linguists put spellings in angle brackets.
const tag = /<\/[a-z][\w:-]*>|<[a-z][\w:-]* ?\/>|<[a-z][\w:-]* [\w:-]+=[^<>]*>|<(?:br|hr|div|span|li|td)>|<!--/i;

export const hasTag = (text: string) => text.includes("<") && tag.test(text);

/** Only entities that HTML defines: "R&D;" is none. */
export const hasEntity = (text: string) => text.includes("&") && decodeHTMLStrict(text) !== text;
