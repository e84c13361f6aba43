import { html } from "../markup.ts";

export const style = html`
:root {
  color-scheme: light dark;
  --paper: #f9f7f2; --card: #fff; --ink: #1f2729; --quiet: #5f696b; --rule: #e3dfd5; --faint: #a9afac;
  --accent: #0d6e6a; --wash: #e7f2f0; --held: #5b7fc7; --caution: #b47110; --bad: #b8432e; --plum: #9350a8;
  --serif: Charter, "Iowan Old Style", "Noto Serif", Georgia, serif;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #14191a; --card: #1c2324; --ink: #e4e7e3; --quiet: #9aa6a6; --rule: #2f393a; --faint: #5d6a6a;
    --accent: #62c4b9; --wash: #1c3533; --held: #8aa6e6; --caution: #e2ac55; --bad: #ee8872; --plum: #cf9be0;
  }
}

* { box-sizing: border-box; min-width: 0; }
[hidden] { display: none !important; }
body {
  max-width: 66rem; margin: 0 auto; padding: 0 clamp(1rem, 4vw, 2.5rem); background: var(--paper); color: var(--ink);
  font: 15px/1.55 system-ui, "Noto Sans", sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1, h2, h3, h4, p, ol, ul, dl, dd, figure, pre { margin: 0; padding: 0; }
ol, ul { list-style: none; }
h1 { font: 400 clamp(2.1rem, 6vw, 3rem)/1.15 var(--serif); letter-spacing: -0.02em; margin: 0.2rem 0 1.2rem; }
h2 { font: 400 1.65rem/1.2 var(--serif); margin-bottom: 1rem; }
h3, h4, b { font-size: 1em; font-weight: 600; }
small, .quiet, .lead, .caption, figcaption, footer, dt, .time, .outcome { color: var(--quiet); font-weight: 400; }
small, .caption, figcaption, footer, .legend { font-size: 0.8125rem; }
code, pre { font: 0.8125rem/1.6 ui-monospace, "Noto Sans Mono", Menlo, monospace; }
a { color: inherit; text-decoration: none; }
a:hover, summary:hover { color: var(--accent); }
summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
button, input, select {
  font: inherit; font-size: 0.875rem; color: inherit; background: var(--card); padding: 0.4rem 0.8rem;
  border: 1px solid var(--rule); border-radius: 7px;
}
button { cursor: pointer; color: var(--accent); }
svg text { fill: var(--quiet); font-size: 10.5px; }

header { padding: clamp(2rem, 6vw, 4rem) 0 1.5rem; }
header .facts { display: flex; flex-wrap: wrap; gap: 0.6rem 2.2rem; }
.eyebrow { color: var(--accent); font-size: 0.75rem; font-weight: 600; letter-spacing: 0.12em; text-transform: uppercase; }
nav {
  display: flex; flex-wrap: wrap; gap: 0.3rem 1.5rem; padding: 0.7rem 0; font-size: 0.875rem;
  border-block: 1px solid var(--rule); background: var(--paper); color: var(--quiet);
}
section { margin-top: 3.5rem; }
section:first-child { margin-top: 2.5rem; }
section, .step { scroll-margin-top: 4rem; }
footer { margin-top: 3.5rem; padding: 1.2rem 0 2.5rem; border-top: 1px solid var(--rule); }
.lead code { display: inline-block; }
.lead { max-width: 46rem; margin-bottom: 1rem; }
.caption { margin: 0.6rem 0 1rem; }
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 1rem 1.15rem; }
.tiles { display: grid; gap: 0.9rem; grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); }
.halves { display: grid; gap: 0.9rem; margin-bottom: 0.9rem; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); }
.result + .result, .findings + .result { margin-top: 2.2rem; }
.result > h3 { margin-bottom: 0.7rem; }
h3 small { margin-left: 0.35rem; }
.facts { display: grid; gap: 0.6rem 1.2rem; grid-template-columns: repeat(auto-fill, minmax(8.2rem, 1fr)); }
dt { font-size: 0.75rem; }
.facts .long { grid-column: 1 / -1; }

.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; color: var(--quiet); }
.key::before {
  content: ""; display: inline-block; width: 0.55em; height: 0.55em; margin-right: 0.4em; vertical-align: 0.06em;
  border-radius: 50%; background: var(--tone, var(--caution));
}
.kept, .dev, .key.completed, .best, .significant, .transfer { --tone: var(--accent); }
.held { --tone: var(--held); }
.training, .not-run { --tone: var(--faint); }
.dropped, .chosen, .not-significant, .may-have-seen, .run { --tone: var(--caution); }
.key.failed, .negative-transfer, .low-quality { --tone: var(--bad); }
.series-0 { --tone: var(--accent); }
.series-1 { --tone: var(--caution); }
.series-2 { --tone: var(--held); }
.series-3 { --tone: var(--bad); }
.series-4 { --tone: var(--plum); }
.series-5 { --tone: var(--ink); }
.key.dashed::before { background: none; box-shadow: inset 0 0 0 1.5px var(--tone); }

.findings { display: grid; gap: 1.1rem; max-width: 50rem; margin: 1rem 0 1.3rem; }
.findings li { padding-left: 1.1rem; border-left: 3px solid var(--tone); }
.findings h4 { font: 400 1.2rem/1.4 var(--serif); }
.findings h4 bdi { font-weight: 700; }
.findings p { color: var(--quiet); white-space: pre-line; }
.findings p bdi { color: var(--ink); }
.note { max-width: 50rem; margin: 0.6rem 0 1rem; padding: 0.7rem 1.1rem; border-radius: 8px; background: var(--wash); }

table { width: 100%; border-collapse: collapse; }
th, td { text-align: start; vertical-align: top; padding: 0.65rem 0; }
th { font-weight: 600; }
thead th { padding-top: 0; font-size: 0.8125rem; }
tbody tr { border-top: 1px solid var(--rule); }
tbody tr:last-child > * { padding-bottom: 0; }
tr > * + * { padding-left: clamp(0.6rem, 3vw, 2rem); }
.scores { table-layout: fixed; }
.scores tbody th small { display: block; }
.wide { overflow-x: auto; }
.counts { overflow-wrap: normal; }
.counts th small { display: block; }
.counts .score { width: 16%; min-width: 5.5rem; }
.range { margin-left: 0.4rem; }
.score { --tone: var(--quiet); }
.score b { font-size: 1.15rem; font-weight: 400; }
.score.best { --tone: var(--accent); }
.score.best b { font-weight: 700; color: var(--accent); }
.interval { display: block; width: 100%; height: 12px; overflow: visible; fill: var(--tone); }
.interval line { stroke: var(--tone); stroke-width: 6; stroke-opacity: 0.35; stroke-linecap: round; }
.interval .track { stroke: var(--rule); stroke-width: 1; stroke-opacity: 1; }
.fold > summary { padding: 0.25rem 0; color: var(--accent); font-size: 0.875rem; }
.fold > .card { margin: 0.3rem 0 0.8rem; }
.source pre { white-space: pre-wrap; }
.copy { margin-bottom: 0.8rem; }

.controls { display: flex; flex-wrap: wrap; gap: 0.5rem; margin-bottom: 0.9rem; }
.controls input { flex: 1 1 12rem; }
.sentences ol { display: grid; gap: 0.9rem; }
.sentences h4 { display: flex; justify-content: space-between; gap: 0.8rem; color: var(--quiet); font-size: 0.8125rem; }
.sentences h4 small { flex: none; }
.given, .translations { display: grid; gap: 0.8rem 2.2rem; grid-template-columns: 1fr 1fr; }
.translations { margin-top: 0.8rem; padding-top: 0.8rem; border-top: 1px solid var(--rule); }
.sentence { font-size: 1rem; line-height: 1.65; white-space: pre-wrap; unicode-bidi: isolate; overflow: clip; overflow-clip-margin: 0.8em; }
.sentence[dir="rtl"] { font-size: 1.1rem; line-height: 2; }
.sentence:empty::before { content: "(empty)"; color: var(--quiet); font-style: italic; }
.meter { width: 2.6rem; height: 4px; margin: 0 0 2px 0.3rem; border-radius: 2px; background: var(--rule); fill: var(--accent); }
.more { margin-top: 0.9rem; display: flex; gap: 0.9rem; align-items: baseline; font-size: 0.875rem; }
.histogram { display: block; width: 100%; height: 98px; margin-top: 0.4rem; fill: var(--accent); }

.curve .legend { margin-top: 0.7rem; }
.curve h3 + .legend { margin-top: 0; }
.chart { display: block; width: 100%; margin-top: 0.2rem; overflow: visible; }
.grid { stroke: var(--rule); }
.line { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.line.dashed { stroke-dasharray: 5 4; }
.whisker { stroke: var(--tone); stroke-width: 5; stroke-opacity: 0.3; stroke-linecap: round; }
.dot { fill: var(--tone); }
.marker { stroke: var(--caution); stroke-dasharray: 2 3; }
circle.chosen { fill: var(--caution); stroke: var(--card); stroke-width: 1.5; }
figcaption { margin-top: 0.6rem; }

.funnels { columns: 22rem 2; column-gap: 0.9rem; }
.funnel { display: grid; gap: 0.8rem; margin-bottom: 0.9rem; break-inside: avoid; }
.stage { display: flex; gap: 0.5rem; align-items: baseline; }
.funnel li:first-child a { font-weight: 600; }
.stage b { flex: none; margin-left: auto; }
.bar { display: block; width: 100%; height: 8px; margin: 0.2rem 0; border-radius: 2px; }
.bar rect { fill: var(--tone); }
.funnel details { font-size: 0.8125rem; }
.shares th, .shares td { padding-block: 0.3rem; font-weight: 400; }
.number { text-align: end; white-space: nowrap; }

.graph { overflow-x: auto; padding: 0.8rem 0; }
.graph svg { display: block; margin: auto; }
.edges { fill: none; stroke: var(--faint); stroke-width: 1.2; }
.node rect { fill: var(--paper); stroke: var(--faint); }
.node text { text-anchor: middle; font-size: 12px; fill: var(--ink); }
.node .kind { font-size: 10.5px; fill: var(--quiet); }
.kind-train rect, .kind-compare rect { fill: var(--wash); stroke: var(--accent); }
.node:not(.completed) rect { fill: var(--card); stroke-dasharray: 4 3; }
.node:is(.running, .retrying, .interrupted, .paused) rect { stroke: var(--caution); stroke-width: 2; }
.node.failed rect { stroke: var(--bad); stroke-width: 2; }
.node:hover rect { stroke-width: 2; }

.steps { padding-block: 0.3rem; font-size: 0.875rem; }
.step + .step { border-top: 1px solid var(--rule); }
.step summary { display: grid; grid-template-columns: 0.5rem 14rem 1fr auto; gap: 0 0.8rem; padding: 0.5rem 0; }
.step summary::before { content: "+"; color: var(--accent); }
.step[open] summary::before { content: "−"; }
.step[open] { padding-bottom: 1rem; }
.step > :not(summary) { margin: 0.5rem 0 0 1.3rem; }
.step > h4 { margin-top: 1rem; }
.step:not(.completed) summary b { font-weight: 400; }
.step.failed :is(.outcome, .time) { color: var(--bad); }
.step:target summary b { color: var(--accent); }

@media screen and (min-width: 52rem) { nav { position: sticky; top: 0; z-index: 1; } }
@media (max-width: 42rem) {
  .card:not(.graph) { padding-inline: 0.85rem; }
  .given, .translations { grid-template-columns: 1fr; }
  .scores { font-size: 0.875rem; }
  .scores thead th:first-child { width: 28%; }
  .scores small { font-size: 0.7rem; }
  .range, .spread, thead small { display: block; margin: 0; }
  .step summary { grid-template-columns: 0.5rem 1fr auto; }
  .outcome { grid-area: 2 / 2 / auto / -1; }
}
@media print {
  :root { --paper: #fff; }
  nav, .controls, button { display: none; }
  figure, .sentences li, tr { break-inside: avoid; }
}
`;
