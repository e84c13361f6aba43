// Asks OPUS's API what it has for a pair of languages.
import { z } from "zod";
import { UserError } from "../../plan/errors.ts";
import type { OpusArchive } from "../../plan/steps/opus.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import { askFor } from "../http.ts";

export interface Release extends OpusArchive {
  latest: boolean;
}

export class OpusUnreachable extends UserError {}

/** A count that OPUS lacks is "". */
const count = z.number().optional().catch(undefined);

const answerSchema = z.object({
  corpora: z.array(
    z.object({
      corpus: z.string(),
      version: z.string(),
      url: z.url({ protocol: /^https?$/ }),
      latest: z.string(),
      size: count,
      alignment_pairs: count,
    }),
  ),
});

/** Every version of every corpus that has a Moses archive. */
export async function listReleases(api: string, { source, target }: Languages): Promise<Release[]> {
  const url = new URL(api);
  for (const [name, value] of Object.entries({ source, target, preprocessing: "moses" })) {
    url.searchParams.set(name, value);
  }
  try {
    const { corpora } = parseAnswer(await askFor(url));
    return corpora.map(({ corpus, version, url, latest, size = 0, alignment_pairs: pairs }) => {
      return { corpus, version, url, kilobytes: size, pairs, latest: latest === "True" };
    });
  } catch (error) {
    throw new OpusUnreachable(
      `OPUS could not be asked at ${url.origin}${url.pathname}: ${(error as Error).message}. ` +
        "Check the connection, or set KUNAR_OPUS_API to another address.",
    );
  }
}

function parseAnswer(text: string): z.output<typeof answerSchema> {
  try {
    return answerSchema.parse(JSON.parse(text));
  } catch {
    throw new Error("the answer is not a list of corpora");
  }
}
