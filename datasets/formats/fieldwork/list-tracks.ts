import { formatCount } from "../../counts.ts";
import type { Track } from "../format.ts";

/** One line for each tier, for a message that asks the user to choose. */
export function listTracks(tracks: readonly Track[]): string {
  return tracks
    .map(({ name, language, size, samples: [sample = ""] }) => {
      const shown = JSON.stringify(sample.length > 60 ? `${sample.slice(0, 60)}…` : sample);
      return `  ${name} (${language ? `${language}, ` : ""}${formatCount(size)}): ${shown}`.replace(
        /\p{Cc}/gu,
        "\uFFFD",
      );
    })
    .join("\n");
}
