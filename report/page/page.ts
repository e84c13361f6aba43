import { createHash } from "node:crypto";
import type { RunData } from "../data/gather.ts";
import { type Content, html, type Markup } from "../markup.ts";
import { curvesSection } from "./curves.ts";
import { findingsSection } from "./findings.ts";
import { funnelsSection } from "./funnels.ts";
import { definitions, named } from "./parts.ts";
import { resultsSection } from "./results.ts";
import { script } from "./script.ts";
import { histogramsSection, sentencesSection } from "./sentences.ts";
import { planSection, stepsSection } from "./steps.ts";
import { style } from "./style.ts";

const hashOf = (source: Markup) => `'sha256-${createHash("sha256").update(source.toString()).digest("base64")}'`;

/** Nothing may load, and only the page's own style and script apply. That rules out `style` attributes too. */
const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;

function sectionsOf(data: RunData) {
  const sections: [id: string, title: string, body: Content][] = [
    ["findings", "Findings", findingsSection(data)],
    ["results", "Results", resultsSection(data.results)],
    ["translations", "Translations", sentencesSection(data.results)],
    ["by-sentence", "BLEU by sentence", histogramsSection(data.results)],
    ["training", "Training", curvesSection(data.curves)],
    ["data", "Data", funnelsSection(data.funnels, data.run)],
    ["plan", "Plan", planSection(data.steps)],
    ["steps", "Steps", stepsSection(data.steps, data.run)],
  ];
  return sections.filter(([, , body]) => body !== false);
}

/** The whole report, as one HTML document. */
export function drawPage(data: RunData): string {
  const sections = sectionsOf(data);
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${data.run} · Kunar report</title>
  <style>${style}</style>
</head>
<body>
  <header>
    <p class="eyebrow">Kunar report</p>
    <h1>${named(data.experiment)}</h1>
    ${definitions([
      ["run", named(data.run)],
      ["status", html`<span class="key ${data.status}">${data.status}</span>`],
      ["as of", `${data.updated.slice(0, 16).replace("T", " ")} UTC`],
      ...Object.entries(data.parameters),
    ])}
  </header>
  <nav>${sections.map(([id, title]) => html`<a href="#${id}">${title}</a>`)}</nav>
  <main>${sections.map(([id, title, body]) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}</main>
  <footer>Written by Kunar ${data.kunarVersion}. This file loads nothing and sends nothing.</footer>
  <script>${script}</script>
</body>
</html>
`.toString();
}
