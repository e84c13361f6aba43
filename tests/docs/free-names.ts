// What the names stand for that the manual's fragments use without declaring them.
const corpus = (source, target, name = source) =>
  `kunar.read("${name}", { name: "${name}", source: "${source}", target: "${target}" })`;
const splits = (...languages) => `kunar.split(${corpus(...languages)}, { dev: 100, test: 100 })`;
const text = (language) => `kunar.read("${language}.txt", { language: "${language}" })`;
const terms = (source, target) => `kunar.dictionary("terms.tsv", { source: "${source}", target: "${target}" })`;

const everywhere = {
  corpus: corpus("ur", "en"),
  recordings: corpus("gwt", "en"),
  monolingual: corpus("ur", "en", "more"),
  data: splits("ur", "en"),
  urdu: splits("ur", "en"),
  hindi: splits("hi", "en"),
  portuguese: corpus("pt", "en"),
  indonesian: corpus("id", "en"),
  bible: splits("tet", "en"),
  general: splits("en", "de", "general"),
  swiss: splits("en", "de-CH", "swiss"),
  swissText: text("de-CH"),
  tibetanText: text("bo"),
  chineseText: text("zh"),
  helvetisms: terms("de-CH", "de"),
  glossary: terms("bo", "zh"),
  vocabulary: "kunar.subwords([hindi, urdu])",
  parent: 'kunar.train("given-parent", hindi)',
  child: 'kunar.train("given-child", urdu, { from: parent })',
  alone: 'kunar.train("given-alone", urdu)',
};

const byPage = {
  "docs/dictionaries.md": { data: splits("bo", "zh") },
  "docs/pretraining.md": {
    pairs: splits("bo", "zh"),
    dictionary: "glossary",
    tibetan: "tibetanText",
    chinese: "chineseText",
  },
  "docs/terms.md": {
    german: 'kunar.train("german", general)',
    multilingual: 'kunar.train("both", kunar.concat([kunar.tag(general, "<2DE>"), kunar.tag(swiss, "<2CH>")]))',
    data: splits("bo", "zh"),
    bart: 'kunar.pretrain("plain", [tibetanText, chineseText])',
    injected: 'kunar.pretrain("injected", [tibetanText, chineseText], { dictionary: glossary })',
  },
  "docs/text.md": { corpus: corpus("hi", "zh") },
  "docs/varieties.md": {
    data: "general",
    vocabulary: "kunar.subwords([general, swissText])",
    synthetic: "swiss",
  },
  "docs/words.md": { corpus: corpus("bo", "zh") },
};

const withoutText = (code) => code.replace(/"[^"]*"|\/\/.*/g, "");

/** Declarations of the names that `code` uses, each after those that it needs itself. */
export function preambleFor(page, code) {
  const meanings = new Map(Object.entries({ ...everywhere, ...byPage[page] }));
  const declared = new Map();
  const declareNamesIn = (source) => {
    for (const [name] of withoutText(source).matchAll(/(?<![.\w])\w+\b(?!:)/g)) {
      if (!meanings.has(name) || declared.has(name) || source.includes(`const ${name} `)) continue;
      declareNamesIn(meanings.get(name));
      declared.set(name, `const ${name} = ${meanings.get(name)};`);
    }
  };
  declareNamesIn(code);
  return [...declared.values()].join(" ");
}
