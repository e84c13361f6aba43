import fc from "fast-check";
import { expect, test } from "vitest";
import { LONGEST_SOURCE, layoutOf } from "../../serve/layout.ts";

function shown(text, format) {
  const { sources, fill } = layoutOf(text, format);
  return fill(sources.map((source) => `[${source}]`));
}

test.each([
  ["text", "  a b \r\n\r\n---\n\t😀\u2028ک\n", "  [a b] \r\n\r\n---\n\t😀\u2028[ک]\n"],
  ["text", "<b>a</b> &amp;", "[<b>a</b> &amp;]"],
  [
    "html",
    '<p title="a > b">one\n two <a href=x>three</a>.</p>',
    '<p title="a > b">[one two] <a href=x>[three]</a>.</p>',
  ],
  ["html", "<!-- a > b --><SCRIPT>a<b</script>c<code>d</code>", "<!-- a > b --><SCRIPT>a<b</script>[c]<code>d</code>"],
  ["html", "f&uuml;nf < &lt;img src=x&gt;<br>&nbsp;", "[fünf &lt; &lt;img src=x&gt;]<br>&nbsp;"],
])("in %s, %j", (format, text, expected) => expect(shown(text, format)).toBe(expected));

test("a text whose sources are left as they are comes back whole", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "ک", "😀", ".", " ", "\t", "\n", "\r", "\u0085", "\uFEFF") });
  fc.assert(
    fc.property(text, (text) => {
      const { sources, fill } = layoutOf(text, "text");
      expect(fill(sources)).toBe(text);
      expect(sources.join("")).not.toMatch(/[\n\r]/);
    }),
  );
});

test.each([
  ["A whole sentence. ", "A whole sentence."],
  ["word ", "word ".repeat(400).trim()],
  ["𠀀", "𠀀".repeat(LONGEST_SOURCE)],
])("a long line of %j is divided at the best place, and nothing is lost", (unit, first) => {
  const { sources } = layoutOf(unit.repeat(5000), "text");
  expect(sources[0]).toBe(first);
  expect(sources.join("").replaceAll(" ", "")).toBe(unit.repeat(5000).replaceAll(" ", ""));
});

test.each(["<a ", '<a b="', "<!--", "<pre>", "<a= ", "</pre ", " ", "&a", "a<b>", "a. ", "a\n"])(
  "a million characters of %j take linear time",
  (unit) => {
    const before = process.cpuUsage();
    for (const format of ["text", "html"]) layoutOf(`a${unit.repeat(1e6 / unit.length)}a`, format);
    expect(process.cpuUsage(before).user / 1e6).toBeLessThan(5);
  },
);
