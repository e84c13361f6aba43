import { z } from "zod";

const text = z.string().min(1);

const isPlainAddress = (address: string) => /^https?:\/\/[^@?#\s]+$/.test(address) && URL.canParse(address);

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

export const configSchema = z.strictObject({
  address: text.optional().describe("host:port of a Temporal cluster; without it Kunar starts a local server"),
  namespace: text.default("default").describe("The Temporal namespace"),
  taskQueue: text.optional().describe("By default one that belongs to the store"),
  device: z
    .string()
    .regex(/^(auto|cpu|cuda(:\d+)?)$/, 'use "auto", "cpu", "cuda" or "cuda:N"')
    .default("auto")
    .describe("Where models compute; `auto` is the first NVIDIA card, if there is one"),
  cores: z.int().positive().optional().describe("Cores that Kunar may use; by default all"),
  temporal: text.optional().describe("A Temporal program to use instead of Kunar's own"),
  pytorch: text.optional().describe("A folder with PyTorch's include/ and lib/, to use instead of Kunar's libtorch"),
  opusApi: z
    .url({ protocol: /^https?$/, error: "use an http or https address" })
    .default("https://opus.nlpl.eu/opusapi/")
    .describe("The address of OPUS's API; KUNAR_OPUS_API overrides it"),
  languageModel: languageModelSchema.optional().describe("An OpenAI-compatible server for `languageModel` to ask"),
  idleSeconds: z.number().positive().default(30).describe("How long the worker and server stay with nothing to do"),
});

export type Config = z.input<typeof configSchema>;

/** The configuration, with everything that depends on this machine decided. */
export interface Settings extends z.output<typeof configSchema> {
  cores: number;
}

/** Gives the default export of temporal.config.ts its type. */
export function defineConfig(config: Config): Config {
  return config;
}
