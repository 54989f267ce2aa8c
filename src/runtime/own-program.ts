import { statSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };

/** The entry file, where cartoon runs from its sources. */
function script(): string | undefined {
  return /^\/\$bunfs\/|^B:.~BUN|deno-compile-/.test(process.argv[1]) ? undefined : process.argv[1];
}

/** The command that starts this cartoon again. */
export function ownProgram(): string[] {
  const main = script();
  return main ? [process.execPath, ...process.versions.deno ? ["run", "-A"] : [], main] : [process.execPath];
}

/** What changes when cartoon is upgraded or rebuilt. */
export function ownBuild(): string {
  const stats = statSync(script() ?? process.execPath, { throwIfNoEntry: false });
  return `${manifest.version} ${stats?.size} ${Math.floor(stats?.mtimeMs ?? 0)}`;
}
