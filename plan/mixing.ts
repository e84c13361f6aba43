// Which corpora may share a training's batches.
import { UserError } from "./errors.ts";
import { type Corpus, checkSameSteps, haveSameSteps, isSame, type Model } from "./handles.ts";
import { baseLanguage } from "./languages.ts";
import { tagsTellApart } from "./tags.ts";
import type { PairStream, TextStream } from "./token-streams.ts";

/** Unasked, a child takes its parent's pairs only if their targets are written just as its own are. */
export function rehearsedBy(
  where: string,
  corpus: Corpus,
  settings: { from?: Model; rehearse?: boolean; mix: readonly unknown[] },
): PairStream | TextStream | undefined {
  const { from: parent, rehearse, mix } = settings;
  const trainedOn = parent?.planned?.trainedOn;
  if (Array.isArray(trainedOn)) return rehearse ? textInTargetOf(where, corpus, trainedOn) : undefined;
  if (rehearse) {
    if (!trainedOn) {
      throw new UserError(
        `${where}: "rehearse" needs a parent that this experiment trains. Otherwise give its corpus in "mix".`,
      );
    }
    checkCanBeMixed(where, [corpus, trainedOn.corpus], 'for "rehearse"');
    return trainedOn;
  }
  if (rehearse === false || mix.length > 0 || !trainedOn) return undefined;
  const { source, target, ref } = trainedOn.corpus;
  const sourcesFit = source.language !== corpus.source.language || haveSameSteps(source, corpus.source);
  return sourcesFit &&
    target.language === corpus.target.language &&
    haveSameSteps(target, corpus.target) &&
    !isSame(ref, corpus.ref)
    ? trainedOn
    : undefined;
}

function textInTargetOf(where: string, { name, target }: Corpus, texts: TextStream[]): TextStream {
  const text = texts.find(({ corpus }) => corpus.source.language === target.language);
  if (!text) throw new UserError(`${where}: "rehearse" needs a parent that was pre-trained on ${target.language}.`);
  checkSameSteps(where, [name, text.corpus.name], target, text.corpus.source, "Give both the same steps.");
  return text;
}

export function checkCanBeMixed(where: string, [main, ...others]: readonly Corpus[], role: string): void {
  for (const [index, other] of others.entries()) {
    for (const earlier of [main!, ...others.slice(0, index)]) checkLanguagesAreTold(where, earlier, other, role);
    for (const side of ["source", "target"] as const) {
      const isOtherTarget =
        side === "target" && baseLanguage(main![side].language) !== baseLanguage(other[side].language);
      if (main![side].language !== other[side].language && !isOtherTarget) continue;
      checkSameSteps(where, [main!.name, other.name], main![side], other[side], "Give both the same steps.");
    }
  }
}

function checkLanguagesAreTold(where: string, one: Corpus, other: Corpus, role: string): void {
  const [mine, theirs] = [one.target.language, other.target.language];
  if (baseLanguage(mine) === baseLanguage(theirs) || tagsTellApart(one, other)) return;
  throw new UserError(
    `${where}: ${one.name} translates into ${mine}, but ${other.name} ${role} into ${theirs}. ` +
      "To train on both, give each its own tag().",
  );
}
