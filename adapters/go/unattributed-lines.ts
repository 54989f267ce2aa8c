import type { Host, Line } from "../types.ts";
import { GOROUTINE } from "./stacks.ts";

/** A record of `log`, `slog`, logrus, zap or zerolog. */
const RECORD = /^(?:\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:\d\d:\d\d|time="?\d{4}-|\{"(?:time|level)":)/;
const FEW = 20;

/** Claims the log records among unclaimed lines, where they are too many to read. */
export function claimLoggedLines(host: Host, lines: readonly Line[]): Line[] {
  return claimMany(host, lines.filter(({ text }) => RECORD.test(text)));
}

/**
 * Claims what was printed since a package's last failure, where that is too much to read, and counts it. Beside a stack
 * trace or a race, which may be those of a failed test's goroutine, only log records go.
 */
export function claimLaterPrints(host: Host): number {
  const lines = [...host.before()].reverse();
  const hasTrouble = lines.some(({ text }) => GOROUTINE.test(text) || text === "WARNING: DATA RACE");
  return (hasTrouble ? claimLoggedLines(host, lines) : claimMany(host, lines)).length;
}

function claimMany(host: Host, lines: Line[]): Line[] {
  if (lines.length <= FEW) return [];
  for (const line of lines) host.claim(line);
  return lines;
}
