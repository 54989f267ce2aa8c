// npm run bench -- calls <file>, where the file holds recorded shell calls. CARTOON_AGENT_CALLS can name it too.
import { execFileSync } from "node:child_process";
import { groupBy } from "../../src/collections.ts";
import { stripEscapes } from "../../src/lines/clean-line.ts";
import { reduce } from "../../src/mod.ts";
import { countO200k } from "../../src/tokens/count-o200k.ts";
import { printTable, rtk, Scratch } from "./support/measure.ts";

/** A line of the file, which is JSON Lines in xz. */
interface Call {
  class: string;
  command: string;
  output: string;
  exitCode: number | null;
  root: string | null;
  /** The words that the agent met here first, and used in one of its next two calls. */
  used: string[];
}

const WAYS: Record<string, (call: Call, scratch: Scratch) => string | Promise<string>> = {
  async cartoon({ output, command, exitCode, root }) {
    const known = { exitCode: exitCode ?? undefined, root: root ?? undefined };
    return (await reduce({ text: output, command, ...known, pointer: "cartoon logs 412" })).text;
  },
  // rtk's wrappers run the tool themselves, so only its filter for stdin can take recorded output.
  "`rtk pipe`": ({ output }, scratch) => scratch.output([rtk(), "pipe"], output),
  "the last 40 lines": ({ output }) => output.split(/(?<=\n)/).slice(-40).join(""),
};

const CREDITS =
  `The calls are from bench-results/ of Lumen (© 2026 Aeneas Rekkas, Apache-2.0, https://github.com/ory/lumen)
and from Vorflux's SWE-bench runs (© 2025 Vorflux, MIT, https://github.com/piyushhhxyz/vorflux-swe-benchmarks).
Shell output is about half of what an agent reads. The other half is not in this figure.`;

/** The tokens saved on real agents' shell calls. The commands are only data, and are never run. */
export default async function calls(file = process.env.CARTOON_AGENT_CALLS): Promise<void> {
  if (!file) return console.log("The calls were not measured: that needs their file (see docs/benchmarks.md).\n");
  const lines = execFileSync("xz", ["--decompress", "--stdout", file], { encoding: "utf8", maxBuffer: 1 << 30 });
  const all: Call[] = lines.trimEnd().split("\n").map((line) => JSON.parse(line));
  const scratch = new Scratch();
  const results = Object.values(WAYS).map((way) => ({ way, shown: new Map<Call, string>() }));
  for (const { way, shown } of results) {
    for (const call of all) shown.set(call, await way(call, scratch));
  }
  const rows = [];
  for (const [name, some] of [...groupBy(all, (call) => call.class), ["all", all] as const]) {
    const tokens = some.reduce((sum, { output }) => sum + countO200k(output), 0);
    const cells = [name, some.length, tokens];
    for (const { shown } of results) cells.push(...score(some, tokens, shown));
    rows.push(cells);
  }
  printTable(["Kind", "Calls", "Tokens", ...Object.keys(WAYS).flatMap((way) => [`${way}: saved`, "words kept"])], rows);
  console.log(`${CREDITS}\n`);
}

function score(calls: readonly Call[], tokens: number, results: Map<Call, string>): string[] {
  let left = 0, kept = 0, used = 0;
  for (const call of calls) {
    const shown = results.get(call)!;
    const words = new Set(stripEscapes(shown).match(/\w+/g));
    left += countO200k(shown);
    kept += call.used.filter((word) => shown === call.output || words.has(word)).length;
    used += call.used.length;
  }
  return [`${(100 * (1 - left / tokens)).toFixed(1)}%`, `${kept} of ${used}`];
}
