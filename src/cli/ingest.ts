import { fstatSync, openSync } from "node:fs";
import { readLog } from "../run/read-chunk.ts";
import { planSession } from "../session/plan-session.ts";
import type { Closing } from "../session/session.ts";
import { displayOptions } from "./display-options.ts";
import { isOpen, OWN_SINK } from "./output.ts";
import { parseFlags } from "./parse-flags.ts";
import { type CommandSpec, UsageError } from "./spec.ts";
import { TimedSession } from "./timed-session.ts";
import { DISPLAY_FLAGS } from "./wrap-spec.ts";

export const spec: CommandSpec = {
  name: "ingest",
  summary: "Reduce a log that already exists",
  usage: ["[flags] <file>", "[flags] -"],
  flags: {
    command: { value: "STRING", help: "The command that printed it" },
    exit: { value: "N", help: "That command's exit status, which cartoon then ends with too" },
    ...DISPLAY_FLAGS,
  },
};

export async function run(args: string[], leading: string[]): Promise<number> {
  const flags = parseFlags(spec, [...leading, ...args]);
  if (flags.operands.length !== 1) throw new UsageError("ingest takes one file, or - for stdin");
  const [file] = flags.operands;
  const exit = flags.integer("exit");
  const { raw, junit, tags, overrides } = displayOptions(flags);
  const fd = file === "-" ? 0 : openSync(file, "r");
  if (fstatSync(fd).isDirectory()) throw new Error(`${file} is a folder, not a log`);

  const plan = await planSession({ entrance: "ingest", command: flags.text("command") ?? [], tags, overrides });
  if (!flags.has("command")) plan.command = { ...plan.command, name: "ingest", text: `ingest ${file}` };
  const closing: Closing = { ending: { exit }, userFiles: junit !== undefined };
  if (junit) {
    const { completeReports } = await import("../run/side-files/complete-reports.ts");
    closing.complete = (reports, notices) => completeReports(reports, { junit: { path: junit, since: 0 } }, notices);
  }

  const session = new TimedSession({ ...plan, live: raw }, OWN_SINK);
  await readLog(fd, Boolean(raw), (bytes) => session.write("stdout", bytes).then(() => isOpen("stdout")));
  await session.finish(closing);
  return Math.min(exit ?? 0, 255);
}
