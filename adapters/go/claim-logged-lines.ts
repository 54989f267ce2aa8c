import type { Host, Line } from "../types.ts";

/** A record of `log`, `slog`, logrus, zap or zerolog. */
const RECORD = /^(?:\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:\d\d:\d\d|time="?\d{4}-|\{"(?:time|level)":)/;
const FEW = 20;

/** Claims the log records among the unclaimed lines before this one, where they are too many to read. */
export function claimLoggedLines(host: Host): Line[] {
  const lines = [...host.before()].filter(({ text }) => RECORD.test(text)).reverse();
  if (lines.length <= FEW) return [];
  for (const line of lines) host.claim(line);
  return lines;
}
