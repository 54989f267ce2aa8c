// Builds dist/cartoon for this machine.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import "./vocabulary.ts";

const root = resolve(import.meta.dirname!, "..");

execFileSync(process.execPath, [
  "build",
  "--compile",
  "--bytecode",
  "--format=esm",
  "--splitting",
  "--minify",
  // Otherwise the binary would load the .env and bunfig.toml of whatever folder it is run in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--asset=o200k.bin",
  `--outfile=${root}/dist/cartoon`,
  `${root}/src/main.ts`,
], { cwd: `${root}/src/tokens`, stdio: "inherit" });
