import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { DescriptionFile } from "../model/description-file.ts";
import type { Translator } from "../model/translating/translator.ts";
import { checkIsKnown } from "../plan/tags.ts";
import { listen } from "../report/http.ts";
import { apiOf } from "./api.ts";
import { type Offer, offerOf } from "./languages.ts";
import { TranslationQueue } from "./queue.ts";
import type { ServeSettings } from "./settings.ts";

export interface ServerSettings extends ServeSettings {
  /** From `readKey`, which allows none only on loopback. */
  key: string | undefined;
  report(line: string): void;
}

export interface ModelServer {
  url: string;
  offer: Offer;
  /** Takes no more connections, and gives the requests under way a few seconds to end. */
  close(): Promise<void>;
}

/** About one full batch. */
const ROUND_FOR_A_CORE = 4000;
const CLOSING_MILLISECONDS = 5000;
/** Beyond those in the queue. Each may hold a body, so this bounds the memory. */
const SPARE_CONNECTIONS = 1000;

export async function serveModel(
  translator: Translator,
  { sides, exported }: Pick<DescriptionFile, "sides" | "exported">,
  settings: ServerSettings,
): Promise<ModelServer> {
  const { tag, beam, lengthPenalty, queueLimit, threads = availableParallelism() } = settings;
  if (tag !== undefined) checkIsKnown("serve", tag, translator.tags);
  const offer = offerOf(sides, tag);
  const onFailure = ({ message }: Error) => settings.report(`A translation failed: ${message}`);
  const queue = new TranslationQueue(translator, {
    search: { beam, lengthPenalty },
    queueLimit,
    roundSize: ROUND_FOR_A_CORE * threads,
    // A batch shares one shortlist, so one client's words could turn up in another's translation.
    mixes: !exported?.shortlist,
    onFailure,
  });

  const timeout = Math.round(1000 * settings.receiveSeconds);
  const server = createServer(
    { requestTimeout: timeout, headersTimeout: timeout, connectionsCheckingInterval: Math.min(timeout, 1000) },
    getRequestListener(apiOf(queue, offer, { ...settings, onFailure }).fetch),
  );
  server.maxConnections = queueLimit + SPARE_CONNECTIONS;
  const underWay = new Set<ServerResponse>();
  server.on("request", (_, response) => underWay.add(response.once("close", () => underWay.delete(response))));

  async function close(): Promise<void> {
    server.close();
    const answered = Promise.allSettled([...underWay].map((response) => once(response, "close")));
    await Promise.race([answered, setTimeout(CLOSING_MILLISECONDS, undefined, { ref: false })]);
    server.closeAllConnections();
  }
  return { url: await listen(server, settings.host, settings.port), offer, close };
}
