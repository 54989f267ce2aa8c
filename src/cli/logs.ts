import { encode } from "@toon-format/toon";
import { loadConfig } from "../config/load-config.ts";
import type { Stream } from "../lines/types.ts";
import { grepLog } from "../store/grep-log.ts";
import { clearRuns } from "../store/prune.ts";
import { logChunks, logLines } from "../store/read-log.ts";
import { recordRead } from "../store/record-read.ts";
import { findRun, isRunning, listRuns, type StoredRun } from "../store/runs.ts";
import { clip } from "../text/clip.ts";
import { messageOf } from "../text/message-of.ts";
import { plural } from "../text/plural.ts";
import { Meter } from "../tokens/meter.ts";
import { isOpen, notice, print } from "./output.ts";
import { type Flags, parseFlags } from "./parse-flags.ts";
import { type CommandSpec, type FlagSpec, UsageError } from "./spec.ts";

const DEFAULT_MATCHES = 100;
const LISTED_COMMAND_CHARS = 120;
const LINES_PER_WRITE = 1000;

const SELECTION: Record<string, FlagSpec> = {
  last: { help: "The newest run" },
  tag: { value: "TAG", repeatable: true, help: "Only runs with this tag" },
  stdout: { help: "Only its stdout, which holds both streams where they were one" },
  stderr: { help: "Only its stderr" },
};

const grepSpec: CommandSpec = {
  name: "logs grep",
  summary: "Search a run's raw log with a regular expression",
  usage: ["<pattern> [<id>|--last] [-C N]"],
  flags: {
    context: { short: "C", value: "N", help: "Lines to show around each match" },
    "ignore-case": { short: "i", help: "Match either case" },
    "max-count": { short: "m", value: "N", help: `Matches to show (default ${DEFAULT_MATCHES})` },
    ...SELECTION,
  },
};

const clearSpec: CommandSpec = {
  name: "logs clear",
  summary: "Remove all archived runs, with their commands and output",
  usage: [""],
  notes: "Runs that are still going stay. `cartoon stats` keeps its totals, which hold no argument.",
};

export const spec: CommandSpec = {
  name: "logs",
  summary: "List archived runs, or show one's raw output",
  usage: ["[--tag TAG]", "<id>|--last [--stdout|--stderr] [--lines A-B]"],
  flags: { ...SELECTION, lines: { value: "A-B", help: "Only these lines; A- runs to the end" } },
  subcommands: [grepSpec, clearSpec],
  notes: "Without --stdout or --stderr, stderr follows stdout and its lines are numbered on.",
};

export function run(args: string[], leading: string[]): Promise<number> {
  if (args[0] === "grep") return grep(parseFlags(grepSpec, [...leading, ...args.slice(1)]));
  if (args[0] === "clear") return clear(parseFlags(clearSpec, [...leading, ...args.slice(1)]));
  const flags = parseFlags(spec, [...leading, ...args]);
  const [id, ...extra] = flags.operands;
  if (extra.length > 0) throw new UsageError("logs takes one run's id");
  return id !== undefined || ["last", "lines", "stdout", "stderr"].some((name) => flags.has(name))
    ? show(id, flags)
    : list(flags);
}

function* taggedRuns(flags: Flags): ReturnType<typeof listRuns> {
  for (const run of listRuns()) if (flags.all("tag").every((tag) => run.meta.tags.includes(tag))) yield run;
}

function selectRun(id: string | undefined, flags: Flags): StoredRun {
  if (id !== undefined) return findRun(id);
  // Under `cartoon cartoon logs --last`, the newest run is this very call.
  for (const run of taggedRuns(flags)) if (run.meta.pid !== process.ppid || !isRunning(run.meta)) return run;
  throw new Error(flags.has("tag") ? "no archived run has that tag" : "no run has been archived yet");
}

function selectStreams(flags: Flags): Stream[] {
  const chosen = (["stdout", "stderr"] as const).filter((stream) => flags.has(stream));
  return chosen.length > 0 ? chosen : ["stdout", "stderr"];
}

async function list(flags: Flags): Promise<number> {
  const runs = [...taggedRuns(flags)].map(({ id, meta }) => ({
    id: Number(id) || id,
    started: new Date(meta.started || 0).toISOString().slice(0, 19) + "Z",
    exit: meta.signal ?? meta.exit ?? (meta.ms !== undefined ? null : isRunning(meta) ? "running" : "killed"),
    command: clip(meta.command, LISTED_COMMAND_CHARS),
    tags: meta.tags.join(" "),
  }));
  const tagged = runs.some(({ tags }) => tags);
  await print(`${encode({ runs: runs.map(({ tags, ...run }) => tagged ? { ...run, tags } : run) })}\n`);
  return 0;
}

async function clear(flags: Flags): Promise<number> {
  if (flags.operands.length > 0) throw new UsageError("logs clear takes no operands");
  const { removed, left } = clearRuns();
  await print(`removed ${plural(removed, "run")}\n`);
  const stuck = [...listRuns()].filter(({ meta }) => !isRunning(meta));
  if (stuck.length > 0) {
    throw new Error(`${plural(stuck.length, "run")} could not be removed, such as ${stuck[0].folder}`);
  }
  if (left > 0) await notice(`left ${plural(left, "run")} still going`);
  return 0;
}

async function show(id: string | undefined, flags: Flags): Promise<number> {
  const range = flags.text("lines");
  const [, from, dash, to] = /^(\d+)(-?)(\d*)$/.exec(range ?? "1-") ?? [];
  const [first, last] = [Number(from), dash ? Number(to || Infinity) : Number(from)];
  if (!(first >= 1 && last >= first)) throw new UsageError(`--lines takes a range such as 10-40, not "${range}"`);
  const run = selectRun(id, flags);
  const streams = selectStreams(flags);

  function* chunks(): Generator<Buffer> {
    if (range === undefined) {
      for (const stream of streams) yield* logChunks(run, stream);
      return;
    }
    const batch: Buffer[] = [];
    for (const line of logLines(run, streams)) {
      if (line.first > last) break;
      if (line.last >= first) batch.push(line.bytes);
      if (batch.length >= LINES_PER_WRITE) yield Buffer.concat(batch.splice(0));
    }
    yield Buffer.concat(batch);
  }
  const printed = await printRead(run, chunks());
  if (printed === 0 && range !== undefined) await notice(`run ${run.id} has no line ${first}`);
  return 0;
}

async function grep(flags: Flags): Promise<number> {
  const [source, id, ...extra] = flags.operands;
  if (source === undefined || extra.length > 0) {
    throw new UsageError("logs grep takes a pattern and at most one run's id");
  }
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, flags.has("ignore-case") ? "i" : "");
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  const run = selectRun(id, flags);
  const context = flags.integer("context") ?? 0;
  const maxMatches = flags.integer("max-count", 1) ?? DEFAULT_MATCHES;
  const found = grepLog(logLines(run, selectStreams(flags)), pattern, { context, maxMatches });
  if (await printRead(run, [Buffer.from(found)]) > 0) return 0;
  await notice(`nothing in run ${run.id} matches`);
  return 1;
}

/** Prints from a raw log, and books that against what the run saved. Resolves to the characters printed. */
async function printRead(run: StoredRun, chunks: Iterable<Buffer>): Promise<number> {
  const meter = new Meter();
  for (const bytes of chunks) {
    if (!isOpen("stdout")) break;
    meter.add(bytes);
    await print(bytes);
  }
  const { tokens, chars } = meter.read((await loadConfig()).tokenizer ?? "o200k");
  // A log is worth reading even where nothing can be written.
  await recordRead(run, tokens).catch(() => {});
  return chars;
}
