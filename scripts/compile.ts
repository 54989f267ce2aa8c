import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname!, "..");

/** Compiles a program as cartoon is compiled. The benchmarks' bare programs go through here too. */
export function compile(entry: string, outfile: string, extraFlags: readonly string[] = []): void {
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
    ...extraFlags,
    `--outfile=${outfile}`,
    entry,
  ], { cwd: `${ROOT}/src/tokens`, stdio: ["ignore", "ignore", "inherit"] });
}
