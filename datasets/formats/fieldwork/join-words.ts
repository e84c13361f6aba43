const opening = /^[\p{Ps}\p{Pi}¿¡]+$/u;
const closing = /^"?[\p{Pe}\p{Pf}\p{Terminal_Punctuation}…][\p{Pe}\p{Pf}\p{Terminal_Punctuation}…"]*$/u;

/** Joins with spaces, but sets punctuation that was annotated apart against its word. */
export function joinWords(words: readonly string[]): string {
  let [sentence, attached, quoting] = ["", true, false];
  for (const word of words.filter(Boolean)) {
    const isQuote = word === '"';
    sentence += attached || closing.test(word) || (isQuote && quoting) ? word : ` ${word}`;
    attached = opening.test(word) || (isQuote && !quoting);
    if (word.split('"').length % 2 === 0) quoting = !quoting;
  }
  return sentence;
}
