#!/usr/bin/env node
import { existsSync } from "node:fs";

const compiled = new URL("../dist/cli/main.js", import.meta.url);
if (!existsSync(compiled)) {
  console.error(
    "Kunar is not built. In a clone, run `npm run setup`. From git, install it with npm's scripts allowed.",
  );
  process.exit(1);
}
await (await import(compiled)).main();
