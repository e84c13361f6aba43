// From a request's bytes to checked fields, in each of the forms that LibreTranslate takes.
import { isUtf8 } from "node:buffer";
import type { HonoRequest } from "hono";
import { z } from "zod";
import { Refusal } from "./refusal.ts";

/** Only known names are looked up, so a body of countless others costs little. */
type Fields = (name: string) => unknown;

const MOST_TEXTS = 10_000;

const invalid = (problem: string) => new Refusal(400, `Invalid request: ${problem}`);

/** Those of the body, over those of the query string. */
export async function readFields(request: HonoRequest, bytes: Buffer): Promise<Fields> {
  const query = fieldsOfQuery(new URL(request.url).search);
  if (bytes.byteLength === 0) return query;
  if (!isUtf8(bytes)) throw invalid("the body is not UTF-8");
  const body = await fieldsOfBody(new TextDecoder().decode(bytes), request.header("content-type") ?? "");
  return (name) => body(name) ?? query(name);
}

async function fieldsOfBody(body: string, type: string): Promise<Fields> {
  if (/^application\/([\w.-]+\+)?json\b/i.test(type)) return fieldsOfJson(body);
  if (/^application\/x-www-form-urlencoded\b/i.test(type) && !body.startsWith("{")) return fieldsOfQuery(body);
  if (/^multipart\/form-data\b/i.test(type)) {
    const form = new Response(body, { headers: { "content-type": type } }).formData();
    return fieldsOfForm(await form.catch(() => Promise.reject(invalid("the multipart body is malformed"))));
  }
  throw new Refusal(415, "Send a form, or JSON with the header Content-Type: application/json.");
}

function fieldsOfJson(body: string): Fields {
  try {
    const object = JSON.parse(body);
    if (body.trimStart().startsWith("{")) return (name) => object[name];
  } catch {}
  throw invalid("the body is not a JSON object");
}

function fieldsOfQuery(query: string): Fields {
  // URLSearchParams would put U+FFFD for such bytes, and the model would translate that.
  for (const [escapes] of query.matchAll(/(?:%[\da-f]{2})+/gi)) {
    if (!isUtf8(Buffer.from(escapes.replaceAll("%", ""), "hex"))) throw invalid("the form is not UTF-8");
  }
  return fieldsOfForm(new URLSearchParams(query));
}

/** A form has no lists, so a repeated `q` is one. */
function fieldsOfForm(form: URLSearchParams | FormData): Fields {
  const texts = form.getAll("q");
  return (name) => (name === "q" && texts.length > 1 ? texts : form.get(name));
}

const languageSchema = z.string().max(64).describe("a language code");

export const detectRequest = z.object({
  q: z
    .custom<string | string[]>((q) => [q].flat().every((text) => typeof text === "string") && (q as string).length > 0)
    .describe("a text or a list of texts"),
});

export const translateRequest = detectRequest.extend({
  source: languageSchema,
  target: languageSchema,
  format: z.enum(["text", "html"]).default("text").describe("text or html"),
  alternatives: z
    .union([z.int().nonnegative(), z.string().regex(/^\d+$/).transform(Number)])
    .default(0)
    .describe("a whole number from 0"),
});

/** Clients send null or "" for what they leave out. */
export function checkFields<Schema extends z.ZodObject>(schema: Schema, fields: Fields): z.output<Schema> {
  const given = Object.keys(schema.shape).filter((name) => (fields(name) ?? "") !== "");
  const { data, error } = schema.safeParse(Object.fromEntries(given.map((name) => [name, fields(name)])));
  if (!error) return data;
  const name = String(error.issues[0]!.path[0]);
  throw invalid(
    given.includes(name) ? `${name} must be ${schema.shape[name].description}` : `missing ${name} parameter`,
  );
}

export function checkSize(texts: string[], charLimit: number): void {
  if (texts.length > MOST_TEXTS) throw invalid(`request (${texts.length}) exceeds batch limit (${MOST_TEXTS})`);
  let characters = 0;
  for (const text of texts) for (const _ of text) characters++;
  if (characters > charLimit) throw invalid(`request (${characters}) exceeds text limit (${charLimit})`);
}
