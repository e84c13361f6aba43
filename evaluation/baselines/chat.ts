// A client for the chat completions of any OpenAI-compatible server.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { connectionFailure, PassingFailure, type Patience, refusalOf, withRetries } from "../../datasets/http.ts";
import { isUserError, UserError } from "../../plan/errors.ts";
import { keyVariable, withoutKey, withoutWholeKey } from "./access.ts";

export interface ChatOptions {
  endpoint: string;
  key?: string;
  signal: AbortSignal;
  patience?: Patience;
  onRetry?(cause: string): void;
}

/** Long enough to outlast a limit by the minute that names no wait. */
const usualPatience: Patience = { attempts: 8, firstWaitMs: 1000, longestWaitMs: 600_000 };

const choiceSchema = z.object({
  message: z.object({ content: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});
const completionSchema = z.object({ choices: z.array(choiceSchema).min(1) });
const errorSchema = z.object({ error: z.object({ message: z.string() }) });

export class Chat {
  private readonly options: ChatOptions;
  /** A wait that the server asks of one request holds for all. */
  private quietUntil = 0;
  private answered = 0;

  constructor(options: ChatOptions) {
    this.options = options;
  }

  async complete(request: object): Promise<string> {
    const { endpoint, key, signal, patience = usualPatience, onRetry } = this.options;
    const retrying = {
      patience,
      signal,
      progress: () => this.answered,
      onRetry: (cause: string) => onRetry?.(withoutKey(cause, key)),
    };
    try {
      return await withRetries(retrying, () => this.attempt(request, patience));
    } catch (error) {
      if (!isUserError(error)) throw error;
      const problem = withoutKey(error.message, key).replace(/\.$/, "");
      throw new UserError(`${endpoint}: ${problem}. The answers so far are kept for kunar resume.`);
    }
  }

  private async attempt(request: object, { longestWaitMs }: Patience): Promise<string> {
    const { endpoint, key, signal } = this.options;
    while (performance.now() < this.quietUntil) await sleep(this.quietUntil - performance.now(), undefined, { signal });
    const response = await fetch(`${endpoint}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify(request),
      redirect: "manual",
      signal,
    }).catch(connectionFailure);
    const body = await response.text().catch(connectionFailure);
    if (response.ok) {
      const answer = withoutWholeKey(answerIn(body), key);
      this.answered++;
      return answer;
    }
    const refusal = await refusalOf(response);
    if (refusal instanceof PassingFailure && refusal.waitMs <= longestWaitMs) {
      this.quietUntil = Math.max(this.quietUntil, performance.now() + refusal.waitMs);
    }
    refusal.message += explain(response.status, body, key);
    throw refusal;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function answerIn(body: string): string {
  const choice = completionSchema.safeParse(parseJson(body)).data?.choices[0];
  if (!choice) throw new UserError("the answer is no chat completion. Check the endpoint, which usually ends in /v1");
  const answer = choice.message.content ?? "";
  if (answer.trim() === "" && choice.finish_reason === "length") {
    throw new UserError("the model ran out of tokens before it answered. Pass request: { max_tokens: 4096 }");
  }
  return answer;
}

function explain(status: number, body: string, key: string | undefined): string {
  if (status < 400) return ". Redirects are not followed, so name the final address in temporal.config.ts";
  if (status === 401 || status === 403) {
    const problem = key ? `It refused the key in ${keyVariable}` : `The worker was started without ${keyVariable}`;
    return `. ${problem}. Export a valid key, and run the same command again`;
  }
  const said = errorSchema.safeParse(parseJson(body)).data?.error.message;
  // Blotted before it is cut, so that no end of the key is left.
  const shown = said && withoutKey(said, key).slice(0, 300);
  if (shown) return `: ${shown.replace(/\p{C}+/gu, " ")}`;
  return status === 404 ? ". Check the endpoint, which usually ends in /v1" : "";
}
