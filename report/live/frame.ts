// A live page is sent in parts. Of a part that the browser already has, only its digest goes again.
import { digestOfText } from "../../store/digest.ts";
import { type Content, html, type Markup } from "../markup.ts";
import { contentsOf, documentOf, type Page, policyFor } from "../page/document.ts";
import { liveScript } from "./script.ts";
import { liveStyle } from "./style.ts";

export interface LivePage extends Page {
  /** For the bar at the top. */
  links?: Content;
}

const more = "connect-src 'self'; form-action 'self'";
const dress = { style: liveStyle, script: liveScript, policy: policyFor(liveStyle, liveScript, more) };

const digests = new WeakMap<Markup, string>();

function bodyOf({ header, sections, links }: LivePage, known: Set<string>): Markup {
  const part = (tag: "header" | "nav" | "section", id: string, content: Markup) => {
    const digest = digests.get(content) ?? digestOfText(content.toString()).slice(0, 12);
    digests.set(content, digest);
    return html`<${tag} id="${id}" data-digest="${digest}">${!known.has(digest) && content}</${tag}>`;
  };
  return html`<div id="page">
    <div class="top"><a class="home" href="./">Kunar</a><a href="./">All runs</a><span class="links">${links}</span></div>
    ${part("header", "header", header)}
    ${sections.length > 2 && part("nav", "contents", contentsOf(sections))}
    <main>${sections.map(({ id, content }) => part("section", id, content))}</main></div>`;
}

export function wholePage(page: LivePage): string {
  const body = html`${bodyOf(page, new Set())}
  <footer>This page keeps itself up to date, and changes nothing. Its address is its key: share it with care.</footer>
  <p id="offline" role="status" hidden>This page is no longer live. If <code>kunar ui</code> was started again, open its new address.</p>`;
  return documentOf(page.title, body, dress);
}

export const changesTo = (page: LivePage, known: Set<string>) => bodyOf(page, known).toString();

export const addressOf = (page: "run" | "report", run: string) => `${page}?${new URLSearchParams({ id: run })}`;
