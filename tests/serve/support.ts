import { onTestFinished } from "vitest";
import { serveModel } from "../../serve/server.ts";
import { serveSchema } from "../../serve/settings.ts";

export const KEY = "0123456789abcdef-key";

export const sidesOf = (source, target) => ({
  source: { language: "de", pipeline: [], ...source },
  target: { language: "en", pipeline: [], ...target },
});

/** Writes in capitals, after the tag, so that each answer shows its source. `before` may delay or fail a call. */
export function shouter(before = () => {}) {
  const calls = [];
  async function candidates(texts, { tag, nBest }) {
    calls.push(texts);
    await before(texts);
    const ranks = Array.from({ length: nBest }, (_, rank) => "!".repeat(rank));
    return texts.map((text) => ranks.map((marks) => ({ text: tag + text.toUpperCase() + marks })));
  }
  return { calls, candidates, tags: ["<2CH>", "<2DE>", "<law>"] };
}

export const post = async (url, body, headers = {}) => {
  const isRaw = body.constructor !== Object;
  const response = await fetch(url, {
    method: "POST",
    body: isRaw ? body : JSON.stringify(body),
    headers: isRaw ? headers : { "content-type": "application/json", ...headers },
    duplex: "half",
  });
  return { status: response.status, ...(await response.json()) };
};

export async function startServer({ translator = shouter(), sides = sidesOf(), exported, key, ...flags } = {}) {
  const logged = [];
  const settings = {
    ...serveSchema.parse({ port: 0, threads: 1, ...flags }),
    key,
    report: (line) => logged.push(line),
  };
  const server = await serveModel(translator, { sides, exported }, settings);
  onTestFinished(server.close);
  const ask = (fields, headers) => post(`${server.url}/translate`, { source: "de", target: "en", ...fields }, headers);
  return { ...server, translator, logged, ask };
}

/** Holds up whatever waits for it, until it is opened. */
export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, wait: () => opened };
}
