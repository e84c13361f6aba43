import type { RunData } from "../data/gather.ts";
import { html } from "../markup.ts";
import { curvesSection } from "./curves.ts";
import { contentsOf, documentOf, type Page, policyFor, shownSections } from "./document.ts";
import { findingsSection } from "./findings.ts";
import { funnelsSection } from "./funnels.ts";
import { definitions, moment, named, statusKey } from "./parts.ts";
import { resultsSection } from "./results.ts";
import { script } from "./script.ts";
import { histogramsSection, sentencesSection } from "./sentences.ts";
import { sizesSection } from "./sizes.ts";
import { planSection, stepsSection } from "./steps.ts";
import { style } from "./style.ts";
import { termsSection } from "./terms.ts";

export const reportPage = (data: RunData): Page => ({
  title: `${data.run} · Kunar report`,
  header: html`<p class="eyebrow">Kunar report</p>
    <h1>${named(data.experiment)}</h1>
    ${definitions([
      ["run", named(data.run)],
      ["status", statusKey(data.status)],
      ["as of", moment(data.updated)],
      ...Object.entries(data.parameters),
    ])}`,
  sections: shownSections([
    ["findings", "Findings", findingsSection(data)],
    ["results", "Results", resultsSection(data.results)],
    ["terms", "Terms", termsSection(data.terms)],
    ["by-size", "Score by training size", sizesSection(data.results)],
    ["translations", "Translations", sentencesSection(data.results)],
    ["by-sentence", "BLEU by sentence", histogramsSection(data.results)],
    ["training", "Training", curvesSection(data.curves)],
    ["data", "Data", funnelsSection(data.funnels, data.run)],
    ["plan", "Plan", planSection(data.steps)],
    ["steps", "Steps", stepsSection(data.steps, data.run)],
  ]),
});

const dress = { style, script, policy: policyFor(style, script, "form-action 'none'") };

/** The whole report, as one HTML document. */
export function drawPage(data: RunData): string {
  const { title, header, sections } = reportPage(data);
  const body = html`<header>${header}</header>
  <nav>${contentsOf(sections)}</nav>
  <main>${sections.map(({ id, content }) => html`<section id="${id}">${content}</section>`)}</main>
  <footer>Written by Kunar ${data.kunarVersion}. This file loads nothing and sends nothing.</footer>`;
  return documentOf(title, body, dress);
}
