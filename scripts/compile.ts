import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname!, "..");

/** Parts of the runtime that neither cartoon nor an MCP handler written for Node has a use for. */
const REMOVED = "archive bundler cron html-rewriter http3 image inspector intl-segmenter markdown profiler redis s3 " +
  "secrets sql test webview";

/** What a user's MCP handler may call, which the compiler cannot see. */
const KEPT = "brotli bun-jsc dns fetch http2 intl node-crypto node-vm serve shell sockets spawn sqlite udp " +
  "url-pattern web-crypto webassembly websocket worker";

export interface CompileOptions {
  /** Bytecode in place of machine code: ten times as quick to build, and slower to run. */
  bytecode?: boolean;
  /** Another platform and its Bun. Machine code can only be made for this one. */
  cross?: { target: string; executablePath: string };
}

/**
 * A runtime that leaves resource limits alone. Bun raises the limit on open files before any of our code runs and
 * forgets the old one, so a command would inherit the wrong limit. Its import of `setrlimit` is renamed to
 * `getrlimit`, which takes the same arguments and changes nothing. Bun signs the executable after this.
 */
function withoutSetrlimit(runtime: string): Buffer {
  const bytes = readFileSync(runtime);
  const isWindows = bytes.toString("latin1", 0, 2) === "MZ";
  let renamed = 0;
  // The name as ELF and as Mach-O spell it.
  for (const name of ["\0setrlimit\0", "_setrlimit\0"]) {
    for (let at = bytes.indexOf(name); at >= 0; at = bytes.indexOf(name, at)) {
      bytes.write("g", at + 1);
      renamed++;
    }
  }
  if (renamed === 0 && !isWindows) {
    throw new Error(`${runtime} imports no setrlimit; see whether it still raises limits`);
  }
  return bytes;
}

/** Compiles a program as cartoon is compiled. The benchmarks' bare programs go through here too. */
export function compile(
  entry: string,
  outfile: string,
  { bytecode = false, cross }: CompileOptions = {},
): void {
  bytecode ||= cross !== undefined;
  const runtime = `${resolve(outfile)}.runtime`;
  mkdirSync(dirname(runtime), { recursive: true });
  writeFileSync(runtime, withoutSetrlimit(cross?.executablePath ?? process.execPath), { mode: 0o755 });
  const options = {
    entrypoints: [entry],
    format: "esm",
    splitting: true,
    minify: true,
    bytecode,
    tsconfig: `${ROOT}/scripts/compile.tsconfig.json`,
    compile: {
      ...cross,
      executablePath: runtime,
      ...!bytecode && { aot: true, allowCodeFromDisk: true },
      outfile,
      assets: ["o200k.bin"],
      trim: { remove: REMOVED.split(" "), allow: KEPT.split(" ") },
      // Otherwise the binary would load the .env and bunfig.toml of whatever folder it is run in.
      autoloadDotenv: false,
      autoloadBunfig: false,
    },
  };
  // An asset keeps its path from the working folder, and only the API can name what to trim.
  execFileSync(process.execPath, [
    "--eval",
    `await Bun.build(${JSON.stringify(options)})`,
  ], {
    cwd: `${ROOT}/src/tokens`,
    stdio: "inherit",
  });
  rmSync(runtime);
}
