// A templated phrasebook from the locale data inside Node: real Hindi, Urdu and English, and nothing to download.

/** One meaning, which can be said in any language. */
type Phrase = (language: string) => string;

/** Gives a whole number from `lowest` to `highest`. */
type Draw = (lowest: number, highest: number) => number;

const COUNTRIES = [
  "AF AL AR AT AU BD BE BG BR BT CA CL CN CO CU DE DK EG ES ET FI FR GH HU ID IL IN IQ IR IT",
  "JM JP KE KW LB LK LY MA MN MX MY NG NO NP OM PE PK PL PT QA RO RU SD SE SG SO TH UA VN YE",
].flatMap((codes) => codes.split(" "));

const LANGUAGES = [
  "ar bg bn bo cs da de el en es fa fi fr gu hi hu id it ja kn",
  "ko ks ml mr ne nl pa pl ps pt ro ru sd sw ta te th tr ur zh",
].flatMap((codes) => codes.split(" "));

const CURRENCIES = "AUD BDT CAD CHF CNY EUR GBP INR JPY KWD MXN NPR PKR RUB SAR USD".split(" ");
const UNITS = "acre centimeter foot gallon gram hectare inch kilogram kilometer liter meter mile ounce".split(" ");
const PERIODS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;

const DATE_STYLES: Intl.DateTimeFormatOptions[] = [
  { day: "numeric", month: "long", year: "numeric" },
  { weekday: "long", day: "numeric", month: "long" },
  { weekday: "long", day: "numeric", month: "long", year: "numeric" },
];

const pick = <Item>(items: readonly Item[], draw: Draw): Item => items[draw(0, items.length - 1)]!;

const formatters = new Map<string, unknown>();

/** Making a formatter takes far longer than using it. */
function formatter<Options, Formatter>(
  kind: new (language: string, options: Options) => Formatter,
  language: string,
  options: NoInfer<Options>,
): Formatter {
  const key = JSON.stringify([kind.name, language, options]);
  if (!formatters.has(key)) formatters.set(key, new kind(language, options));
  return formatters.get(key) as Formatter;
}

function date(draw: Draw): Phrase {
  const day = Date.UTC(draw(2000, 2030), 0, draw(1, 365));
  const style = { ...pick(DATE_STYLES, draw), timeZone: "UTC" };
  return (language) => formatter(Intl.DateTimeFormat, language, style).format(day);
}

function relativeTime(draw: Draw): Phrase {
  const count = draw(1, 99) * pick([-1, 1], draw);
  const period = pick(PERIODS, draw);
  return (language) => formatter(Intl.RelativeTimeFormat, language, {}).format(count, period);
}

function amount(draw: Draw, style: Intl.NumberFormatOptions): Phrase {
  const count = draw(1, 99);
  const options = { ...style, minimumFractionDigits: 0 };
  return (language) => formatter(Intl.NumberFormat, language, options).format(count);
}

function list(draw: Draw, type: "region" | "language", codes: string[]): Phrase {
  const chosen = new Set<string>();
  for (const length = draw(2, 3); chosen.size < length; ) chosen.add(pick(codes, draw));
  const style = { type: pick(["conjunction", "disjunction"] as const, draw) };
  return (language) => {
    const names = formatter(Intl.DisplayNames, language, { type });
    return formatter(Intl.ListFormat, language, style).format([...chosen].map((code) => names.of(code) ?? code));
  };
}

const TOPICS: ((draw: Draw) => Phrase)[] = [
  date,
  relativeTime,
  (draw) => amount(draw, { style: "currency", currency: pick(CURRENCIES, draw), currencyDisplay: "name" }),
  (draw) => amount(draw, { style: "unit", unit: pick(UNITS, draw), unitDisplay: "long" }),
  (draw) => list(draw, "region", COUNTRIES),
  (draw) => list(draw, "language", LANGUAGES),
];

/** Park and Miller's generator. */
function seededDraw(seed: number): Draw {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return (lowest, highest) => {
    state = (state * 48_271) % modulus;
    return lowest + Math.floor((state / modulus) * (highest - lowest + 1));
  };
}

const withoutLayoutMarks = (text: string) => text.replace(/[\u200e\u200f]/g, "").replace(/\s+/g, " ");

/** Pairs of `language` and English, with no phrase twice on either side. A smaller book is the start of a larger one. */
export function phrasebook(language: "hi" | "ur", size: number): [string, string][] {
  const draw = seededDraw(language === "hi" ? 1_234_567 : 7_654_321);
  const pairs: [string, string][] = [];
  const used = new Set<string>();
  for (let tries = 0; pairs.length < size; tries++) {
    if (tries > 20 * size) throw new Error(`Node's locale data gives only ${pairs.length} phrases in "${language}".`);
    const phrase = pick(TOPICS, draw)(draw);
    const source = withoutLayoutMarks(phrase(language));
    const english = withoutLayoutMarks(phrase("en"));
    const fellBackToEnglish = /[a-z]/i.test(source);
    if (fellBackToEnglish || used.has(source) || used.has(english)) continue;
    used.add(source).add(english);
    pairs.push([source, english]);
  }
  return pairs;
}
