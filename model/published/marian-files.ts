// Which files a Marian model in Hugging Face's layout has, and what the small ones say.
import { z } from "zod";
import type { TransformerArchitecture } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import { shortestCode } from "../../plan/languages.ts";
import { countSchema } from "../../plan/options.ts";
import type { PublishedFacts } from "../../plan/steps/pretrained.ts";
import { explainDamage } from "../description-file.ts";

/** The text of a file, if the model has it. */
export type ReadText = (name: string) => string | undefined;

export const DESCRIBING_FILES = ["config.json", "tokenizer_config.json", "README.md"];
/** The first that a model has is read. */
export const WEIGHT_FILES = ["model.safetensors", "pytorch_model.bin"];
const VOCABULARY_FILES = ["source.spm", "target.spm", "vocab.json"];

/** The largest OPUS-MT models take under half of this. */
export const MOST_FILE_BYTES = 2_000_000_000;

/** What is absent is as transformers has it. The old options at the end were never set in a Marian model. */
const configSchema = z.object({
  d_model: countSchema.multipleOf(2).default(1024),
  encoder_layers: countSchema.max(100).default(12),
  decoder_layers: countSchema.max(100).default(12),
  encoder_attention_heads: countSchema.default(16),
  decoder_attention_heads: countSchema.default(16),
  encoder_ffn_dim: countSchema.default(4096),
  decoder_ffn_dim: countSchema.default(4096),
  activation_function: z.enum(["relu", "gelu", "swish", "silu"]).default("gelu"),
  scale_embedding: z.boolean().default(false),
  share_encoder_decoder_embeddings: z.boolean().default(true),
  tie_word_embeddings: z.boolean().default(true),
  decoder_start_token_id: z.int().nonnegative().default(58100),
  normalize_before: z.literal(false).optional(),
  normalize_embedding: z.literal(false).optional(),
  add_final_layer_norm: z.literal(false).optional(),
  static_position_embeddings: z.literal(true).optional(),
});

const tokenizerSchema = z.object({
  source_lang: z.string().nullish(),
  target_lang: z.string().nullish(),
  separate_vocabs: z.boolean().default(false),
  added_tokens_decoder: z.record(z.string().regex(/^\d+$/), z.object({ content: z.string() })).default({}),
});

export const readJson = (read: ReadText, name: string): Record<string, unknown> =>
  explainDamage(name, () => JSON.parse(read(name) ?? "{}") ?? {});

function parse<Schema extends z.ZodType>(name: string, schema: Schema, given: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(given, { reportInput: true });
  if (!error) return data;
  const { path, input, message } = error.issues[0]!;
  throw new UserError(
    `its ${name} has ${JSON.stringify(input)} for "${path.join(".")}", which Kunar cannot run: ${message}.`,
  );
}

export function readSettings(read: ReadText) {
  const given = readJson(read, "config.json");
  if (given.model_type !== "marian") {
    const reason =
      read("config.json") === undefined
        ? "it has no config.json"
        : `its config.json gives the type ${JSON.stringify(given.model_type ?? null)}`;
    throw new UserError(
      `this is not a Marian model in Hugging Face's layout: ${reason}. ` +
        "Name an OPUS-MT model, such as Helsinki-NLP/opus-mt-hi-en. For a model of Kunar's own, use model().",
    );
  }
  const config = parse("config.json", configSchema, given);
  for (const size of ["attention_heads", "ffn_dim"] as const) {
    if (config[`encoder_${size}`] === config[`decoder_${size}`]) continue;
    throw new UserError(`its "encoder_${size}" and "decoder_${size}" differ, which Kunar cannot run.`);
  }
  if (config.d_model % config.encoder_attention_heads !== 0)
    throw new UserError('its "encoder_attention_heads" do not divide "d_model".');
  const tokenizer = parse("tokenizer_config.json", tokenizerSchema, readJson(read, "tokenizer_config.json"));
  return { config, tokenizer };
}

export type MarianSettings = ReturnType<typeof readSettings>;

export function describeMarian(read: ReadText): PublishedFacts {
  const { config, tokenizer } = readSettings(read);
  const architecture: TransformerArchitecture = {
    layers: config.decoder_layers,
    encoderLayers: config.encoder_layers,
    width: config.d_model,
    heads: config.encoder_attention_heads,
    feedForward: config.encoder_ffn_dim,
    tiedEmbeddings: config.tie_word_embeddings,
    postNorm: true,
    biases: true,
    normEpsilon: 1e-5,
    activation: config.activation_function === "silu" ? "swish" : config.activation_function,
    splitSinusoids: true,
    embeddingScale: config.scale_embedding ? undefined : 1,
  };
  const languages = { source: languageOf(tokenizer.source_lang), target: languageOf(tokenizer.target_lang) };
  return { architecture, languages, licence: licenceIn(read("README.md") ?? "") };
}

/** The files give "hin", "fr+es", "ROMANCE" or "tc-big-fi", which came from the name of a folder. */
function languageOf(given?: string | null): string {
  const code = given?.replace(/^(opus-mt-)?(tc-(bible-)?(big|base)-)?/, "");
  if (!code) return "und";
  return /^[a-z]{2,3}$/.test(code) ? shortestCode(code) : "mul";
}

/** From a model card's front matter, where it is a value or a list. "other" is followed by a name. */
export function licenceIn(card: string): string | undefined {
  const matter = /^\s*---[ \t]*\n(.*?)^---/ms.exec(card.slice(0, 200_000).replace(/\r\n?/g, "\n"));
  if (matter?.index !== 0) return undefined;
  const field = (name: string) =>
    new RegExp(`^${name}:(.*(?:\\n[ \\t]*- .*)*)`, "m")
      .exec(matter[1]!)?.[1]
      ?.split(/\n[ \t]*- |,/)
      .map((value) => value.replace(/ #.*|["'[\]]/g, "").trim())
      .filter(Boolean)
      .join(", ") || undefined;
  const licence = field("license");
  return licence === "other" ? (field("license_name") ?? licence) : licence;
}

/** Those of a model's files that importing it reads. */
export function chooseFiles(present: readonly string[], { tokenizer }: MarianSettings): string[] {
  const needed = [...VOCABULARY_FILES, ...(tokenizer.separate_vocabs ? ["target_vocab.json"] : [])];
  const weights = WEIGHT_FILES.find((name) => present.includes(name));
  const missing = needed.filter((name) => !present.includes(name));
  if (!weights) missing.push(WEIGHT_FILES.join(" or "));
  if (missing.length > 0) throw new UserError(`it lacks ${missing.join(", ")}. A whole OPUS-MT model has them.`);
  const optional = [...DESCRIBING_FILES, "added_tokens.json"].filter((name) => present.includes(name));
  return [...optional, ...needed, weights!];
}
