import { blocksOf } from "../docs/manual.ts";

/** The tutorial as one shell script. Its TypeScript is saved under the name that the block's first line gives. */
export function tutorialScript() {
  const parts = blocksOf("docs/tutorial.md").map(({ language, code }) => {
    if (language === "ts") return `cat > ${/^\/\/ (\S+)/.exec(code)[1]} <<'END'\n${code}END\n`;
    return language === "sh" ? code : "";
  });
  return parts.join("");
}
