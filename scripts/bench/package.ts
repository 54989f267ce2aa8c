// The installed npm package: its command with and without install scripts, and its library under Node.
import { copyFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binaryName, thisPlatform } from "../../npm/platforms.ts";
import { packMain, packPlatform } from "../release/npm-packages.ts";
import { diagnostics, jsonTable, pytestRun, serviceLog } from "../sample-output.ts";
import { CARTOON, GIVE_UP_SECONDS, peer, printTable, Scratch } from "./measure.ts";

/** Prints the milliseconds of the import with the first call, and those of the median later call. */
const CALLER = `import { readFileSync } from "node:fs";
const [library, path, command] = process.argv.slice(2);
const text = readFileSync(path, "utf8");
let start = performance.now();
const { reduce, reduceExecution } = await import(library);
const times = [];
for (const end = start + 5000; times.length < 2 || (times.length < 21 && start < end); start = performance.now()) {
  await (reduce?.({ text, command, exitCode: 1, pointer: "logs 1" }) ??
    reduceExecution({ toolName: "exec", command, combinedText: text, exitCode: 1 }));
  times.push(performance.now() - start);
}
const [first, ...later] = times;
console.log([first, later.sort((a, b) => a - b)[later.length >> 1]].map((ms) => ms.toFixed(1)).join(" / "));`;

export default async function installedPackage(): Promise<void> {
  const scratch = new Scratch();
  const stage = (name: string) => dirname(scratch.write(`${name}/LICENSE`, ""));
  const [platform, folder] = [thisPlatform()!, stage("platform")];
  copyFileSync(CARTOON, join(folder, binaryName(platform)));
  await Promise.all([packPlatform(platform, folder, scratch.folder), packMain(stage("main"), scratch.folder)]);
  const installed = ["", "--ignore-scripts"].map((flag) => {
    const prefix = join(scratch.folder, `prefix${flag}`);
    scratch.output(["sh", "-c", `npm install --offline --omit=optional --prefix ${prefix} ${flag} ./*.tgz`]);
    return join(prefix, "node_modules");
  });

  const small = pytestRun(600, 10);
  const commands = { "true": ["true"], "50 KB pytest run": [scratch.emitter(), scratch.write("pytest.log", small)] };
  const programs = [CARTOON, ...installed.map((modules) => join(modules, ".bin/cartoon"))];
  printTable(
    ["ms", "the binary", "from npm", "from npm, install scripts off"],
    Object.entries(commands).map(([name, command]) => [
      name,
      ...scratch.medianMs(programs.map((program) => [program, ...command]), 40).map((ms) => ms.toFixed(1)),
    ]),
  );

  const caller = scratch.write("caller.mjs", CALLER);
  const libraries = [
    join(installed[0], "cartoon-wrap/lib/mod.js"),
    join(peer("tokenjuice"), "../../node_modules/tokenjuice/dist/index.js"),
  ];
  const inputs = [
    ["one line", "true", "all is well\n"],
    ["50 KB pytest run", "pytest -v", small],
    ["500 KB pytest run", "pytest -v", pytestRun(6000, 100)],
    ["5,000 diagnostics", "tsc", diagnostics(5000)],
    ["1 MB log", "./serve", serviceLog(1_000_000)],
    ["1 MB JSON", "./export", jsonTable(10_000)],
  ];
  printTable(
    ["ms: import and first call / a later call", "cartoon", "tokenjuice"],
    inputs.map(([name, command, text]) => {
      const path = scratch.write("input.log", text);
      const time = (library: string) =>
        scratch.output(["timeout", String(GIVE_UP_SECONDS), "node", caller, library, path, command]).trim();
      return [name, ...libraries.map((library) => time(library) || `over ${GIVE_UP_SECONDS} s`)];
    }),
  );
}
