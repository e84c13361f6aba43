import type { RunData } from "../data/gather.ts";
import { type Finding, type Phrase, resultFindings, runFindings } from "../findings.ts";
import { html } from "../markup.ts";
import { named, notesOn, perResult } from "./parts.ts";

const keepTogether = (text: string) => text.replace(/\bp ([=<]) /g, "p\u00a0$1\u00a0");

const words = (phrase: Phrase) =>
  phrase.map((part) => (typeof part === "string" ? keepTogether(part) : named(part.name)));

const findingList = (findings: Finding[]) =>
  findings.length > 0 &&
  html`<ul class="findings">${findings.map(
    ({ kind, headline, detail }) => html`<li class="${kind}"><h4>${words(headline)}</h4><p>${words(detail)}</p></li>`,
  )}</ul>`;

export const findingsSection = (data: RunData) => [
  findingList(runFindings(data)),
  perResult(data.results, (result) => [findingList(resultFindings(result)), notesOn(result)]),
];
