// Kunar's side of the translation benchmark: node kunar-translator.js ENGINE ORDER. It runs the compiled code.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { loadTranslator } from "../dist/index.js";
import { loadTorchTranslator } from "../dist/model/translating/torch-translator.js";

const [engine, order] = [process.argv[2], JSON.parse(process.argv[3])];
const { model, threads, maxLength } = order;
const sources = JSON.parse(readFileSync(order.texts, "utf8"));
const translator =
  engine === "libtorch" ? loadTorchTranslator(model, { device: "cpu" }) : await loadTranslator(model, { threads });

// Enough batches to start a process on every core.
await translator.translate(Array(threads).fill(sources.slice(0, 4)).flat(), { beam: 100, maxLength: 2 });
for await (const line of createInterface(process.stdin)) {
  const started = performance.now();
  const texts = await translator.translate(sources, { beam: JSON.parse(line).beam, maxLength, splitOver: 1024 });
  const seconds = (performance.now() - started) / 1000;
  console.log(JSON.stringify({ seconds, texts }));
}
