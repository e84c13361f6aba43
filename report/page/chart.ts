import { html } from "../markup.ts";

export interface Axis {
  ticks: number[];
  /** From 0 at the first tick to 1 at the last. */
  shareOf(value: number): number;
}

/** Round ticks that span the values. */
export function axisFor(values: readonly number[], intervals = 4): Axis {
  const finite = values.filter(Number.isFinite);
  const [least, most] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  const rough = Math.max(most - least || Math.abs(most) || 1, 1e-3) / intervals;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough)! * power;
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  return {
    ticks: Array.from({ length: count + 1 }, (_, index) => (first + index) * step),
    shareOf: (value) => (value / step - first) / count,
  };
}

const tickLabel = (value: number) =>
  value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 6 });

type Point = readonly [x: number, y: number];

type Line = {
  kind: "dev" | "training" | "first" | "second" | `series-${string}`;
  points: Point[];
  /** One for each point. */
  intervals?: [low: number, high: number][];
};

export interface LineChart {
  description: string;
  lines: Line[];
  marked?: Point;
  size?: keyof typeof sizes;
}

const mostDots = 20;
const sizes = { small: [300, 132], medium: [440, 220] } as const;
const colours = 6;

/** The lines that one chart can tell apart: each colour, whole and dashed. */
export const mostSeries = 2 * colours;

export const seriesKind = (index: number): Line["kind"] =>
  `series-${index % colours}${index % mostSeries < colours ? "" : " dashed"}`;

export function lineChart({ description, lines, marked, size = "small" }: LineChart) {
  const [width, height] = sizes[size];
  const frame = { width, height, left: 32, right: width - 14, top: 8, bottom: height - 20 };
  const drawable = (points: Point[]) => points.filter((point) => point.every(Number.isFinite));
  const all = drawable(lines.flatMap(({ points }) => points));
  const heights = [...all.map(([, y]) => y), ...lines.flatMap(({ intervals = [] }) => intervals.flat())];
  const [across, up] = [axisFor([0, ...all.map(([x]) => x)], 5), axisFor(heights)];
  const xOf = (x: number) => (frame.left + across.shareOf(x) * (frame.right - frame.left)).toFixed(1);
  const yOf = (y: number) => (frame.bottom - up.shareOf(y) * (frame.bottom - frame.top)).toFixed(1);
  const trace = (kind: string, points: Point[]) => [
    points.length > 1 &&
      html`<path class="line ${kind}" d="M${points.map(([x, y]) => `${xOf(x)} ${yOf(y)}`).join("L")}"/>`,
    points.length <= mostDots &&
      points.map(([x, y]) => html`<circle class="dot ${kind}" cx="${xOf(x)}" cy="${yOf(y)}" r="2.2"/>`),
  ];
  return html`<svg class="chart" viewBox="0 0 ${frame.width} ${frame.height}" role="img" aria-label="${description}">
    ${up.ticks.map(
      (tick) => html`<path class="grid" d="M${frame.left} ${yOf(tick)}H${frame.right}"/>
        <text x="${frame.left - 6}" y="${yOf(tick)}" dy="3.5" text-anchor="end">${tickLabel(tick)}</text>`,
    )}
    ${across.ticks.map(
      (tick) => html`<text x="${xOf(tick)}" y="${frame.height - 4}" text-anchor="middle">${tickLabel(tick)}</text>`,
    )}
    ${lines.map(({ kind, points, intervals = [] }) =>
      intervals.map(
        ([low, high], index) =>
          html`<path class="whisker ${kind}" d="M${xOf(points[index]![0])} ${yOf(low)}V${yOf(high)}"/>`,
      ),
    )}
    ${lines.map(({ kind, points }) => trace(kind, drawable(points)))}
    ${drawable(marked ? [marked] : []).map(
      ([x, y]) => html`<path class="marker" d="M${xOf(x)} ${frame.top}V${frame.bottom}"/>
        <circle class="chosen" cx="${xOf(x)}" cy="${yOf(y)}" r="4"/>`,
    )}
  </svg>`;
}
