import { reversePart } from "../../datasets/rewrite.ts";
import { partByPart } from "./part-by-part.ts";

export const reverseStep = partByPart<"reverse">((_, part, path) => reversePart(part, path));
