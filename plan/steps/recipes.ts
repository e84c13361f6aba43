// Well-known ways to combine trainings. Each is a few calls of the public steps.
import { plannedStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import { expectHandle, isHandle, type Model, type Splits, type Text } from "../handles.ts";
import { countSchema } from "../options.ts";
import { isKind } from "../plan.ts";
import { type BackTranslateSettings, backTranslate } from "./back-translate.ts";
import { reverse } from "./reverse.ts";
import { type TrainSettings, train } from "./train.ts";

export interface MixedFineTuning extends Omit<TrainSettings, "mix" | "rehearse" | "from"> {
  /** A model of the general corpus. */
  from: Model;
  /** The corpus that `from` was trained on. */
  general: Splits;
  /** The general corpus's weight in each batch, where the special one weighs 1; by default 1. */
  weight?: number;
  /** Settings for a last training on the special corpus alone. Without them there is none. */
  thenAlone?: TrainSettings;
}

/** Chu et al. (2017): goes on training a general model on both corpora, with the smaller one oversampled. */
export function mixedFineTune(name: string, special: Splits, options: MixedFineTuning): Model {
  const { general, weight = 1, thenAlone, ...settings } = options ?? {};
  expectHandle(`mixedFineTune ${name}, "from"`, settings.from, "model");
  const mix = [{ data: expectHandle(`mixedFineTune ${name}, "general"`, general, "splits", "corpus"), weight }];
  const mixed = train(thenAlone ? `${name}-mixed` : name, special, { ...settings, mix });
  return thenAlone ? train(name, special, { rehearse: false, ...thenAlone, from: mixed }) : mixed;
}

export interface BackTranslationRounds extends Omit<TrainSettings, "mix"> {
  /** Monolingual text in the target language. */
  targetText: Text;
  /** With this, each round after the first improves the backward model too. */
  sourceText?: Text;
  /** How many forward models are trained in turn, from 1 to 20; by default 1. */
  rounds?: number;
  /** The synthetic pairs' weight in each batch, where the real ones weigh 1; by default 1. */
  weight?: number;
  /** Options for each `backTranslate`. */
  backTranslate?: Omit<BackTranslateSettings, "name" | "roundTrip">;
}

/** Trains afresh on real and back-translated pairs, with each direction teaching the other (Hoang et al. 2018). */
export function trainWithBackTranslation(name: string, data: Splits, options: BackTranslationRounds): Model {
  const { targetText, sourceText, rounds = 1, weight = 1, backTranslate: how, ...settings } = options ?? {};
  const where = `trainWithBackTranslation ${name}`;
  if (!countSchema.max(20).safeParse(rounds).success) throw new UserError(`${where}: "rounds" must be from 1 to 20.`);
  if (rounds > 1 && !sourceText) {
    throw new UserError(`${where}: further rounds need "sourceText", or the backward model could not improve.`);
  }
  const [forth, back] = [
    { pairs: data, settings },
    { pairs: reverse(data), settings: forOtherDirection(settings) },
  ];
  const taught = (pupil: string, direction: typeof back, teacher: Model, text: Text) => {
    const mix = [{ data: backTranslate(teacher, text, { ...how, name: `${pupil}-synthetic` }), weight }];
    return train(pupil, direction.pairs, { ...direction.settings, mix });
  };
  let backward = train(`${name}-backward-1`, back.pairs, back.settings);
  for (let round = 1; round < rounds; round++) {
    const forward = taught(`${name}-${round}`, forth, backward, targetText);
    backward = taught(`${name}-backward-${round + 1}`, back, forward, sourceText!);
  }
  return taught(name, forth, backward, targetText);
}

/** Without a vocabulary or vectors that were made for one side's language. */
function forOtherDirection({ vocabulary, embeddings, outputVectors: _, ...settings }: TrainSettings): TrainSettings {
  const learnt = isHandle(vocabulary, "vocabulary") && plannedStep(vocabulary.ref.step);
  if (learnt && !(isKind(learnt, "subwords") && learnt.options.shared)) return settings;
  return { ...settings, vocabulary, embeddings: isHandle(embeddings, "vectors") ? embeddings : undefined };
}
