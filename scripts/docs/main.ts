import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../toolchain/package-root.ts";
import { freshPage, generatedPages } from "./pages.ts";

for (const page of generatedPages) writeFileSync(join(packageRoot, page), freshPage(page));
