// What a run found, in words.
import { significanceLevel } from "../evaluation/summary.ts";
import { unfinishedStatuses } from "../store/run-state.ts";
import type { RunData } from "./data/gather.ts";
import type { Lineage } from "./data/lineage.ts";
import { pValues, type Result, ranked, type SystemResult } from "./data/results.ts";
import { formatP, formatScore } from "./format.ts";
import { type TransferMatch, transferMatches } from "./transfer-matches.ts";

/** Names are kept apart from the words around them, so that a page can isolate their direction. */
export type Phrase = (string | { name: string })[];

export interface Finding {
  kind:
    | "run"
    | "best"
    | "significant"
    | "not-significant"
    | "transfer"
    | "negative-transfer"
    | "low-quality"
    | "may-have-seen"
    | "not-run";
  headline: Phrase;
  detail: Phrase;
}

/** Both must fail, because BLEU runs low for long words, and chrF for Chinese. */
const tooLow = { bleu: 15, chrf: 40 };

const namesListed = 6;

const say = (literals: TemplateStringsArray, ...parts: (Phrase | string | number)[]): Phrase =>
  literals.flatMap((literal, index) => {
    const part = parts[index] ?? [];
    return [literal, ...(Array.isArray(part) ? part : [String(part)])];
  });

export const plainText = (phrase: Phrase) =>
  phrase.map((part) => (typeof part === "string" ? part : part.name)).join("");

function listOf(items: Phrase[]): Phrase {
  const shown =
    items.length > namesListed ? [...items.slice(0, namesListed), say`${items.length - namesListed} more`] : items;
  return shown.flatMap((item, index) => (index === 0 ? item : [index === shown.length - 1 ? " and " : ", ", ...item]));
}

const nameOf = ({ system }: { system: string }): Phrase => [{ name: system }];

const isSignificant = (result: Result, a: SystemResult, b: SystemResult) =>
  pValues(result, a, b).chrf < significanceLevel;

/** What is wrong with the run as a whole. */
export function runFindings({ run, status, steps, results, terms }: RunData): Finding[] {
  const about = (headline: Phrase, detail: Phrase): Finding => ({ kind: "run", headline, detail });
  const hasScores = results.length + terms.length > 0;
  if (status === "completed") {
    if (hasScores) return [];
    const why = steps.some(({ kind }) => kind === "compare")
      ? say`Its comparison is gone from the store, or was made by an older Kunar. Run the experiment again.`
      : say`The experiment compares no systems.`;
    return [about(say`This run has no test scores.`, why)];
  }
  const state = { ...unfinishedStatuses, running: "is still running" };
  const done = steps.filter((step) => step.status === "completed").length;
  const scores = hasScores ? "This report shows what was finished." : "There are no test scores yet.";
  const next = status === "running" || status === "failed" ? "" : ` Go on with: kunar resume ${run}`;
  return [
    about(say`This run ${state[status]}, with ${done} of ${steps.length} steps done.`, say`${scores}${next}`),
    ...steps
      .filter((step) => step.status === "failed")
      .map(({ label, error = "" }) => about(say`The step ${[{ name: label }]} failed.`, [error])),
  ];
}

export function resultFindings(result: Result): Finding[] {
  return [
    ...leader(result),
    ...mayHaveSeen(result),
    ...lowQuality(result),
    ...transfer(result),
    ...ties(result),
    ...result.notRun.map(
      (absent): Finding => ({
        kind: "not-run",
        headline: say`${nameOf(absent)} was not run.`,
        detail: [absent.reason],
      }),
    ),
  ];
}

function describeGap(result: Result, a: SystemResult, b: SystemResult): Phrase {
  const [gap, p] = [a.chrf - b.chrf, pValues(result, a, b)];
  const verdict = p.chrf < significanceLevel ? "significant" : "not significant";
  const bleuObjects = p.bleu < significanceLevel && (p.chrf >= significanceLevel || (a.bleu - b.bleu) * gap < 0);
  const objection = bleuObjects
    ? say` By BLEU, however, ${nameOf(a.bleu > b.bleu ? a : b)} is significantly better (${formatP(p.bleu)}).`
    : [];
  const size = `${formatScore(Math.abs(gap))} chrF ${gap < 0 ? "below" : "above"}`;
  return say`${size} ${nameOf(b)}, a difference that is ${verdict} (${formatP(p.chrf)}).${objection}`;
}

function leader(result: Result): Finding[] {
  const [best, next] = ranked(result.systems);
  if (!best) return [];
  const scores = `chrF ${formatScore(best.chrf)} and BLEU ${formatScore(best.bleu)}`;
  if (!next) return [{ kind: "best", headline: say`${nameOf(best)} scores ${scores}.`, detail: [] }];
  const clear = isSignificant(result, best, next);
  return [
    {
      kind: clear ? "significant" : "not-significant",
      headline: clear ? say`${nameOf(best)} is best, with ${scores}.` : say`No system is clearly best.`,
      detail: say`${clear ? "That is" : say`${nameOf(best)} has ${scores}. That is`} ${describeGap(result, best, next)}`,
    },
  ];
}

function mayHaveSeen({ systems }: Result): Finding[] {
  const suspects = systems.filter(({ published }) => published);
  if (suspects.length === 0) return [];
  const parents = [...new Set(suspects.flatMap(({ published }) => published!))].map((name) => [{ name }]);
  return [
    {
      kind: "may-have-seen",
      headline: say`${listOf(suspects.map(nameOf))} may have seen the test set.`,
      detail: say`The training data of the published ${listOf(parents)} cannot be checked, and most public test sets are in OPUS. A lead over other systems counts only on sentences that were never public.`,
    },
  ];
}

function lowQuality({ systems }: Result): Finding[] {
  const low = systems.filter(({ bleu, chrf }) => bleu < tooLow.bleu && chrf < tooLow.chrf);
  if (low.length === 0) return [];
  const who = low.length === systems.length && low.length > 1 ? say`every system` : listOf(low.map(nameOf));
  return [
    {
      kind: "low-quality",
      headline: say`The quality of ${who} is too low for use.`,
      detail: say`The rule of thumb: BLEU under ${tooLow.bleu} and chrF under ${tooLow.chrf}. At that level, do not rely on a translation even for its gist.`,
    },
  ];
}

const withoutAid = {
  Transfer: "without a parent",
  "Pre-training": "without it",
  "Transfer by mixing": "on its own",
  "Back-translation": "on its own",
};

function aidOf({ parent, pretrained, backTranslated }: Lineage): keyof typeof withoutAid {
  if (parent !== undefined) return pretrained ? "Pre-training" : "Transfer";
  return backTranslated ? "Back-translation" : "Transfer by mixing";
}

function transfer(result: Result): Finding[] {
  const matches = transferMatches(result);
  return Object.entries(withoutAid).flatMap(([means, lacking]) => {
    const own = matches.filter(({ child }) => aidOf(child.lineage!) === means);
    const helped = own.filter(({ child, alone }) => child.chrf > alone.chrf && isSignificant(result, child, alone));
    const findings = own
      .filter((match) => !helped.includes(match))
      .map((match): Finding => {
        const { child, alone } = match;
        const detail = say`Against the same corpus ${lacking}, it is ${describeGap(result, child, alone)}${caveat(match)}`;
        if (child.chrf >= alone.chrf) {
          return {
            kind: "not-significant",
            headline: say`${means} made no clear difference to ${nameOf(child)}.`,
            detail,
          };
        }
        const doubt = isSignificant(result, child, alone) ? "" : ", though perhaps by chance";
        return {
          kind: "negative-transfer",
          headline: say`${means} was negative for ${nameOf(child)}${doubt}.`,
          detail,
        };
      });
    if (helped.length === 0) return findings;
    const gains = helped.map(
      ({ child, alone }) =>
        say`${nameOf(child)} gains ${formatScore(child.chrf - alone.chrf)} chrF over ${nameOf(alone)}`,
    );
    const detail = say`Against the same corpus ${lacking}, ${listOf(gains)}.${helped.slice(0, namesListed).flatMap(caveat)}`;
    return [...findings, { kind: "transfer", headline: say`${means} helped.`, detail }];
  });
}

function caveat({ child, alsoDiffers }: TransferMatch): Phrase {
  if (alsoDiffers.length === 0) return [];
  const causes = listOf(alsoDiffers.map((cause) => [cause]));
  return say` For ${nameOf(child)}, the difference also holds the effect of ${causes}.`;
}

/** But for the top two and the matches of transfer, which have findings of their own. */
function ties(result: Result): Finding[] {
  const systems = ranked(result.systems);
  const matches = transferMatches(result);
  const tied = systems
    .flatMap((a, index) => systems.slice(index + 1).map((b) => [a, b] as const))
    .slice(1)
    .filter((pair) => !matches.some(({ child, alone }) => pair.includes(child) && pair.includes(alone)))
    .filter(([a, b]) => !isSignificant(result, a, b))
    .map(([a, b]) => say`${nameOf(a)} from ${nameOf(b)} (${formatP(pValues(result, a, b).chrf)})`);
  if (tied.length === 0) return [];
  return [
    {
      kind: "not-significant",
      headline:
        tied.length === 1
          ? say`One difference is not significant.`
          : say`${tied.length} differences are not significant.`,
      detail: say`By chrF, this test set cannot tell ${listOf(tied)}.`,
    },
  ];
}
