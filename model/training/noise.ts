// BART's five noises (Lewis et al. 2020) and dictionary injection (Sangjie Duanzhu and Cairangjia 2022), on whole words.
import type { Noise } from "../../plan/noise.ts";
import { MAX_POSITIONS } from "../../tensor/operations.ts";
import { type Random, shuffle } from "../../tensor/random.ts";
import { UNKNOWN_ID } from "../../text/subwords/pieces.ts";
import type { Example } from "../batch.ts";
import { type AnnotatedText, unpackAnnotated, type Word, WordKind } from "./annotated-text.ts";

/** No translation holds the unknown mark, so it can serve as the mask. */
const MASK = [UNKNOWN_ID];
const MEAN_SPAN = 3;

const fraction = (random: Random) => random(2 ** 30) / 2 ** 30;

/** What each word has become. No word is changed twice. */
type Changes = (ArrayLike<number> | undefined)[];

/** From an annotated sentence to the pair of a noisy copy and the sentence itself. */
export function addNoise(annotated: Example, noise: Noise, random: Random): Example {
  const source: number[] = [];
  for (const { ids } of noisyWords(unpackAnnotated(annotated), noise, random)) {
    for (let index = 0; index < ids.length; index++) source.push(ids[index]!);
  }
  return { source: Int32Array.from(source.slice(0, MAX_POSITIONS - 1)), target: annotated.target };
}

export function noisyWords(text: AnnotatedText, noise: Noise, random: Random): Word[] {
  const { words } = text;
  const places = [...words.keys()].filter((place) => words[place]!.kind === WordKind.word);
  const changes: Changes = new Array(words.length);
  // Rounded at random, so that a rate holds for short sentences too.
  const shareOf = (rate: number) => Math.floor(rate * places.length + fraction(random));

  inject(text, Math.floor(noise.inject * places.length + 1e-9), changes, random);
  const untouched = () =>
    shuffle(
      places.filter((place) => !changes[place]),
      random,
    );
  if (noise.infill > 0) infill(words, untouched(), shareOf(noise.infill), changes, random);
  if (noise.mask + noise.delete > 0) {
    const free = untouched();
    for (const place of free.splice(0, shareOf(noise.mask))) changes[place] = MASK;
    for (const place of free.splice(0, shareOf(noise.delete))) changes[place] = [];
  }

  let noisy = words
    .map(({ ids, kind }, place) => ({ ids: changes[place] ?? ids, kind }))
    .filter(({ ids }) => ids.length > 0);
  if (fraction(random) < noise.permute) noisy = shuffle(sentencesOf(noisy), random).flat();
  if (fraction(random) < noise.rotate && noisy.length > 1) noisy.push(...noisy.splice(0, 1 + random(noisy.length - 1)));
  return noisy;
}

/** Nouns first, and otherwise in a random order, for as long as the budget of words lasts. */
function inject({ words, terms }: AnnotatedText, budget: number, changes: Changes, random: Random): void {
  if (budget === 0) return;
  const chosen = terms.map(({ first, end, translations }) => {
    const nouns = translations.filter(({ isNoun }) => isNoun);
    const choices = nouns.length > 0 ? nouns : translations;
    return { first, end, ...choices[random(choices.length)]! };
  });
  let left = budget;
  for (const { first, end, ids } of shuffle(chosen, random).sort((a, b) => +b.isNoun - +a.isNoun)) {
    const size = words.slice(first, end).filter(({ kind }) => kind === WordKind.word).length;
    if (size === 0 || size > left) continue;
    changes.fill([], first, end)[first] = ids;
    left -= size;
  }
}

/** A span ends early at punctuation or at a changed word. One of no words adds a mask, as in BART. */
function infill(words: Word[], starts: number[], budget: number, changes: Changes, random: Random): void {
  const added: number[] = [];
  let left = budget;
  for (const start of starts) {
    if (left === 0) break;
    if (changes[start]) continue;
    let length = poisson(MEAN_SPAN, random);
    if (length === 0) added.push(start);
    for (
      let place = start;
      length-- > 0 && left > 0 && words[place]?.kind === WordKind.word && !changes[place];
      place++
    ) {
      changes[place] = place === start ? MASK : [];
      left--;
    }
  }
  for (const place of added) changes[place] ??= [...MASK, ...Array.from(words[place]!.ids)];
}

function poisson(mean: number, random: Random): number {
  let count = 0;
  for (let product = fraction(random); product > Math.exp(-mean); product *= fraction(random)) count++;
  return count;
}

/** Each takes all the punctuation after its stop. */
function sentencesOf(words: Word[]): Word[][] {
  const sentences: Word[][] = [];
  let hasEnded = true;
  for (const word of words) {
    if (sentences.length === 0 || (hasEnded && word.kind === WordKind.word)) sentences.push([]);
    sentences.at(-1)!.push(word);
    if (word.kind !== WordKind.punctuation) hasEnded = word.kind === WordKind.stop;
  }
  return sentences;
}
