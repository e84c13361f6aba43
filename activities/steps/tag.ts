import { rewritePart } from "../../datasets/rewrite.ts";
import { withLeadingTags } from "../../text/leading-tags.ts";
import { partByPart } from "./part-by-part.ts";

export const tagStep = partByPart<"tag">(({ options }, part, path) =>
  rewritePart(
    part,
    { source: (text) => (text.trim() === "" ? text : withLeadingTags(options.tag, text.trimStart())) },
    path,
  ),
);
