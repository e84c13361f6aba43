import { z } from "zod";
import { isPlainAddress } from "../datasets/http.ts";
import { queues } from "../store/workers.ts";

const text = z.string().min(1);

const languageModelSchema = z
  .strictObject({
    endpoint: text.overwrite((address) => address.replace(/(\/chat\/completions)?\/*$/, "")),
    model: text,
    concurrency: z.int().min(1).max(256).default(4),
  })
  // Checked here rather than on the field, whose message would quote any secret in it.
  .refine(
    ({ endpoint }) => isPlainAddress(endpoint),
    'its endpoint must be an http or https address without "@" or "?". A key belongs in KUNAR_LLM_KEY',
  );

const device = z.string().regex(/^(auto|cpu|cuda(:\d+)?)$/, 'use "auto", "cpu", "cuda" or "cuda:N"');

const tlsSchema = z
  .strictObject({ ca: text.optional(), cert: text.optional(), key: text.optional(), serverName: text.optional() })
  .refine(({ cert, key }) => !cert === !key, '"cert" and "key" go together');

export type TlsFiles = z.output<typeof tlsSchema>;

export const configSchema = z.strictObject({
  address: text.optional().describe("host:port of a Temporal cluster; without it Kunar starts a local server"),
  namespace: text.default("default").describe("The Temporal namespace"),
  tls: z
    .preprocess((given: true | z.input<typeof tlsSchema>) => (given === true ? {} : given), tlsSchema)
    .optional()
    .describe("`true`, or the PEM files of the server's authority (`ca`) and, for mutual TLS, of this client"),
  apiKey: z.string().optional().describe("The cluster's API key, which is sent only over TLS"),
  taskQueue: text.optional().describe("By default one that belongs to the store"),
  queues: z
    .array(z.enum(queues))
    .default([...queues])
    .describe("The work that this machine takes from a cluster"),
  device: device.default("auto").describe("Where models compute; `auto` is the first NVIDIA card, if there is one"),
  devices: z
    .array(z.string().regex(/^cuda:\d+$/, 'use "cuda:N"'))
    .min(1)
    .optional()
    .describe("Several cards, instead of `device`; each takes one step at a time"),
  cores: z.int().positive().optional().describe("Cores that Kunar may use; by default all"),
  threads: z.int().positive().optional().describe("Threads of each training on a CPU; by default from the plan"),
  database: text.optional().describe("A folder on a local disk for the local server's database"),
  silenceSeconds: z.number().min(2).default(30).describe("How long a worker may be silent before its steps move on"),
  temporal: text.optional().describe("A Temporal program to use instead of Kunar's own"),
  pytorch: text.optional().describe("A folder with PyTorch's include/ and lib/, to use instead of Kunar's libtorch"),
  opusApi: z
    .url({ protocol: /^https?$/, error: "use an http or https address" })
    .default("https://opus.nlpl.eu/opusapi/")
    .describe("The address of OPUS's API; KUNAR_OPUS_API overrides it"),
  modelHub: text
    .default("https://huggingface.co")
    .describe("Where `pretrained` finds models; HF_ENDPOINT overrides it"),
  languageModel: languageModelSchema.optional().describe("An OpenAI-compatible server for `languageModel` to ask"),
  idleSeconds: z.number().positive().default(30).describe("How long the worker and server stay with nothing to do"),
});

/** What is wrong with settings that are each right by themselves. */
export function conflictIn({ address, tls, apiKey, device, devices, ...rest }: z.output<typeof configSchema>) {
  if (devices && device !== "auto") return 'give "device" or "devices", not both.';
  // Checked here rather than on the field, whose message would quote it.
  if (apiKey && /[^!-~]/.test(apiKey)) return '"apiKey" holds a space or a character that no key has.';
  if (address !== undefined) return undefined;
  if (tls || apiKey) return '"tls" and "apiKey" need the "address" of a cluster.';
  if (queues.some((queue) => !rest.queues.includes(queue)))
    return 'leaving out a queue needs the "address" of a cluster.';
  return undefined;
}

export type Config = z.input<typeof configSchema>;

/** The configuration, with everything that depends on this machine decided. */
export interface Settings extends z.output<typeof configSchema> {
  cores: number;
  /** `device` is the first of them. */
  devices: string[];
}

/** Gives the default export of temporal.config.ts its type. */
export function defineConfig(config: Config): Config {
  return config;
}
