// A page for trying the model. It is one more client of /translate.
import { html } from "../report/markup.ts";
import { documentOf, policyFor } from "../report/page/document.ts";
import { style as reportStyle } from "../report/page/style.ts";
import type { Offer } from "./languages.ts";

const style = html`${reportStyle}
form, .field { display: grid; gap: 0.4rem; align-content: start; }
form { gap: 1rem; }
label { color: var(--quiet); font-size: 0.875rem; }
.sides { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
.sides .card { min-height: 11rem; font: inherit; font-size: 1.1rem; line-height: 1.8; color: inherit; }
textarea { width: 100%; resize: vertical; }
output.card { display: block; background: var(--wash); white-space: pre-wrap; unicode-bidi: plaintext; }
textarea { unicode-bidi: plaintext; }
output[aria-busy="true"] { opacity: 0.5; }
.actions { display: flex; flex-wrap: wrap; align-items: end; gap: 1rem; }
.actions :is(input, select, button) { min-height: 2.75rem; max-width: 100%; font-size: 1rem; }
button { padding-inline: 1.6rem; border: 0; background: var(--accent); color: var(--paper); font-weight: 600; }
#problem { color: var(--bad); }
@media (max-width: 42rem) { .sides .card { min-height: 8rem; } }
`;

const script = html`
const form = document.querySelector("form");
const { translation } = form.elements;
const problem = document.getElementById("problem");
let latest;

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  latest?.abort();
  const { signal } = (latest = new AbortController());
  const fields = Object.fromEntries(new FormData(form));
  translation.ariaBusy = "true";
  const answer = await fetch("translate", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(fields),
    referrerPolicy: "same-origin",
    signal,
  })
    .then((response) => response.json())
    .catch(() => ({ error: "The server does not answer. Is kunar serve still running?" }));
  if (signal.aborted) return;
  translation.ariaBusy = "false";
  translation.lang = fields.target;
  translation.textContent = answer.translatedText ?? "";
  problem.textContent = answer.error ?? "";
});
form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
`;

const dress = { style, script, policy: policyFor(style, script, "connect-src 'self'; form-action 'none'") };

export function trialPage({ source, targets }: Offer, needsKey: boolean): string {
  const title = `${source.name} to ${targets.length > 3 ? `${targets.length} languages` : targets.map(({ name }) => name).join(" or ")}`;
  // A browser's spelling check may send the text to its maker.
  const body = html`<header><p class="eyebrow">Kunar</p><h1>${title}</h1></header>
  <main><form method="post">
    <input type="hidden" name="source" value="${source.code}">
    <div class="sides">
      <div class="field">
        <label for="q">Text in ${source.name}</label>
        <textarea class="card" id="q" name="q" lang="${source.code}" dir="auto" spellcheck="false" required autofocus></textarea>
      </div>
      <div class="field">
        <label for="translation">Translation</label>
        <output class="card" id="translation" dir="auto" translate="no" aria-live="polite"></output>
      </div>
    </div>
    <div class="actions">
      <div class="field" ${targets.length === 1 && html`hidden`}>
        <label for="target">Into</label>
        <select id="target" name="target">${targets.map(({ code, name }) => html`<option value="${code}">${name}</option>`)}</select>
      </div>
      ${
        needsKey &&
        html`<div class="field">
          <label for="key">This server's key</label><input id="key" name="api_key" type="password" required>
        </div>`
      }
      <button>Translate</button>
    </div>
    <p id="problem" role="alert"></p>
  </form></main>
  <footer>A machine's translation can read well and still be wrong. Your text goes only to this server, which keeps none of it.</footer>`;
  return documentOf(`${title} · Kunar`, body, dress);
}
