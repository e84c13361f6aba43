import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { compare, languageModel, normalize, outputOf, pairs, wordForWord } from "kunar";
import { afterEach, describe, expect, test, vi } from "vitest";
import { examplesStep } from "../../activities/steps/examples.ts";
import { lexiconStep } from "../../activities/steps/lexicon.ts";
import { outputStep } from "../../activities/steps/output.ts";
import { promptStep } from "../../activities/steps/prompt.ts";
import { substituteStep } from "../../activities/steps/substitute.ts";
import { pinPlan } from "../../activities/submission/submission.ts";
import { endpointVariable, keyVariable, withoutKey } from "../../evaluation/baselines/access.ts";
import { Chat } from "../../evaluation/baselines/chat.ts";
import { cleanAnswer, promptFor } from "../../evaluation/baselines/prompt.ts";
import { wordTranslator } from "../../evaluation/baselines/word-for-word.ts";
import { parseOptions } from "../../plan/options.ts";
import { keyOf, recipeOf } from "../../store/keys.ts";
import { configSchema } from "../../workers/config.ts";
import { planOf, splits } from "../plan/support.ts";
import { completion, sentenceIn, startChatServer } from "../support/chat-server.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";
import { newStore, writeFiles } from "../support/stores.ts";

const testSet = (sources) => makeCorpus(sources.map((source) => [source, "reference"]));
const translationsOf = async ({ output }) =>
  (await allRows(output("translations"), ["translation"])).map(({ translation }) => translation);
const stepOfKind = ({ steps }, kind) => steps.find((step) => step.kind === kind);

describe("word for word", () => {
  test("learns from pairs, and takes raw text through the corpus's pipeline", async () => {
    const corpus = await makeCorpus([
      ["café chaud.", "hot coffee."],
      ["café froid.", "cold coffee."],
      ["Paris froid.", "cold Paris."],
      ["Paris chaud.", "hot Paris."],
      ["café.", "coffee."],
      ["Paris.", "Paris."],
    ]);
    const lexicon = await runStep(lexiconStep, { options: { iterations: 5 }, inputs: { corpus } });
    const plan = planOf(() => {
      const data = normalize(pairs([], { source: "fr", target: "en" }));
      return compare({ word: wordForWord(data) }, data);
    });
    const result = await runStep(substituteStep, {
      options: stepOfKind(plan, "substitute").options,
      inputs: { lexicon: lexicon.output("lexicon"), corpus: await testSet(["Cafe\u0301 inconnu paris.", ""]) },
    });
    expect(await translationsOf(result)).toEqual(["coffee Paris.", ""]);
  });

  test.each([
    [3, 9, "best"],
    [9, 3, "best"],
    [3, 10, ""],
    [10, 3, ""],
  ])("frequencies of %i and %i give %j, and never the second link", (sourceCount, targetCount, translation) => {
    const lexicon = [
      { source: "a", target: "best", links: 2, sourceCount, targetCount },
      { source: "a", target: "second", links: 1, sourceCount, targetCount: sourceCount },
    ];
    expect(wordTranslator(lexicon, 3)("a")).toBe(translation);
  });
});

describe("another tool's output", () => {
  async function readOutput(text) {
    const path = join(writeFiles(temporaryFolder(), { "out.txt": text }), "out.txt");
    const inputs = { corpus: await testSet(["a", "b", "c"]) };
    return runStep(outputStep, { options: { path: "out.txt" }, files: [{ name: "out.txt", path }], inputs });
  }

  test("keeps its empty lines", async () => {
    expect(await translationsOf(await readOutput("\ufeffone\r\n\r\nthree"))).toEqual(["one", "", "three"]);
  });

  test("must have a line for each row", async () => {
    await expect(readOutput("one\ntwo\n")).rejects.toThrow("out.txt has 2 lines, but the test set has 3 rows");
  });

  test("must exist at submission", async () => {
    const plan = planOf(() => compare({ other: outputOf("no/such.txt") }, pairs([], { source: "ur", target: "en" })));
    await expect(pinPlan(newStore(), plan, {})).rejects.toThrow("there is no file no/such.txt");
  });
});

describe("the language model", () => {
  const key = "sk-test-4f9a81c7d2e6b035";
  const names = { sourceName: "Urdu", targetName: "English" };
  afterEach(() => vi.unstubAllEnvs());

  async function ask({ endpoint }, sources, { examples = [], folder = temporaryFolder(), ...options } = {}) {
    vi.stubEnv(endpointVariable, options.configured ?? endpoint);
    return runStep(promptStep, {
      options: { ...names, endpoint, model: "mock", concurrency: 1, request: {}, ...options },
      inputs: { examples, corpus: await testSet(sources) },
      withDownloadFolder: (_, use) => use(folder, new AbortController().signal),
    });
  }

  function complete({ endpoint }, options = { key }) {
    const patience = { attempts: 3, firstWaitMs: 1, longestWaitMs: 5000 };
    const chat = new Chat({ endpoint, signal: new AbortController().signal, patience, ...options });
    return chat.complete({ messages: promptFor("one", [], names) });
  }

  test("is shown the original script and the languages' names, and asked once about a sentence", async () => {
    vi.stubEnv(keyVariable, key);
    const server = await startChatServer();
    const row = { source: "kitab", target: "book", originalSource: "کتاب", originalTarget: "Book", origin: "a:1" };
    const request = { temperature: null, seed: 3 };
    const result = await ask(server, ["one", " ", "one"], { examples: await makeCorpus([row]), request });
    expect(await translationsOf(result)).toEqual(["ONE", "", "ONE"]);
    expect(server.requests).toMatchObject([{ url: "/v1/chat/completions", authorization: `Bearer ${key}` }]);
    const contents = [/^Translate from Urdu into English.*کتاب$/s, /^Book$/, /one$/];
    const messages = contents.map((content) => expect.objectContaining({ content: expect.stringMatching(content) }));
    expect(server.requests[0].body).toEqual({ model: "mock", max_tokens: 512, seed: 3, messages });
  });

  test("fixed examples follow from the seed, and have both sides", async () => {
    const corpus = await makeCorpus(Array.from({ length: 60 }, (_, row) => [`s${row}`, row % 3 ? "" : "t"]));
    const draw = async (seed) =>
      allRows((await runStep(examplesStep, { options: { rows: 2, seed }, inputs: { corpus } })).output("corpus"));
    const drawn = await draw(1);
    expect(drawn).toMatchObject([{ target: "t" }, { target: "t" }]);
    expect(await draw(1)).toEqual(drawn);
    expect(await draw(2)).not.toEqual(drawn);
  });

  test("retrieved examples are the nearest, with the very nearest last", async () => {
    const server = await startChatServer();
    const examples = await testSet(["the dogs bark", "it rains", "the cats sleep", "sleepy"]);
    await ask(server, ["the cat sleeps"], { examples, retrieve: 2 });
    const questions = server.requests[0].body.messages.filter(({ role }) => role === "user").map(sentenceIn);
    expect(questions).toEqual(["sleepy", "the cats sleep", "the cat sleeps"]);
  });

  test("examples come from the training part, and the rest of what it has seen is unknown", () => {
    const plan = planOf(() => {
      const data = splits();
      return compare({ fixed: languageModel(data), near: languageModel(data, { retrieve: true }) }, data.test);
    });
    const train = { step: "split-urdu", output: "train" };
    expect(stepOfKind(plan, "examples").inputs.corpus).toEqual([train]);
    expect(stepOfKind(plan, "prompt").options).toMatchObject(names);
    const seen = Object.entries(stepOfKind(plan, "compare").inputs).filter(([role]) => role.startsWith("seen"));
    expect(seen.map(([, refs]) => refs)).toEqual([[{ step: "examples-urdu", output: "corpus" }], [train]]);
    expect(stepOfKind(plan, "compare").options.unknownTraining).toEqual(["fixed", "near"]);
  });

  test("the endpoint and the model are in the key, and the limit on requests is not", async () => {
    const plan = planOf(() => {
      const data = pairs([], { source: "ur", target: "en" });
      return compare({ llm: languageModel(data) }, data);
    });
    const keyWith = async (languageModel) =>
      keyOf(recipeOf(stepOfKind((await pinPlan(newStore(), plan, { languageModel })).plan, "prompt"), () => ""));
    const service = { endpoint: "a", model: "m", concurrency: 1 };
    const others = [undefined, service, { ...service, endpoint: "b" }, { ...service, model: "n" }];
    expect(new Set(await Promise.all(others.map(keyWith))).size).toBe(4);
    expect(await keyWith({ ...service, concurrency: 9 })).toBe(await keyWith(service));
  });

  test("without an endpoint it leaves only the reason", async () => {
    const { output } = await ask({}, ["one"]);
    expect(readdirSync(output("translations"))).toEqual(["not-run.txt"]);
  });

  test("nothing goes to an endpoint that the configuration no longer names", async () => {
    const server = await startChatServer();
    await expect(ask(server, ["one"], { configured: "" })).rejects.toThrow("no longer names");
    expect(server.requests).toEqual([]);
  });

  test("after a failure, only what is missing is asked for", async () => {
    const server = await startChatServer((_, count) =>
      count === 2 ? { status: 400 } : count === 1 ? sleep(100) : undefined,
    );
    const options = { folder: temporaryFolder(), concurrency: 2 };
    await expect(ask(server, ["a", "b", "c"], options)).rejects.toThrow("400");
    expect(server.requests).toHaveLength(2);
    expect(await translationsOf(await ask(server, ["c", "b", "a"], options))).toEqual(["C", "B", "A"]);
    expect(server.requests).toHaveLength(4);
  });

  test("requests at once are limited, and all wait as long as a 429 asks", async () => {
    const tooMany = { status: 429, headers: { "retry-after": "1" } };
    const server = await startChatServer((_, count) => sleep(count === 3 ? 0 : 200, count === 3 ? tooMany : undefined));
    const result = await ask(server, [..."abcdef"], { concurrency: 3 });
    expect(await translationsOf(result)).toEqual([..."ABCDEF"]);
    expect(server.mostAtOnce).toBe(3);
    expect(server.requests[3].time - server.requests[2].time).toBeGreaterThan(990);
    expect(result.events).toMatchObject([{ type: "retry" }]);
  });

  test("a server's fault is retried", async () => {
    expect(await complete(await startChatServer((_, count) => (count < 3 ? { status: 503 } : undefined)))).toBe("ONE");
  });

  test.each([
    [{ status: 500 }, /500.*3 attempts/, 3],
    [{ status: 429, headers: { "retry-after": "3600" } }, /a wait of 3600 s/, 1],
    [{ status: 401, statusText: `Bad ${key}` }, /Bad \[key\]\. It refused the key in KUNAR_LLM_KEY/, 1],
    [{ status: 400, body: { error: { message: `No model for ${key.slice(0, 15)}` } } }, /No model for \[key\]\./, 1],
    [{ status: 404 }, /usually ends in \/v1/, 1],
    [{ body: "<html>" }, /no chat completion/, 1],
    [completion(null, "length"), /max_tokens/, 1],
  ])("%j is explained", async (reply, message, requests) => {
    const server = await startChatServer(() => reply);
    await expect(complete(server)).rejects.toThrow(message);
    expect(server.requests).toHaveLength(requests);
  });

  test("a redirect is not followed", async () => {
    const other = await startChatServer();
    const server = await startChatServer(() => ({ status: 307, headers: { location: other.endpoint } }));
    await expect(complete(server)).rejects.toThrow("Redirects are not followed");
    expect(other.requests).toEqual([]);
  });

  test("a key that is malformed, or written into the address, is refused without being shown", async () => {
    const hidden = expect.objectContaining({ message: expect.not.stringContaining(key) });
    const server = await startChatServer();
    vi.stubEnv(keyVariable, `${key}\nmore`);
    await expect(ask(server, ["one"])).rejects.toEqual(hidden);
    const config = { languageModel: { endpoint: `${server.endpoint}?key=${key}`, model: "mock" } };
    await expect(async () => parseOptions("config", configSchema, config)).rejects.toEqual(hidden);
  });

  test("no text keeps the key", () => {
    const property = fc.property(fc.stringMatching(/^[A-Z0-9]{1,20}$/), fc.array(fc.string()), (secret, parts) => {
      expect(withoutKey(parts.join(secret), secret)).not.toContain(secret);
    });
    fc.assert(property);
  });

  test.each([
    ['English: "Go home."', "x", "Go home."],
    ["**Translation:** “Go home.”\n\nNote: this is informal.", "x", "Go home."],
    ["Sure, here it is:\n```text\nGo home.\n```", "x", "Go home."],
    ["<think>Hm.\nWell.</think>\nUrdu: گھر جاؤ\nEnglish:\nGo home.", "x", "Go home."],
    ["He said: go home.", "x", "He said: go home."],
    ['"Go," he said, "home."', "x", '"Go," he said, "home."'],
    ['"Go home."', "”گھر جاؤ“", '"Go home."'],
    ["The translation took years: it ended in 1990.", "x: y", "The translation took years: it ended in 1990."],
    ["Translation into English: He said: go.", "x: y", "He said: go."],
    ["English translation: He said to go.", "x: y", "He said to go."],
    ["As follows:\nA remark.", "x:", "As follows:"],
  ])("the answer %j is cleaned", (answer, source, cleaned) => {
    expect(cleanAnswer(answer, source, names)).toBe(cleaned);
  });
});
