import { presets, train } from "kunar";
import { expect, test } from "vitest";
import { planOf, splits, stepOf } from "./support.ts";

const planned = (options) =>
  stepOf(
    planOf(() => train("a", splits(), options)),
    "a",
  ).options;

function child(parentOptions, options) {
  return planOf(() => {
    const data = splits();
    train("b", data, { from: train("a", data, parentOptions), ...options });
  });
}

test("an LSTM has its own default shape, which is not sized from the data", () => {
  const options = planned({ architecture: "lstm", width: 64 });
  expect(options).toMatchObject({ architecture: "lstm", layers: 2, embeddingSize: 64, tiedEmbeddings: false });
  expect(options).not.toHaveProperty("heads");
  expect(planned({ architecture: "lstm" }).width).toBe(400);
});

test.each([{}, presets.small])("naming the Transformer changes nothing in a plan", (options) => {
  expect(planned({ ...options, architecture: "transformer" })).toStrictEqual(planned(options));
  expect(planned(options)).not.toHaveProperty("architecture");
});

test.each([
  ['"heads" is an option of a Transformer', () => planned({ ...presets.small, architecture: "lstm" })],
  ['"encoderLayers" is an option of a Transformer', () => planned({ ...presets.lstm, encoderLayers: 3 })],
  ['"layerDrop" is an option of a Transformer', () => planned({ ...presets.lstm, layerDrop: { encoder: 0.1 } })],
  ['"embeddingSize" is an option of an LSTM', () => planned({ embeddingSize: 100 })],
  ['"embeddingSize" (100) to equal "width" (400)', () => planned({ ...presets.lstm, tiedEmbeddings: true })],
  ['"architecture" is lstm, but its parent has transformer', () => child({}, presets.lstm)],
  ['"feedForward" is an option of a Transformer', () => child(presets.lstm, { feedForward: 64 })],
  ['"attentionDropout" is an option of a Transformer', () => child(presets.lstm, { attentionDropout: 0.1 })],
])("is refused: %s", (message, plan) => {
  expect(plan).toThrow(message);
});

test("a child may repeat its parent's preset", () => {
  expect(stepOf(child(presets.lstm, presets.lstm), "b").options.dropout).toBe(presets.lstm.dropout);
});
