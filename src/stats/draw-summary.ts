import { plural } from "../text/plural.ts";
import { bar, figure, MAX_ROWS, table } from "./draw.ts";
import type { Savings, Summary } from "./summarize-ledger.ts";

const BAR_WIDTH = 40;
const COLUMNS = ["runs", "tokens in", "out", "reread", "saved", "raw log opened"];

/** The summary for a person at a terminal: totals, two tables and a bar for each day. */
export function drawSummary(summary: Summary, foldSettings?: Record<string, unknown>): string {
  const { runs, tokens_saved, saved_percent, estimated_runs, chars_kept_out, lines_kept_out } = summary;
  const estimate = estimated_runs > 0 ? ` (~: estimated for ${plural(estimated_runs, "run")})` : "";
  const days = summary.by_day.slice(-MAX_ROWS * 2);
  const tallest = Math.max(...days.map((day) => day.tokens_saved));
  return [
    `${plural(runs, "run")} saved ${estimate && "~"}${figure(tokens_saved)} tokens, ${saved_percent}%${estimate}\n` +
    `Kept out: ${figure(chars_kept_out)} characters, ${figure(lines_kept_out)} lines`,
    table(["adapter", ...COLUMNS], summary.by_adapter.map((row) => cells(row.adapter, row)), cells("total", summary)),
    table(["command", ...COLUMNS], summary.by_command.map((row) => cells(row.command, row))),
    [
      "Tokens saved by day",
      ...days.map(({ day, tokens_saved }) => `${day} ${bar(tokens_saved, tallest, BAR_WIDTH)} ${figure(tokens_saved)}`),
    ].join("\n"),
    ...foldSettings ? [`Fold: ${Object.entries(foldSettings).map(([key, value]) => `${key}=${value}`).join(" ")}`] : [],
  ].join("\n\n");
}

function cells(
  name: string,
  { runs, tokens_in, tokens_out, tokens_reread, tokens_saved, reopened }: Savings,
): string[] {
  const amounts = [runs, tokens_in, tokens_out, tokens_reread, tokens_saved].map(figure);
  return [name, ...amounts, `in ${figure(reopened)} of ${figure(runs)}`];
}
