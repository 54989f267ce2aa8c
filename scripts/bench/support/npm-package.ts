import { copyFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binaryName, thisPlatform } from "../../../npm/platforms.ts";
import { packMain, packPlatform } from "../../release/npm-packages.ts";
import { CARTOON, GIVE_UP_SECONDS, type Scratch } from "./measure.ts";

/** Prints the milliseconds of the import with the first call, and those of the median later call. */
const CALLER = `import { readFileSync } from "node:fs";
const [library, path, command, exit] = process.argv.slice(2);
const text = readFileSync(path, "utf8");
const exitCode = Number(exit);
let start = performance.now();
const { reduce, reduceExecution } = await import(library);
const times = [];
for (const end = start + 5000; times.length < 2 || (times.length < 21 && start < end); start = performance.now()) {
  await (reduce?.({ text, command, exitCode, pointer: "logs 1" }) ??
    reduceExecution({ toolName: "exec", command, combinedText: text, exitCode }));
  times.push(performance.now() - start);
}
const [first, ...later] = times;
console.log([first, later.sort((a, b) => a - b)[later.length >> 1]].map((ms) => ms.toFixed(ms < 10 ? 1 : 0)).join(" / "));`;

export interface InstalledPackage {
  command: string;
  /** The command where npm ran no install script, which starts through Node. */
  commandWithoutScripts: string;
  library: string;
}

/** Packs this build, and installs it from its archives. */
export async function installPackage(scratch: Scratch): Promise<InstalledPackage> {
  const stage = (name: string) => dirname(scratch.write(`${name}/LICENSE`, ""));
  const [platform, folder] = [thisPlatform()!, stage("platform")];
  copyFileSync(CARTOON, join(folder, binaryName(platform)));
  await Promise.all([packPlatform(platform, folder, scratch.folder), packMain(stage("main"), scratch.folder)]);
  const [usual, withoutScripts] = ["", "--ignore-scripts"].map((flag) => {
    const prefix = join(scratch.folder, `prefix${flag}`);
    scratch.output(["sh", "-c", `npm install --offline --omit=optional --prefix ${prefix} ${flag} ./*.tgz`]);
    return join(prefix, "node_modules");
  });
  return {
    command: join(usual, ".bin/cartoon"),
    commandWithoutScripts: join(withoutScripts, ".bin/cartoon"),
    library: join(usual, "cartoon-wrap/lib/mod.js"),
  };
}

/** A table's cell for a library under Node, which reduces the output in a file: its first call, and a later one. */
export function timeLibrary(
  scratch: Scratch,
  library: string,
  { path, command, exit }: { path: string; command: string; exit: number },
): string {
  const caller = scratch.write("caller.mjs", CALLER);
  const argv = ["timeout", String(GIVE_UP_SECONDS), "node", caller, library, path, command, String(exit)];
  return scratch.output(argv).trim() || `over ${GIVE_UP_SECONDS} s`;
}
