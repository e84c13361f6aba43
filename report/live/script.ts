// Changes the page in place, node by node, so that scrolling, opened folds, a selection and typed text all stay.
import { html } from "../markup.ts";
import { script } from "../page/script.ts";

export const liveScript = html`${script}
const readersOwn = new Set(["open", "selected"]);

function keyed(parent) {
  const counts = {};
  return new Map([...parent.childNodes].map((node) => {
    const own = node.id || node.dataset?.key;
    const place = own ? "=" + own : (counts[node.nodeName] = (counts[node.nodeName] ?? 0) + 1);
    return [node.nodeName + place, node];
  }));
}

function patch(shown, fresh) {
  const digest = fresh.dataset?.digest;
  if (digest ? digest === shown.dataset.digest : shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.data = fresh.data);
  if (shown.matches(".copy")) return;
  // Its list is the search's to fill.
  if (shown.matches(".sentences")) return shown.replaceWith(fresh);

  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (readersOwn.has(name) || shown.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  const [have, want] = [keyed(shown), keyed(fresh)];
  for (const [key, node] of have) if (!want.has(key)) node.remove();
  let next = shown.firstChild;
  for (const [key, node] of want) {
    const placed = have.get(key) ?? node;
    if (placed === next) next = next.nextSibling;
    else shown.insertBefore(placed, next);
    if (placed !== node) patch(placed, node);
  }
}

async function refresh() {
  const page = document.getElementById("page");
  const parts = [...page.querySelectorAll("header, nav, section")].map((part) => part.dataset.digest);
  const response = await fetch(location.href, { headers: { "kunar-parts": parts.join() }, signal: AbortSignal.timeout(60000) });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  patch(page, fresh.getElementById("page"));
  addControls();
}

(async () => {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
})();
`;
