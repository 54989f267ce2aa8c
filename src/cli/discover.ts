import { dirname } from "node:path";
import { isatty } from "node:tty";
import { findUpwards, loadConfig } from "../config/load-config.ts";
import { FORMAT_FLAG, printFigures } from "./figures.ts";
import { notice, showStatus } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { since, SINCE_FLAG } from "./since-flag.ts";
import { type CommandSpec, UsageError } from "./spec.ts";

/** Progress is redrawn on a terminal. Elsewhere each line of it stays, so there are few. */
const PROGRESS_MS = { terminal: 100, elsewhere: 5000 };

export const spec: CommandSpec = {
  name: "discover",
  summary: "Show what cartoon would have saved in your past Claude Code and Codex sessions",
  usage: ["[--since AGE] [--project] [--format json]", "--example [program]"],
  flags: {
    since: SINCE_FLAG,
    project: { help: "Only calls in this repository, or else in this folder" },
    format: FORMAT_FLAG,
    arguments: { help: "Name a program with its script or task: npm run e2e" },
    example: { help: "Also show the call that saves most, with its command line, before and after" },
    exact: { help: "Replay every call of a long history, and not a sample" },
  },
  notes: "It reads the transcripts in your home. It runs no command, and writes and sends nothing.",
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const flags = parseFlags(spec, [...leading, ...args]);
  const extra = flags.operands[flags.has("example") ? 1 : 0];
  if (extra !== undefined) throw new UsageError(`discover does not take "${extra}"`);
  const example = flags.has("example") ? flags.operands[0] ?? "" : undefined;
  for (const warning of (await loadConfig()).warnings) await notice(warning);

  const { survey } = await import("../discover/survey.ts");
  const { drawSurvey } = await import("../discover/draw-survey.ts");
  const showProgress = progressLine();
  const found = await survey({
    since: since(flags),
    project: flags.has("project") ? projectFolder() : undefined,
    exact: flags.has("exact"),
    arguments: flags.has("arguments"),
    example,
    onProgress: (read, all) => showProgress(`read ${Math.round(read / 1e6)} of ${Math.round(all / 1e6)} MB`),
    onReplay: (done, all) => showProgress(`replayed ${done} of ${all} calls`),
  });
  await printFigures(flags, found, () => drawSurvey(found));
  if (found.looked_in.every(({ transcripts }) => transcripts === 0)) {
    const age = flags.has("since") ? ` of the last ${flags.text("since")}` : "";
    await notice(`no transcript${age} was found; CLAUDE_CONFIG_DIR and CODEX_HOME name other folders`);
  } else if (example && !found.example) {
    await notice(`no call of "${example}" was replayed`);
    return 1;
  }
  return 0;
}

function projectFolder(): string {
  const [repository] = findUpwards(process.cwd(), ".git");
  return repository ? dirname(repository) : process.cwd();
}

function progressLine(): (text: string) => Promise<void> {
  const onTerminal = isatty(2);
  let shownAt = performance.now();
  return async (text) => {
    if (performance.now() - shownAt < PROGRESS_MS[onTerminal ? "terminal" : "elsewhere"]) return;
    shownAt = performance.now();
    await (onTerminal ? showStatus(`cartoon: ${text}`) : notice(text));
  };
}
