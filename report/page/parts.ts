// Small pieces that several sections share.
import { scriptOf } from "../../text/language.ts";
import type { Result } from "../data/results.ts";
import { type Content, html } from "../markup.ts";
import { describeTestSet } from "../score-tables.ts";

const rightToLeft = new Set(["Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa", "Yezi"]);
const rightToLeftLetter = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * The browser's own guess goes by the first letter, and so turns Urdu around if it starts with a Latin name.
 * The language alone would turn romanised Urdu around.
 */
export function directionOf(text: string, language?: string): "ltr" | "rtl" {
  const letters = text.match(/\p{L}/gu) ?? [];
  const against = letters.filter((letter) => rightToLeftLetter.test(letter)).length;
  const expected = rightToLeft.has((language && scriptOf(language)) ?? "");
  return against > (expected ? 0 : letters.length / 2) ? "rtl" : "ltr";
}

/** A block of its own, so that its direction marks reach nothing around it. */
export function sentence(text: string, language?: string) {
  const tag = language?.replaceAll("_", "-") ?? "";
  return html`<p class="sentence" lang="${tag}" dir="${directionOf(text, language)}">${text}</p>`;
}

/** A name that the user chose, in any script. */
export const named = (name: string) => html`<bdi>${name}</bdi>`;

export const statusKey = (status: string) => html`<span class="key ${status}">${status}</span>`;

export const moment = (time: string) => `${time.slice(0, 16).replace("T", " ")} UTC`;

export const anchorOf = (step: string) => `step-${encodeURIComponent(step)}`;

export const percent = (share: number) => `${(100 * share).toFixed(2)}%`;

/** `shareOf` says how far along the bar a value lies. */
export function intervalBar(value: number, [low, high]: [number, number], shareOf: (value: number) => number) {
  const at = (own: number) => percent(shareOf(own));
  return html`<svg class="interval" aria-hidden="true"><line class="track" x2="100%" y1="6" y2="6"/>
    <line x1="${at(low)}" x2="${at(high)}" y1="6" y2="6"/><circle cx="${at(value)}" cy="6" r="3.5"/></svg>`;
}

export function definitions(entries: [term: string, value: Content][]) {
  const given = entries.filter(([, value]) => value !== undefined && value !== false);
  return html`<dl class="facts">${given.map(([term, value]) => {
    const isLong = typeof value === "string" && value.length > 40;
    return html`<div class="${isLong && "long"}"><dt>${term}</dt><dd>${value}</dd></div>`;
  })}</dl>`;
}

/** The same view of each result, under its title. Nothing if there is none. */
export const perResult = (results: Result[], view: (result: Result) => Content) =>
  results.length > 0 &&
  results.map(
    (result) => html`<div class="result" data-key="${result.comparison} ${result.testSet.name}">
      <h3>${named(result.title)} <small>${describeTestSet(result)}</small></h3>${view(result)}</div>`,
  );

export const notesOn = ({ notes }: Pick<Result, "notes">) =>
  notes.map((note) => html`<p class="note" dir="auto">${note}</p>`);
