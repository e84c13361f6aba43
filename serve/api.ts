// LibreTranslate's routes, and the page.

import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import type { z } from "zod";
import { guardingHeaders } from "../report/http.ts";
import { checkIsLocal, checkKey } from "./access.ts";
import { readBody, whileDiscarding } from "./body.ts";
import { findLanguage, listOf, type Offer } from "./languages.ts";
import { layoutOf } from "./layout.ts";
import { trialPage } from "./page.ts";
import type { TranslationQueue } from "./queue.ts";
import { Refusal } from "./refusal.ts";
import { checkFields, checkSize, detectRequest, readFields, translateRequest } from "./request.ts";
import type { ServeSettings } from "./settings.ts";

type OnNode = { Bindings: HttpBindings };

function refuse(context: Context<OnNode>, { status, message: error }: Refusal): Response {
  if (status !== 413) return context.json({ error }, status, status === 429 ? { "retry-after": "1" } : {});
  const answer = Buffer.from(JSON.stringify({ error }));
  const headers = { "content-type": "application/json", "content-length": `${answer.length}`, connection: "close" };
  return context.body(whileDiscarding(context.env.incoming, answer), status, headers);
}

interface ApiSettings extends Pick<ServeSettings, "beam" | "charLimit"> {
  key?: string;
  onFailure(error: Error): void;
}

export function apiOf(queue: TranslationQueue, offer: Offer, { key, beam, charLimit, onFailure }: ApiSettings) {
  const keyRequired = key !== undefined;
  // A model has one source language, so nothing is detected, and a confidence of 0 says so.
  const assumed = { confidence: 0, language: offer.source.code };

  async function read<Schema extends z.ZodObject>({ req, env }: Context<OnNode>, schema: Schema) {
    const fields = await readFields(req, await readBody(env.incoming, charLimit));
    checkKey(key, fields("api_key"));
    return checkFields(schema, fields);
  }

  async function translate(context: Context<OnNode>) {
    const { q, source, target, format, alternatives } = await read(context, translateRequest);
    const texts = [q].flat();
    checkSize(texts, charLimit);
    if (source !== "auto") findLanguage([offer.source], source, "source");
    const { tag } = findLanguage(offer.targets, target, "target");
    // More would widen the beam, and so change the best translation too.
    const nBest = Math.min(alternatives + 1, beam);

    const layouts = texts.map((text) => layoutOf(text, format));
    const sources = layouts.flatMap((layout) => layout.sources);
    const found = (await queue.translate({ sources, tag, nBest, signal: context.req.raw.signal })).values();
    const ranked = layouts.map(({ sources, fill }) => {
      const lists = sources.map(() => found.next().value!);
      const atRank = (_: unknown, rank: number) => fill(lists.map((list) => list[rank] ?? list[0]!));
      return [...new Set(Array.from({ length: nBest }, atRank))];
    });
    const shapedLikeQ = <Item>(pick: (translations: string[]) => Item) =>
      Array.isArray(q) ? ranked.map(pick) : pick(ranked[0]!);
    return context.json({
      translatedText: shapedLikeQ(([best]) => best),
      detectedLanguage: source === "auto" ? shapedLikeQ(() => assumed) : undefined,
      alternatives: alternatives > 0 ? shapedLikeQ(([, ...others]) => others) : undefined,
    });
  }

  const [{ code, name }] = offer.targets as [Offer["source"], ...unknown[]];
  const frontendSettings = {
    ...{ charLimit, frontendTimeout: 500, apiKeys: keyRequired, keyRequired },
    ...{ suggestions: false, filesTranslation: false, supportedFilesFormat: [] },
    language: { source: offer.source, target: { code, name } },
  };
  const page = trialPage(offer, keyRequired);

  return new Hono<OnNode>({ strict: false })
    .use(async (context, next) => {
      for (const [name, value] of Object.entries(guardingHeaders)) context.header(name, value);
      if (!keyRequired) checkIsLocal(context.req.header());
      await next();
    })
    .use(cors({ allowMethods: ["GET", "POST"] }))
    .get("/", (context) => context.html(page))
    .get("/favicon.ico", (context) => context.body(null, 204))
    .on(["GET", "POST"], "/languages", (context) => context.json(listOf(offer)))
    .get("/frontend/settings", (context) => context.json(frontendSettings))
    .post("/translate", translate)
    .post("/detect", (context) => read(context, detectRequest).then(() => context.json([assumed])))
    .on("ALL", ["/translate", "/detect"], (context) => context.json({ error: "Use POST." }, 405, { allow: "POST" }))
    .notFound((context) => context.json({ error: "Not found. This server has /translate and /languages." }, 404))
    .onError((error, context) => {
      if (error instanceof Refusal) return refuse(context, error);
      if (!context.req.raw.signal.aborted) onFailure(error);
      return context.json({ error: "The server failed." }, 500);
    });
}
