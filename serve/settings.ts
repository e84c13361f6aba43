import { z } from "zod";
import { threadsSchema } from "../model/translating/exported-translator.ts";
import { countSchema } from "../plan/options.ts";
import { searchSchema } from "../plan/steps/translate.ts";
import { serveDefaults } from "./defaults.ts";

/** cli/serve-command.ts describes them. */
export const serveSchema = z.strictObject({
  ...searchSchema.shape,
  ...threadsSchema.shape,
  host: z.string().min(1).default(serveDefaults.host),
  port: z.int().min(0).max(65_535).default(serveDefaults.port),
  keyFile: z.string().optional(),
  tag: z.string().optional(),
  charLimit: countSchema.max(1_000_000).default(serveDefaults.charLimit),
  queueLimit: countSchema.max(10_000).default(serveDefaults.queueLimit),
  receiveSeconds: z.number().min(0.1).max(3600).default(serveDefaults.receiveSeconds),
});

export type ServeSettings = z.output<typeof serveSchema>;
