const OTHER_DIGITS = /[^\P{Nd}0-9]/gu;
const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a row from 0 to 9, and some such rows adjoin. */
function valueOfDigit(digit: string): number {
  const point = digit.codePointAt(0)!;
  let first = point;
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return (point - first) % 10;
}

export function toAsciiDigits(text: string): string {
  return text.replace(OTHER_DIGITS, (digit) => String(valueOfDigit(digit)));
}
