import { encode } from "@toon-format/toon";
import type { Settings } from "../config/settings.ts";
import { toPieces } from "../lines/row.ts";
import type { Piece, Row } from "../lines/types.ts";
import { cuttableRows } from "../rank/cuttable-rows.ts";
import type { Cuttable } from "../rank/types.ts";
import { cuttableReports } from "../report/cuttable-reports.ts";
import { explainsFailure } from "../report/headline.ts";
import { defaultCaps, NO_CAPS } from "../report/table.ts";
import type { Position } from "../route/readers.ts";
import { clip } from "../text/clip.ts";
import { matters } from "../text/matters.ts";
import type { Findings } from "./types.ts";

const EVIDENCE_CHARS = 200;

/** What `asText` shows. */
export type Showing = Pick<
  Findings,
  | "rows"
  | "reports"
  | "standings"
  | "adapters"
  | "ending"
  | "plan"
  | "released"
  | "pointer"
  | "remarks"
  | "tail"
  | "unsaid"
>;

/**
 * The default output: the unclaimed lines with each report where its run stood, then the status and the pointer. With
 * `keepText`, only the reports can be cut.
 */
export function asText(showing: Showing, settings: Settings, keepText = false): Cuttable {
  const { ending, plan, pointer, remarks } = showing;
  const rows = showing.adapters.length > 0 ? withoutLooseBlanks(showing.rows) : showing.rows;
  const unsaid = showing.reports.flatMap((whole, index) => {
    const report = showing.unsaid ? showing.unsaid(whole, showing.standings[index]) : whole;
    return report ? { report, ...showing.standings[index] } : [];
  });
  const slots = slotsAmong(rows, unsaid.map(({ after }) => after));
  const placed = unsaid.map((one, index) => ({ ...one, slot: slots[index] })).sort((a, b) => a.slot - b.slot);

  const text = cuttableRows(rows, settings, ending);
  const tables = cuttableReports(
    placed.map(({ report }) => report),
    pointer ? defaultCaps(settings.traceLines) : NO_CAPS,
    {
      // The tasks of a monorepo run side by side, so the lines between their reports part nothing.
      follows: (index) => placed[index].slot === placed[index - 1]?.slot || Boolean(placed[index].inTask),
      passed: ending.exit === 0 && plan.ownStatus,
    },
  );
  // A tool may linger after its totals. Its report has then been told early, and ended with the pointer.
  const isAllTold = showing.unsaid !== undefined && placed.length + rows.length === 0;
  const fields = Object.entries({ ...remarks, ...pointer && !isAllTold && { raw_log: pointer } });
  const footer = statusLines(showing, rows, settings) + fields.map(([key, value]) => `${key}: ${value}\n`).join("");

  return {
    items: () => keepText ? tables.items() : text.items().concat(tables.items()),
    render(kept) {
      const shown = text.rows(keepText ? undefined : kept);
      const shownSlots = shown === rows
        ? placed.map(({ slot }) => slot)
        : slotsAmong(shown, placed.map(({ after }) => after));
      const output = new Output(showing.released.midLine);
      let from = 0;
      tables.render(kept).forEach((table, index) => {
        const to = Math.max(from, shownSlots[index]);
        output.addCommandText(toPieces(shown.slice(from, to)));
        output.addOwnText(table.text);
        from = to;
      });
      output.addCommandText(toPieces(from === 0 ? shown : shown.slice(from)));
      output.addOwnText(footer);
      return output.pieces;
    },
  };
}

/** The command's text and cartoon's own, which always starts on a fresh line of stdout. */
class Output {
  readonly pieces: Piece[] = [];
  #midLine: boolean;

  constructor(midLine: boolean) {
    this.#midLine = midLine;
  }

  addCommandText(pieces: readonly Piece[]): void {
    for (const piece of pieces.filter(({ text }) => text !== "")) {
      this.pieces.push(piece);
      if (piece.stream === "stdout") this.#midLine = !piece.text.endsWith("\n");
    }
  }

  addOwnText(text: string): void {
    if (text !== "") this.addCommandText([{ stream: "stdout", text: this.#midLine ? `\n${text}` : text }]);
  }
}

/** For each position, the index of the first row that comes after it in its stream. */
function slotsAmong(rows: readonly Row[], positions: readonly (Position | undefined)[]): number[] {
  const slots = positions.map(() => rows.length);
  for (const stream of ["stdout", "stderr"]) {
    const waiting = [...positions.keys()].filter((index) => positions[index]?.stream === stream);
    let at = 0;
    for (const index of waiting.sort((a, b) => positions[a]!.line - positions[b]!.line)) {
      while (at < rows.length && (rows[at].stream !== stream || rows[at].first <= positions[index]!.line)) at++;
      slots[index] = at;
    }
  }
  return slots;
}

/** Blank lines that only set off the lines which a report has replaced. */
function withoutLooseBlanks(rows: readonly Row[]): readonly Row[] {
  const isBlank = ({ kind, text }: Row) => kind !== "source" && text.trim() === "";
  const follows = (index: number) => rows[index] !== undefined && rows[index - 1]?.last === rows[index].first - 1;
  const kept: Row[] = [];
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    if (!isBlank(rows[start])) {
      kept.push(rows[start]);
      continue;
    }
    while (follows(end) && isBlank(rows[end])) end++;
    if (follows(start) && follows(end)) { for (const row of rows.slice(start, end)) kept.push(row); }
  }
  return kept;
}

/** The exit status where the rest would read as its opposite, with the end of the output if nothing else is left. */
function statusLines(showing: Showing, rows: readonly Row[], { stateExit }: Settings): string {
  const { reports, ending, tail, adapters, plan, released } = showing;
  const explained = reports.some(explainsFailure);
  if (!ending.signal && !ending.exit) {
    // A tool that passes in silence, behind a launcher whose banner is gone, would leave nothing but the pointer.
    const isSilent = adapters.length > 0 && reports.length + rows.length + released.chars === 0;
    const isStated = stateExit === "always" || (plan.ownStatus && (explained || isSilent));
    return ending.exit === 0 && isStated ? "exit: 0\n" : "";
  }
  if (explained && !ending.signal && !stateExit) return "";
  const told = rows.length + released.chars > 0 ||
    reports.some(({ verdict, diagnostics }) => verdict || diagnostics?.length);
  // A last line that was taken for an echo of a failure may have been the only sign of one.
  const evidence = explained ? [] : told ? tail.slice(-1).filter((row) => row.claimed && matters(row.text)) : tail;
  const fresh = evidence.filter(({ text }) => !reports.some(({ verdict }) => verdict && text.includes(verdict)));
  const status = encode({ exit: ending.signal ?? ending.exit });
  return [status, ...fresh.map(({ text }) => `# ${clip(text, EVIDENCE_CHARS)}`)].join("\n") + "\n";
}
