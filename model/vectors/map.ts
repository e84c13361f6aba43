// Turns one space of vectors onto another, guided by the tokens that both have.
import { countOf } from "../../datasets/counts.ts";
import { UserError } from "../../plan/errors.ts";
import { largest, mapCosines, mutualNeighbours } from "./neighbours.ts";
import type { Pause } from "./pause.ts";
import { Rotation } from "./rotation.ts";
import { Rows } from "./rows.ts";
import { indexAmong } from "./spelling.ts";
import { type OpenVectors, saveDescription, saveTable, type Table, tableNames } from "./tables.ts";

type Pair = [own: number, other: number];

const FEWEST_ANCHORS = 10;
const HELD_OUT_EVERY = 10;
const MOST_HELD_OUT = 500;
/** Only the commonest tokens of each side are searched: rarer ones have poorer vectors. */
const SEARCHED = 50_000;
const REFINED_ON = 10_000;

export interface MappingSettings {
  anchors: number;
  refine: number;
}

const learntCount = ({ tokens, description }: OpenVectors) => tokens.keys.length - (description.carried ?? 0);

function findAnchors(vectors: OpenVectors, onto: OpenVectors, most: number): Pair[] {
  const anchors: Pair[] = [];
  for (let own = 0; own < learntCount(vectors) && anchors.length < most; own++) {
    const other = indexAmong(onto, vectors.tokens.keys[own]!, vectors.description.unit);
    if (other !== undefined) anchors.push([own, other]);
  }
  if (anchors.length >= FEWEST_ANCHORS) return anchors;
  throw new UserError(
    `the two sets of vectors have ${countOf(anchors.length, "token")} in common, and a mapping needs at least ` +
      `${FEWEST_ANCHORS}. Normalise and transliterate both texts alike.`,
  );
}

function fit(vectors: Table, onto: Table, pairs: Pair[], dimensions: number): Rotation {
  const directions = directionsOf(dimensions, [vectors, pairs.map(([own]) => own)], [onto, pairs.map(([, to]) => to)]);
  const vectorPairs = pairs.map((_, index) => [directions.row(index), directions.row(pairs.length + index)] as const);
  return new Rotation(vectorPairs, dimensions);
}

/** The chosen vectors of each table, one after another, at length 1. */
function directionsOf(dimensions: number, ...parts: [table: Pick<Table, "at">, indices: number[]][]): Rows {
  const count = parts.reduce((sum, [, indices]) => sum + indices.length, 0);
  const rows = new Rows(count, dimensions);
  let row = 0;
  for (const [table, indices] of parts) for (const index of indices) rows.setDirection(row++, table.at(index));
  return rows;
}

const firstOf = (vectors: OpenVectors, most: number) => [...Array(Math.min(most, learntCount(vectors))).keys()];

const turned = (table: Table, rotation: Rotation) => ({ at: (index: number) => rotation.apply(table.at(index)) });

async function inducePairs(vectors: OpenVectors, onto: OpenVectors, rotation: Rotation, pause: Pause) {
  const [own, others] = [firstOf(vectors, REFINED_ON), firstOf(onto, REFINED_ON)];
  const { dimensions } = onto.description;
  const rows = directionsOf(dimensions, [turned(vectors.tokens, rotation), own], [onto.tokens, others]);
  return mutualNeighbours(rows, { first: 0, count: own.length }, { first: own.length, count: others.length }, pause);
}

/** How many anchors are nearer to their twin than to any other token, and their mean cosine with it. */
async function assess(vectors: Pick<Table, "at">, onto: OpenVectors, anchors: Pair[], pause: Pause) {
  const searched = [...new Set([...anchors.map(([, other]) => other), ...firstOf(onto, SEARCHED)])];
  const own = anchors.map(([index]) => index);
  const rows = directionsOf(onto.description.dimensions, [vectors, own], [onto.tokens, searched]);
  const [queries, others] = [
    { first: 0, count: own.length },
    { first: own.length, count: searched.length },
  ];
  const nearest = await mapCosines(rows, queries, others, pause, (scores) => largest(scores, 1)[0]);
  return {
    nearest: nearest.filter((place, index) => place === index).length,
    cosine: own.reduce((sum, _, index) => sum + rows.dot(index, own.length + index), 0) / own.length,
  };
}

async function* turnAll(table: Table, rotation: Rotation, pause: Pause) {
  for (const [index, key] of table.keys.entries()) {
    if (index % 4096 === 0) await pause();
    yield [key, rotation.apply(table.at(index))] as const;
  }
}

export async function mapOnto(
  vectors: OpenVectors,
  onto: OpenVectors,
  folder: string,
  settings: MappingSettings,
  pause: Pause,
) {
  const { dimensions } = vectors.description;
  const anchors = findAnchors(vectors, onto, settings.anchors);
  const every = Math.max(HELD_OUT_EVERY, Math.ceil(anchors.length / MOST_HELD_OUT));
  const isHeldOut = (index: number) => index % every === every - 1;
  const heldOut = anchors.filter((_, index) => isHeldOut(index));
  let pairs = anchors.filter((_, index) => !isHeldOut(index));
  let rotation = fit(vectors.tokens, onto.tokens, pairs, dimensions);
  for (let round = 0; round < settings.refine; round++) {
    pairs = await inducePairs(vectors, onto, rotation, pause);
    rotation = fit(vectors.tokens, onto.tokens, pairs, dimensions);
  }
  for (const name of tableNames) await saveTable(folder, name, turnAll(vectors[name], rotation, pause));
  saveDescription(folder, vectors.description);
  return {
    anchors: anchors.length - heldOut.length,
    pairs: pairs.length,
    heldOut: heldOut.length,
    before: await assess(vectors.tokens, onto, heldOut, pause),
    after: await assess(turned(vectors.tokens, rotation), onto, heldOut, pause),
  };
}
