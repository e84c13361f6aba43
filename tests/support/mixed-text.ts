import fc from "fast-check";

const PARTS = "སངས་ རྒྱས་ རྡོ་ རྗེ འི་ ས་ ར ་ ༌ ། པ དང་ ཀྱི་ མཁ འ ི 金 剛 佛陀 眾生 𠀀 々 。 the cat , 12 <2bo> ▁".split(" ");

/** Tibetan, Chinese and Latin text in any order, with odd spaces and any other character. */
export const mixedText = fc
  .array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...PARTS, " ", " ", "\t", "\u3000"), weight: 8 },
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
    { maxLength: 20 },
  )
  .map((parts) => parts.join(""));
