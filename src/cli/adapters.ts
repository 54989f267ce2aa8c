import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { encode } from "@toon-format/toon";
import { ADAPTERS } from "../../adapters/mod.ts";
import { diffLines } from "../formats/diff.ts";
import type { AdapterPath } from "../route/user/file.ts";
import { findAdapterFiles, isAdapterName } from "../route/user/find.ts";
import { type AdapterFile, readAdapterFiles } from "../route/user/file.ts";
import { tryAdapter } from "../route/user/trial.ts";
import { messageOf } from "../text/message-of.ts";
import { didYouMean } from "../text/nearest.ts";
import { plural } from "../text/plural.ts";
import { printable } from "../text/printable.ts";
import { notice, print } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

const checkSpec: CommandSpec = {
  name: "adapters check",
  summary: "Run your own adapters' examples, or show which rule takes which line of a log",
  usage: ["[<adapter.toml>…] [<log>] [--exit <status>]"],
  flags: { exit: { value: "status", help: "The exit status of the run that wrote the log (default 0)" } },
  notes: "Without an adapter's file, it checks all in ~/.config/cartoon/adapters and the project's .cartoon/adapters.",
};

export const spec: CommandSpec = {
  name: "adapters",
  summary: "List the tools whose output cartoon knows, or check adapters of your own",
  usage: ["", `check ${checkSpec.usage[0]}`],
  subcommands: [checkSpec],
  notes: "A tool is known by its output, whatever started it. Its commands are only a hint.",
};

export function run(args: string[], leading: string[]): Promise<number> {
  return args[0] === "check" ? check([...leading, ...args.slice(1)]) : list([...leading, ...args]);
}

async function list(args: string[]): Promise<number> {
  const [operand] = parseFlags(spec, args).operands;
  if (operand) throw new UsageError(`adapters does not take "${operand}"${didYouMean(operand, ["check"])}`);
  const warnings: string[] = [];
  const own = readAdapterFiles(findAdapterFiles(process.cwd(), warnings), warnings);
  for (const warning of warnings) await notice(warning);
  const adapters = [...own, ...ADAPTERS].map(({ name, commands }) => ({ name, commands: commands.join(" | ") }));
  await print(printable(`${encode({ adapters })}\n`));
  return 0;
}

async function check(args: string[]): Promise<number> {
  const flags = parseFlags(checkSpec, args);
  const named = flags.operands.filter(isAdapterName);
  const logs = flags.operands.filter((operand) => !named.includes(operand));
  const warnings: string[] = [];
  const paths = named.length > 0 ? named.map(toAdapterPath) : findAdapterFiles(process.cwd(), warnings);
  if (paths.length + warnings.length === 0) throw new Error(`there is no adapter to check. ${checkSpec.notes}`);

  const exit = flags.integer("exit") ?? 0;
  const logBytes = logs.map((log) => readFileSync(log));
  const files = readAdapterFiles(paths, warnings);
  let isSound = true;
  for (const file of files) {
    try {
      if (!await runExamples(file)) isSound = false;
      for (const bytes of logBytes) await explain(file, bytes, exit);
    } catch (error) {
      warnings.push(`${file.path}: ${messageOf(error)}`);
    }
  }
  for (const warning of warnings) await notice(warning);
  return isSound && warnings.length === 0 ? 0 : 1;
}

function toAdapterPath(path: string): AdapterPath {
  return { path, isProject: /[\\/]\.cartoon[\\/]adapters[\\/][^\\/]+$/.test(resolve(path)) };
}

/** Resolves to whether all passed. */
async function runExamples(file: AdapterFile): Promise<boolean> {
  const linesOf = (text: string) => text.trim().split("\n").map((line) => line.trimEnd());
  let failed = 0;
  for (const { input, output, exit, line } of file.examples) {
    const [expected, actual] = [output, (await tryAdapter(file, Buffer.from(input), exit)).output].map(linesOf);
    if (expected.join("\n") === actual.join("\n")) continue;
    failed++;
    const diff = diffLines(output.trim() ? expected : [], actual).join("\n");
    await print(
      printable(`${file.path}: line ${line}: the example gives another output (- expected, + actual)\n${diff}\n`),
    );
  }
  const { length } = file.examples;
  const result = failed > 0
    ? `${failed} of ${plural(length, "example")} failed`
    : `${plural(length, "example")} passed`;
  await print(`${file.name}: ${length > 0 ? result : "no examples"}\n`);
  return failed === 0;
}

async function explain(file: AdapterFile, bytes: Buffer, exit: number): Promise<void> {
  const { lines, output } = await tryAdapter(file, bytes, exit);
  const rows = lines.map(({ number, takenBy = "printed", text }) => [String(number), takenBy, text]);
  const [numbers, rules] = [0, 1].map((cell) => rows.reduce((width, row) => Math.max(width, row[cell].length), 0));
  const table = rows.map(([number, rule, text]) => `${number.padStart(numbers)}  ${rule.padEnd(rules)}  ${text}\n`);
  await print(printable(`${table.join("")}\n${output}`));
}
