import { html } from "../markup.ts";
import { style } from "../page/style.ts";

export const liveStyle = html`${style}
.top, .links { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 1.4rem; }
.top { padding: 1rem 0; font-size: 0.875rem; color: var(--quiet); }
.top .home { font: 400 1.25rem/1.2 var(--serif); color: var(--ink); }
.links { margin-left: auto; color: var(--accent); }
header { padding-top: clamp(1rem, 4vw, 2.5rem); }
header + main > section:first-child { margin-top: 0.5rem; }
#offline {
  position: fixed; z-index: 2; inset: auto 1rem 1rem; width: fit-content; margin: auto; padding: 0.6rem 1.1rem;
  border-radius: 8px; background: var(--ink); color: var(--paper); font-size: 0.875rem;
}
.first, .key.running { --tone: var(--held); }
.second { --tone: var(--caution); }
.key.cancelled { --tone: var(--faint); }
.bar.progress { height: 5px; margin: 0.35rem 0; background: var(--rule); }

.now { display: grid; gap: 0.9rem; }
.now .stage a { font-weight: 600; }
.now .stage b { font-weight: 400; }
.now + .note { margin-top: 0.9rem; }

.runs { padding-block: 0.2rem; }
.runs li { display: grid; grid-template-columns: 1fr 12rem 11rem; gap: 0.4rem 2.2rem; padding: 0.95rem 0; }
.runs li + li { border-top: 1px solid var(--rule); }
.runs h3 { font: 400 1.2rem/1.3 var(--serif); }
.runs h3 a { color: var(--accent); }
.runs h3 a:hover { text-decoration: underline; text-underline-offset: 0.2em; }
.runs .legend { gap: 0 0.9rem; margin-top: 0.15rem; }
.runs .legend b { color: var(--ink); font-weight: 400; }
.runs .stage small { margin-left: auto; }
.runs .score { text-align: end; }
.runs .score b { line-height: 1.3; }
.runs .score > small { display: block; }
.choose { align-items: baseline; color: var(--quiet); }
.choose select { max-width: 100%; color: var(--ink); }

.versus { display: grid; grid-template-columns: 1fr 1fr; gap: 0.9rem; }
.versus h3 { margin-bottom: 0.5rem; }
.differences { table-layout: fixed; font-size: 0.875rem; }
.differences :is(th, td) { padding-block: 0.35rem; }
.differences tbody tr:last-child > * { padding-bottom: 0.35rem; }
.differences tbody tr + tr { border-top: 0; }
.differences tbody tr + tr > * { padding-top: 0; }
.differences [scope="row"] { color: var(--quiet); font-weight: 400; }
.differences [scope="rowgroup"] { padding-top: 0.6rem; }
.paired td > * { display: block; }
.paired td > span:not(.key) { margin-left: 0.95em; }
.paired .better { color: var(--accent); font-weight: 600; }
.paired .worse { color: var(--bad); font-weight: 600; }
.paired .range { display: inline; }
.line.second { stroke-dasharray: 5 4; }

@media (max-width: 42rem) {
  .runs li { grid-template-columns: 12rem 1fr; gap: 0.5rem 1rem; }
  .runs li > :first-child { grid-column: 1 / -1; }
  .versus { grid-template-columns: 1fr; }
  .paired .range { display: none; }
  .differences, .differences :is(thead, tbody) { display: block; }
  .differences tr { display: grid; grid-template-columns: 1fr 1fr; gap: 0 0.9rem; }
  .differences tr > * { padding-left: 0; }
  .differences :is(thead, tbody) tr > th:first-child:not([scope="col"]) { grid-column: 1 / -1; padding-bottom: 0; }
  .differences thead td { display: none; }
  .links { margin-left: 0; }
}
@media print { .top, #offline { display: none; } }
`;
