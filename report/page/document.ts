// What the saved report and the live pages have in common.
import { createHash } from "node:crypto";
import { type Content, html, type Markup } from "../markup.ts";

export interface Section {
  id: string;
  title: string;
  /** With its heading. */
  content: Markup;
}

export interface Page {
  title: string;
  header: Markup;
  sections: Section[];
}

export interface Dress {
  style: Markup;
  script: Markup;
  policy: string;
}

/** A section whose body is `false` is left out. */
export const shownSections = (sections: [id: string, title: string, body: Content][]): Section[] =>
  sections.flatMap(([id, title, body]) =>
    body === false ? [] : { id, title, content: html`<h2>${title}</h2>${body}` },
  );

export const contentsOf = (sections: Section[]) =>
  html`${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}`;

const hashOf = (source: Markup) => `'sha256-${createHash("sha256").update(source.toString()).digest("base64")}'`;

/** Nothing may load unless `more` says so, and only the page's own style and script apply, not even `style` attributes. */
export const policyFor = (style: Markup, script: Markup, more: string) =>
  `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; ${more}`;

export const documentOf = (title: string, body: Markup, { style, script, policy }: Dress) =>
  html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <style>${style}</style>
</head>
<body>
  ${body}
  <script>${script}</script>
</body>
</html>
`.toString();
