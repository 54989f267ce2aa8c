// Writes dist/sources/cartoon, which runs the sources under `deno run`.
import "./vocabulary.ts";
import { mkdirSync } from "node:fs";
import { writeAtomically } from "../src/store/write-file.ts";
import { shellQuote } from "../src/text/shell-quote.ts";
import { ROOT } from "./compile.ts";

const command = [process.execPath, "run", "--quiet", "--allow-all", `${ROOT}/src/main.ts`].map(shellQuote).join(" ");
mkdirSync(`${ROOT}/dist/sources`, { recursive: true });
// bash hands on every variable, and the launcher's own name, which is how hooks are to call cartoon.
// With -p it skips BASH_ENV, whose shell functions would start it again.
writeAtomically(`${ROOT}/dist/sources/cartoon`, `#!/bin/bash -p\nexec -a "$0" ${command} "$@"\n`, 0o755);
