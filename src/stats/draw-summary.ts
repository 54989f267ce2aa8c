import { plural } from "../text/plural.ts";
import type { Savings, Summary } from "./summarize-ledger.ts";

const BAR_WIDTH = 40;
const MAX_ROWS = 15;

const figure = (value: number) => String(value).replace(/\B(?=(?:\d{3})+$)/g, ",");

/** The summary for a person at a terminal: totals, two tables and a bar for each day. */
export function drawSummary(summary: Summary, fold: Record<string, unknown>): string {
  const { runs, tokens_saved, saved_percent, estimated_runs, chars_kept_out, lines_kept_out } = summary;
  const estimate = estimated_runs > 0 ? ` (~: estimated for ${plural(estimated_runs, "run")})` : "";
  const days = summary.by_day.slice(-MAX_ROWS * 2);
  const tallest = Math.max(1, ...days.map((day) => day.tokens_saved));
  const bar = (tokens: number) => "█".repeat(Math.max(0, Math.ceil(BAR_WIDTH * tokens / tallest)));
  return [
    `${plural(runs, "run")} saved ${estimate && "~"}${figure(tokens_saved)} tokens, ${saved_percent}%${estimate}\n` +
    `Kept out: ${figure(chars_kept_out)} characters, ${figure(lines_kept_out)} lines`,
    table("adapter", [...summary.by_adapter.map((row) => ({ ...row, name: row.adapter })), {
      ...summary,
      name: "total",
    }]),
    table("command", summary.by_command.map((row) => ({ ...row, name: row.command }))),
    [
      "Tokens saved by day",
      ...days.map(({ day, tokens_saved }) => `${day} ${bar(tokens_saved)} ${figure(tokens_saved)}`),
    ].join("\n"),
    `Fold: ${Object.entries(fold).map(([key, value]) => `${key}=${value}`).join(" ")}`,
  ].join("\n\n");
}

function table(title: string, all: ({ name: string } & Savings)[]): string {
  const shown = all.filter(({ name }, index) => index < MAX_ROWS || name === "total");
  const rows = [
    [title, "runs", "in", "out", "reread", "saved", "reopened"],
    ...shown.map(({ name, runs, tokens_in, tokens_out, tokens_reread, tokens_saved, reopened }) => [
      name.replace(/[\0-\x1f]/g, "?"),
      ...[runs, tokens_in, tokens_out, tokens_reread, tokens_saved].map(figure),
      `${Math.round(100 * reopened / (runs || 1))}%`,
    ]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = rows.map((row) =>
    row.map((cell, at) => at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])).join("  ")
  );
  return [...lines, ...all.length > shown.length ? [`… ${all.length - shown.length} more`] : []].join("\n");
}
