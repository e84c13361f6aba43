/** Latin spellings by UTF-16 code, which is far quicker to look up than a string. */
export type Table = readonly (string | undefined)[];

/** Both scripts lie below this code. */
const TABLE_SIZE = 0x0980;

export function tableOf(spellings: Readonly<Record<string, string>>): Table {
  return Array.from({ length: TABLE_SIZE }, (_, code) => spellings[String.fromCharCode(code)]);
}

/** Pairs a row of letters with their spellings, which spaces divide. */
export function row(letters: string, spellings: string): Record<string, string> {
  const latin = spellings.split(" ");
  if (latin.length !== letters.length) throw new Error(`"${spellings}" does not match its ${letters.length} letters.`);
  return Object.fromEntries(latin.map((spelling, index) => [letters[index], spelling]));
}

export function digitsFrom(zero: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: 10 }, (_, value) => [String.fromCharCode(zero + value), `${value}`]));
}

/** 0 after the end, because the NaN of `charCodeAt` slows down the whole loop around it. */
export const unitAt = (text: string, index: number) => (index < text.length ? text.charCodeAt(index) : 0);
