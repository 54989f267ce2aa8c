import { encode } from "@toon-format/toon";
import { cuttableRows } from "../rank/cuttable-rows.ts";
import type { Cuttable } from "../rank/types.ts";
import type { Settings } from "../config/settings.ts";
import { joinPieces } from "../lines/row.ts";
import type { Row } from "../lines/types.ts";
import { cuttableReports } from "../report/cuttable-reports.ts";
import { explainsFailure } from "../report/headline.ts";
import { defaultCaps, NO_CAPS } from "../report/table.ts";
import { clip } from "../text/clip.ts";
import { matters } from "../text/matters.ts";
import { withFooter } from "./footer.ts";
import type { Findings } from "./types.ts";

/** The default output: unclaimed lines, then the reports, then the pointer. */
export function asText(findings: Findings, settings: Settings): Cuttable {
  const { reports, pointer } = findings;
  const rows = findings.adapters.length > 0 ? withoutLooseBlanks(findings.rows) : findings.rows;
  const text = cuttableRows(rows, settings, findings.ending);
  const tables = cuttableReports(reports, pointer ? defaultCaps(settings.traceLines) : NO_CAPS, {
    follows: () => true,
  });
  const status = statusLines(findings, rows, settings);
  return {
    items: () => text.items().concat(tables.items()),
    render: (kept) => withFooter(text.render(kept), status + joinPieces(tables.render(kept)), findings),
  };
}

/** Blank lines that only set off the lines which a report has replaced. */
function withoutLooseBlanks(rows: readonly Row[]): readonly Row[] {
  return rows.filter((row, index) => {
    if (row.kind === "source" || row.text.trim() !== "") return true;
    return rows[index - 1]?.last === row.first - 1 && rows[index + 1]?.first === row.last + 1;
  });
}

/** The exit status where the reports alone would read as a success, with the end of the output if nothing else is left. */
function statusLines({ reports, ending, tail, adapters }: Findings, rows: readonly Row[], settings: Settings): string {
  const failed = Boolean(ending.signal ?? ending.exit);
  // A tool that passes in silence, behind a launcher whose banner is gone, would leave nothing but the pointer.
  if (ending.exit === 0 && adapters.length > 0 && reports.length + rows.length === 0) return "exit: 0\n";
  const explained = reports.some(explainsFailure);
  if (
    !failed || (adapters.length + reports.length === 0 && !settings.stateExit) ||
    (explained && !ending.signal && !settings.stateExit)
  ) return "";
  const status = encode({ exit: ending.signal ?? ending.exit });
  const told = rows.length > 0 || reports.some(({ verdict, diagnostics }) => verdict || diagnostics?.length);
  // A last line that was taken for an echo of a failure may have been the only sign of one.
  const evidence = explained ? [] : told ? tail.slice(-1).filter((row) => row.claimed && matters(row.text)) : tail;
  const fresh = evidence.filter(({ text }) => !reports.some(({ verdict }) => verdict && text.includes(verdict)));
  return [status, ...fresh.map(({ text }) => `# ${clip(text, 200)}`)].join("\n") + "\n";
}
