import { countWords } from "../../datasets/loanwords.ts";
import { UserError } from "../../plan/errors.ts";
import { rememberLast } from "./remember.ts";

const remember = rememberLast<Map<string, number>>();

export const childWords = (corpus: string) =>
  remember(corpus, async () => {
    const words = await countWords(corpus);
    if (words.size === 0) throw new UserError("the child's training part has no words in its source.");
    return words;
  });
