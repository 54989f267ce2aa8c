import type { Settings } from "../config/settings.ts";
import { compactJson, valueOf } from "../formats/json/compact-json.ts";
import { encodeToon, type JsonDocument, parseDocument } from "../formats/json/json-document.ts";
import { shownText } from "../lines/row.ts";
import type { Stream } from "../lines/types.ts";
import type { Cuttable, Item } from "../rank/types.ts";
import { weighRows } from "../rank/weigh.ts";
import { ROW } from "../rank/weights.ts";
import { headline } from "../report/headline.ts";
import type { Findings } from "./types.ts";

/** What a finding takes beside its message, roughly. */
const ROW_CHARS = 20;

/** Everything as data, for `--format toon` and `--format json`. The shape is in docs/commands.md. */
export function asData(findings: Findings, settings: Settings): Cuttable {
  const { reports, rows, documents, ending, remarks, pointer } = findings;
  const items = new Map<object, Item>();
  const add = (part: object, weight: number, size: number) => items.set(part, { weight, size });
  weighRows(rows, settings, ending).forEach((weight, index) => add(rows[index], weight, rows[index].text.length));
  for (const stretch of documents) {
    add(stretch, ROW.document, stretch.reduce((size, { minified }) => size + minified.length, 0) / 2);
  }
  for (const { failures = [], diagnostics = [] } of reports) {
    for (const failure of failures) add(failure, ROW.failure, failure.message.length + ROW_CHARS);
    for (const finding of diagnostics) {
      add(finding, ROW[finding.severity], finding.message.length + ROW_CHARS);
    }
  }

  function render(kept: (item: Item) => boolean): string {
    const keep = <T extends object>(parts: readonly T[] = []) => parts.filter((part) => kept(items.get(part)!));
    const omitted = [...items.values()].filter((item) => !kept(item)).length;
    // JSON that a person asks to see as TOON is data already.
    if (settings.format === "toon" && documents.length === 1 && items.size === 1 && omitted === 0 && !ending.exit) {
      return compactJson(documents[0], settings.tokenizer, true);
    }
    const lines = (stream: Stream) =>
      keep(rows).filter((row) => row.stream === stream).map((row) => shownText(row).replace(/\n$/, ""));
    const head = {
      exit: ending.exit ?? null,
      signal: ending.signal,
      // These two are hints for cartoon itself.
      reports: reports.map(({ tool, mayGrow: _grows, hidesPasses: _hides, ...report }) => ({
        tool,
        summary: headline({ tool, ...report }),
        ...report,
        failures: keep(report.failures),
        diagnostics: keep(report.diagnostics),
      })),
      stdout: lines("stdout"),
      stderr: lines("stderr"),
    };
    const foot = { omitted: omitted || undefined, ...remarks, raw_log: pointer ?? null };
    const json = (part: object) => JSON.stringify(part, (_, value) => value?.toWellFormed?.() ?? value);
    // Documents go in as text, which keeps their numbers' digits and their duplicate keys.
    const data = keep(documents).map((stretch) => settings.format === "toon" ? toonSafe(stretch) : asJson(stretch));
    const whole = `${json(head).slice(0, -1)},"documents":[${data}],${json(foot).slice(1)}`;
    return settings.format === "json" ? whole : encodeToon(parseDocument(whole)!.value) ?? whole;
  }

  return {
    items: () => [...items.values()],
    render: (kept = () => true) => [{ stream: "stdout", text: `${render(kept)}\n` }],
  };
}

function asJson(stretch: readonly JsonDocument[]): string {
  return stretch.length === 1 ? stretch[0].minified : `[${stretch.map(({ minified }) => minified)}]`;
}

/** What TOON cannot hold goes in as a string of JSON. */
function toonSafe(stretch: readonly JsonDocument[]): string {
  return valueOf(stretch) === undefined ? JSON.stringify(asJson(stretch)) : asJson(stretch);
}
