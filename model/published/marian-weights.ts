// From the names and layout of transformers' Marian weights to ours.
import { MAX_POSITIONS, sinusoids, type WeightSpec } from "../../tensor/operations.ts";
import { expectTensor } from "../../tensor/safetensors.ts";
import { UNKNOWN_ID } from "../../text/subwords/pieces.ts";
import { type ModelShape, outputLayerOf, tablesOf } from "../network.ts";
import type { Rows } from "./marian-vocabulary.ts";
import type { PublishedWeights } from "./weight-files.ts";

const attention = (own: string, theirs: string): [string, string[]][] => [
  ...["qkv", "q", "kv"].map((parts): [string, string[]] => [
    `${own}.${parts}`,
    [...parts].map((part) => `${theirs}.${part}_proj`),
  ]),
  [`${own}.out`, [`${theirs}.out_proj`]],
  [`${own}.norm`, [`${theirs}_layer_norm`]],
];

/** Several are joined, one below the other. */
const layerParts = new Map([
  ...attention("self", "self_attn"),
  ...attention("cross", "encoder_attn"),
  ["feedForward.up", ["fc1"]],
  ["feedForward.down", ["fc2"]],
  ["feedForward.norm", ["final_layer_norm"]],
]);

/** A byte that Marian lacks reads as its unknown mark, and is this much less likely than that, as a logarithm. */
const BYTE_PENALTY = 20;

/** Returns a function that gives each of our weights. */
export function marianWeights(
  stored: PublishedWeights,
  shape: ModelShape,
  rows: Record<"source" | "target", Rows>,
): (spec: WeightSpec) => Float32Array {
  const { width } = shape;
  checkPositions(stored, width);

  function read(name: string, wanted: number[]): Float32Array {
    const values = expectTensor(stored, name, wanted).read();
    if (!values.every(Number.isFinite)) throw new Error(`"${name}" holds values that are not numbers`);
    return values;
  }

  /** A file may hold any of a table's tied copies. The output's comes last: some conversions left it untrained. */
  function table(names: string[], own: Rows): Float32Array {
    const name = names.find((other) => stored.has(other)) ?? names[0]!;
    return pickRows(name, read(name, [stored.get(name)?.shape[0] ?? own.length, width]), width, own);
  }

  function outputBias(): Float32Array {
    const name = "final_logits_bias";
    const size = stored.get(name)?.shape.at(-1);
    const bias = size ? pickRows(name, read(name, [1, size]), 1, rows.target) : new Float32Array(rows.target.length);
    return bias.map((value, id) => (rows.target[id] === undefined ? value - BYTE_PENALTY : value));
  }

  const [shared, encoder, decoder] = ["shared", "encoder.embed_tokens", "decoder.embed_tokens"].map(
    (name) => `model.${name}.weight`,
  ) as [string, string, string];
  const tiedOutput = shape.tiedEmbeddings ? ["lm_head.weight"] : [];
  const tables = tablesOf(shape);

  return ({ name, shape: [outputs, ...inputs] }) => {
    if (name === outputLayerOf(shape).bias) return outputBias();
    if (tables.source === tables.target && name === tables.source)
      return table([shared, encoder, decoder, ...tiedOutput], rows.target);
    if (name === tables.source) return table([encoder, shared], rows.source);
    if (name === tables.target) return table([decoder, shared, ...tiedOutput], rows.target);
    if (name === tables.output) return table(["lm_head.weight"], rows.target);

    const [stack, layer, block, part, kind = "weight"] = name.split(".");
    const names = layerParts.get(`${block}.${part}`)!;
    const parts = names.map((theirs) =>
      read(`model.${stack}.layers.${layer}.${theirs}.${kind}`, [outputs! / names.length, ...inputs]),
    );
    const joined = new Float32Array(parts.length * parts[0]!.length);
    for (const [index, values] of parts.entries()) joined.set(values, index * values.length);
    return joined;
  };
}

function pickRows(name: string, values: Float32Array, width: number, rows: Rows): Float32Array {
  const picked = new Float32Array(rows.length * width);
  for (const [id, row = rows[UNKNOWN_ID]!] of rows.entries()) {
    if (row >= values.length / width) throw new Error(`"${name}" has no row for the vocabulary's id ${row}`);
    picked.set(values.subarray(row * width, (row + 1) * width), id * width);
  }
  return picked;
}

/** Older files hold the sinusoids, perhaps rounded to 16 bits. */
function checkPositions(stored: PublishedWeights, width: number): void {
  const ours = sinusoids(width, true);
  for (const stack of ["encoder", "decoder"]) {
    const theirs = stored.get(`model.${stack}.embed_positions.weight`)?.read();
    if (theirs?.subarray(0, MAX_POSITIONS * width).some((value, index) => Math.abs(value - ours[index]!) > 0.01))
      throw new Error(`the ${stack}'s positions are not Marian's sinusoids for the width ${width}`);
  }
}
