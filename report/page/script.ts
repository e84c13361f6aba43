// Conveniences only: without it the page shows everything.
import { html } from "../markup.ts";

export const script = html`
function addControls() {
  for (const button of document.querySelectorAll(".copy[hidden]")) {
    button.hidden = false;
    button.onclick = async () => {
      const source = button.nextElementSibling;
      try {
        await navigator.clipboard.writeText(source.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(source);
        button.textContent = "Selected: now copy it";
      }
    };
  }

  for (const section of document.querySelectorAll(".sentences")) {
    const [controls, search, order, list, more, count] =
      [".controls", "input", "select", "ol", "button", "output"].map((selector) => section.querySelector(selector));
    if (!controls.hidden) continue;
    const fold = (text) => text.normalize("NFKC").toLowerCase();
    const textOf = (card) => fold([...card.querySelectorAll(".sentence")].map((text) => text.textContent).join(" "));
    const cards = [...list.children];
    let limit = 4;
    const show = () => {
      const found = cards
        .filter((card) => textOf(card).includes(fold(search.value)))
        .sort((a, b) => a.dataset[order.value] - b.dataset[order.value]);
      list.replaceChildren(...found.slice(0, limit));
      more.hidden = found.length <= limit;
      count.value = found.length > 0 ? list.children.length + " of " + found.length : "No sentence matches.";
    };
    search.oninput = order.onchange = show;
    more.onclick = () => {
      limit *= 5;
      show();
    };
    controls.hidden = false;
    show();
  }
}
addControls();

const openStep = () => document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
addEventListener("hashchange", openStep);
openStep();

for (const graph of document.querySelectorAll(".graph")) graph.scrollLeft = (graph.scrollWidth - graph.clientWidth) / 2;
`;
