import { basename, dirname } from "node:path";
import { countOf } from "../../datasets/counts.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { describeSettings } from "../data/redact.ts";
import { formatScore, shorten } from "../format.ts";
import { html } from "../markup.ts";
import { shownSections } from "../page/document.ts";
import { definitions, moment, named, statusKey } from "../page/parts.ts";
import { addressOf, type LivePage } from "./frame.ts";
import { progressBar, temporalLink } from "./run-page.ts";
import type { Outline } from "./snapshots.ts";

function chooseTwo(runs: Run[], [first, second]: (string | undefined)[]) {
  const menu = (name: string, label: string, chosen?: string) =>
    html`<select name="${name}" aria-label="${label}">${runs.map(
      ({ id }) => html`<option data-key="${id}" value="${id}" ${id === chosen && "selected"}>${id}</option>`,
    )}</select>`;
  return html`<form class="controls choose" action="compare">${menu("first", "First run", first)} against
    ${menu("second", "Second run", second)}<button>Compare</button></form>`;
}

function runRow(store: Store, { run, state, updated, best }: Outline) {
  const done = state.steps.filter(({ status }) => status === "completed").length;
  const tone = state.status === "completed" ? "kept" : state.status === "running" ? "held" : "training";
  return html`<li data-key="${run.id}">
    <div><h3><a href="${addressOf("run", run.id)}">${named(run.id)}</a></h3>
      <p class="legend">${Object.entries(describeSettings(store, run.parameters)).map(
        ([name, value]) => html`<span>${name} <b>${named(shorten(value, 40))}</b></span>`,
      )}</p></div>
    <div><p class="stage">${statusKey(state.status)}<small>${done} of ${countOf(state.steps.length, "step")}</small></p>
      ${progressBar(done / state.steps.length, tone)}<small>${moment(updated)}</small></div>
    <p class="score best">${
      best
        ? html`<span class="quiet">chrF</span> <b>${formatScore(best.chrf)}</b>
          <small>${named(best.system)} on ${named(best.testSet)}</small>`
        : html`<small>no scores</small>`
    }</p></li>`;
}

export function runsPage(store: Store, outlines: Outline[]): LivePage {
  const runs = outlines.map(({ run }) => run);
  const project = basename(basename(store.home) === ".kunar" ? dirname(store.home) : store.home);
  const before = runs.slice(1).find(({ experiment }) => experiment === runs[0]!.experiment) ?? runs[1];
  const list =
    runs.length === 0
      ? html`<p class="lead">There are none yet. Start one with <code>kunar run FILE</code>, and it will appear here.</p>`
      : html`<p class="lead">The latest first, each with the best system of its first comparison.</p>
        ${before && chooseTwo(runs, [before.id, runs[0]!.id])}
        <ol class="card runs">${outlines.map((outline) => runRow(store, outline))}</ol>`;
  return {
    title: `${project} · Kunar`,
    header: html`<p class="eyebrow">Kunar project</p><h1>${named(project)}</h1>
      ${definitions([
        ["runs", runs.length],
        ["running", outlines.filter(({ state }) => state.status === "running").length],
      ])}`,
    sections: shownSections([["runs", "Runs", list]]),
    links: temporalLink(store),
  };
}
