import { bar, figure, table } from "../stats/draw.ts";
import { printable } from "../text/printable.ts";
import type { Example, Savings, Survey } from "./survey.ts";

const BAR_WIDTH = 24;

const KIND_TITLES: Record<string, string> = {
  check: "tests, builds, lint",
  install: "installs",
  script: "scripts",
  view: "file views",
  search: "searches",
};

/** `1 call`, `1,200 calls`. */
const count = (amount: number, noun: string) => `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** The survey for a person at a terminal. */
export function drawSurvey(survey: Survey): string {
  const { calls, tokens_read, tokens_saved, saved_percent, estimated_from, adapter_candidates: candidates } = survey;
  const about = estimated_from ? "about " : "";
  const parts = calls === 0 ? ["No shell call was found that cartoon could have reduced."] : [
    `Your agents read ${about}${figure(tokens_read)} tokens in ${count(calls, "shell call")}.\n` +
    `cartoon would have saved ${about}${figure(tokens_saved)} of them, ${saved_percent}%.`,
    savingsTable("kind", survey.by_kind.map((row) => ({ ...row, name: KIND_TITLES[row.kind] ?? row.kind }))),
    savingsTable("program", survey.by_program.map((row) => ({ ...row, name: row.program }))),
    candidates.length === 0 ? "" : "No adapter knows this large output. You can write one: cartoon adapters --help\n" +
      table(
        ["program", "calls", "tokens"],
        candidates.map((row) => [row.program, figure(row.calls), figure(row.tokens_left)]),
      ),
  ];
  const places = survey.looked_in.map(({ folder, transcripts }) => `  ${folder}: ${count(transcripts, "transcript")}`);
  return printable(
    [...parts, remarks(survey), ["Looked in:", ...places].join("\n"), survey.example && drawExample(survey.example)]
      .filter(Boolean).join("\n\n"),
  );
}

function savingsTable(title: string, rows: ({ name: string } & Savings)[]): string {
  const most = rows[0].tokens_read;
  return table(
    [title, "calls", "read", "█ saved", "%", ""],
    rows.map(({ name, calls, tokens_read, tokens_saved, saved_percent }) => [
      name,
      ...[calls, tokens_read, tokens_saved].map(figure),
      `${Math.round(saved_percent)}%`,
      bar(tokens_read, most, BAR_WIDTH, tokens_saved),
    ]),
  );
}

/** A line for each count that is not zero. */
function remarks({ already_reduced: reduced, skipped, estimated_from = 0, ...survey }: Survey): string {
  const lines: [number, string, string][] = [
    [survey.repeated_runs, "run", "repeated only to see another part of the output"],
    [survey.cut_by_client, "result", "cut by the client"],
    [survey.replayed_in_part, "call", "known only in part, as behind tail; wiring would see the whole run"],
    [survey.not_replayed, "call", "not replayed: refused, unfinished, or the output was not kept"],
    [
      reduced.calls,
      "call",
      `already reduced by cartoon and counted apart, with ${count(reduced.tokens_read, "token")}`,
    ],
    [estimated_from, "call", "replayed as a sample; --exact replays all"],
    [skipped.copied_calls, "call", "copied into a resumed or forked session, and counted once"],
    [skipped.damaged_lines, "damaged line", "skipped"],
    [skipped.unknown_records, "unknown record", "skipped"],
    [skipped.unreadable_files, "unreadable file", "skipped"],
  ];
  const shown = lines.filter(([amount]) => amount > 0);
  return shown.map(([amount, noun, rest]) => `${count(amount, noun)} ${rest}`).join("\n");
}

function drawExample({ command, tokens_before, tokens_after, before, after }: Example): string {
  return [
    `$ ${command}`,
    `──── before: ${count(tokens_before, "token")}`,
    before.trimEnd(),
    `──── after: ${count(tokens_after, "token")}`,
    after === before ? "(the same)" : after.trimEnd(),
  ].join("\n");
}
