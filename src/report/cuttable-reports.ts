import { encode } from "@toon-format/toon";
import type { Cuttable, Item } from "../rank/types.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import { clipValues } from "./clip-values.ts";
import { cluster } from "./cluster.ts";
import { commonFolder } from "./common-folder.ts";
import { diagnosticTables } from "./diagnostic-tables.ts";
import { failureTable } from "./failure-table.ts";
import { headline } from "./headline.ts";
import { sumReports } from "./merge-side-report.ts";
import { normalize } from "./normalize.ts";
import type { Caps, Table } from "./table.ts";
import type { Report } from "./types.ts";

/** A verbose run of this many tests or fewer was a selection, and names them. */
const FEW_TESTS = 5;

/** This many runs of one tool, as in a monorepo, share a report. */
const MANY_RUNS = 4;

/** TOON would double a backslash, and an agent would then search for the wrong string. */
const ESCAPED = /[\\\t]/;

interface ShownNote extends Item {
  text: string;
}

interface ShownRow extends Item {
  cells: Record<string, string>;
  notes: ShownNote[];
  count: number;
}

/** Fields that are always shown, or a table that may be cut. */
type Block = { fields: Record<string, unknown> } | { key: string; noun: string; rows: ShownRow[] };

/** Normalized reports as one TOON document whose rows and evidence can be cut by importance. */
export function cuttableReports(reports: readonly Report[], caps: Caps): Cuttable {
  const used = new Map<string, number>();
  // A strict decoder refuses a key that stands twice.
  function unique(key: string): string {
    used.set(key, (used.get(key) ?? 0) + 1);
    return used.get(key) === 1 ? key : `${key}_${used.get(key)}`;
  }

  const runs = cluster(reports, [{ key: ({ tool }) => tool, min: MANY_RUNS }]);
  const blocks = runs.map((group) => group.length > 1 ? asOneRun(group) : group[0]).flatMap((whole): Block[] => {
    const folder = commonFolder(whole);
    const report = folder ? normalize(whole, folder) : whole;
    const { passedNames = [], counts = {}, running } = report;
    const fields: Record<string, unknown> = { [unique(report.tool)]: headline(report).toWellFormed() };
    if (running) fields[unique("running")] = running.toWellFormed();
    const selected = Object.values(counts).reduce((sum, count) => sum + count, 0) - (counts.deselected ?? 0);
    if (passedNames.length > 0 && Math.max(passedNames.length, counts.passed ?? selected) <= FEW_TESTS) {
      fields[unique("passed")] = passedNames;
    }
    if (folder) fields[unique("in")] = folder;
    const tables = [failureTable(report, caps), ...diagnosticTables(report.diagnostics ?? [], caps)];
    return [
      { fields },
      ...tables.filter(({ rows }) => rows.length > 0)
        .map((table) => ({ key: unique(`${table.noun}s`), noun: table.noun, rows: showRows(table, caps) })),
    ];
  });

  return {
    items: () => blocks.flatMap((block) => "rows" in block ? block.rows.flatMap((row) => [row, ...row.notes]) : []),
    render: (
      kept = () => true,
    ) => [{ stream: "stdout", text: blocks.map((block) => renderBlock(block, kept)).join("") }],
  };
}

function asOneRun(runs: readonly Report[]): Report {
  const verdicts = new Set(runs.flatMap(({ verdict }) => verdict ?? []));
  const { counts, ...sum } = sumReports(runs);
  return {
    ...sum,
    counts: runs.some((run) => run.counts) ? counts : undefined,
    verdict: [`${runs.length} runs`, ...verdicts].join(", "),
    unfinished: runs.some(({ unfinished }) => unfinished),
    running: runs.findLast(({ running }) => running)?.running,
  };
}

function showRows({ rows, labelColumn, weight: top }: Table, caps: Caps): ShownRow[] {
  const hasLoc = rows.some(({ loc }) => loc !== "");
  const hasLabel = rows.some(({ label }) => label !== "");
  const cell = (text: string) => clip(text, caps.lineChars).toWellFormed();
  return rows.map(({ loc, label, msg, notes, count }, position) => {
    // Later rows matter less, so that the first ones keep their evidence when there are very many.
    const weight = top - 24 * position / (position + 30);
    const [message, ...texts] = clipValues([msg, ...notes.map(({ text }) => text)], caps.lineChars);
    const verbatim = ESCAPED.test(message);
    const cells = {
      ...hasLoc && { loc: cell(loc) },
      ...hasLabel && { [labelColumn]: cell(label) },
      msg: verbatim ? "below" : message.toWellFormed(),
    };
    const lines = notes.map(({ discount }, index) => ({ text: texts[index], discount }));
    if (verbatim) lines.unshift({ text: message, discount: 0 });
    return {
      cells,
      count,
      weight,
      size: Object.values(cells).join().length,
      notes: lines.map(({ text, discount }, index) => {
        // Comments are not indented, which would cost a token a line.
        const shown = text.replace(/\r\n?|[\n\u2028\u2029]/g, "\n# ");
        return {
          text: shown === "" ? "#" : `# ${shown}`,
          weight: weight - discount - Math.min(index, lines.length - 1 - index, 40) / 2,
          size: shown.length,
        };
      }),
    };
  });
}

function renderBlock(block: Block, kept: (item: Item) => boolean): string {
  if ("fields" in block) return `${encode(block.fields)}\n`;
  const rows = block.rows.filter(kept);
  const [header, ...encoded] = encode({ [block.key]: rows.map(({ cells }) => cells) }).split("\n");
  const lines = rows.length > 0 ? [header] : [];
  rows.forEach((row, index) => {
    lines.push(encoded[index]);
    let gap = 0;
    row.notes.forEach((note, at) => {
      if (kept(note)) lines.push(note.text);
      else gap++;
      if (gap === 0 || (at + 1 < row.notes.length && !kept(row.notes[at + 1]))) return;
      lines.push(`# … ${plural(gap, "line")}`);
      gap = 0;
    });
  });
  const left = block.rows.reduce((sum, row) => kept(row) ? sum : sum + row.count, 0);
  if (left > 0) lines.push(`# … ${plural(left, `more ${block.noun}`)}`);
  return `${lines.join("\n")}\n`;
}
