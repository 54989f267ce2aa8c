import { encode } from "@toon-format/toon";
import { groupBy, replaceRuns } from "../collections.ts";
import { type Evidence, withGaps } from "../rank/excerpt.ts";
import type { Cuttable, Item } from "../rank/types.ts";
import { DISTANCE, EVIDENCE, FIRST_FAILURE_SHARE, lossByDistance, ROW } from "../rank/weights.ts";
import { clip } from "../text/clip.ts";
import { matters } from "../text/matters.ts";
import { plural } from "../text/plural.ts";
import { clipValues } from "./clip-values.ts";
import { cluster } from "./cluster.ts";
import { diagnosticTables } from "./diagnostic-tables.ts";
import { failureTable } from "./failure-table.ts";
import { explainsFailure, hasBadCount, headline } from "./headline.ts";
import { sumReports } from "./merge-side-report.ts";
import { commonFolder, normalize } from "./normalize.ts";
import type { Caps, Table, TableRow } from "./table.ts";
import type { Report } from "./types.ts";

/** A verbose run of this many tests or fewer was a selection, and names them. */
const FEW_TESTS = 5;

/** This many adjacent runs of one tool, as in a monorepo, share a report. */
const MANY_RUNS = 4;

/** The totals of so many reports are always shown. Those of more could take up a whole budget. */
const FEW_REPORTS = 4;
/** Runs that share a report name so many of their verdicts. */
const MAX_VERDICTS = 4;

/** TOON would escape these, and an agent would then search for the wrong string. Such text stands in a comment. */
const ESCAPED = /["\\\t]/;
const BELOW = "below";

/** What the row above says too is referred to, where it is longer than this. */
const WORTH_REFERRING = 100;
/** The first failures of more files than this would push out those that are new since the last run. */
const FEW_FILES = 5;

/** Under a budget, a gap has only to be shorter than its lines. */
const MARKER_CHARS = 24;

/** What the caller knows of the output around the reports. */
export interface Surroundings {
  /** Whether nothing is printed between the report at this index and the one before it. */
  follows?(index: number): boolean;
  /** The tools are known to have ended with status 0. */
  passed?: boolean;
}

interface ShownRow extends Item {
  cells: Record<string, string>;
  /** The cells that stand in comments. */
  verbatim: string[];
  notes: (Evidence & Item)[];
  count: number;
}

interface ShownTable {
  key: string;
  noun: string;
  rows: ShownRow[];
}

/** As an item, it is the report's fields. */
interface ShownReport extends Item {
  head: string;
  /** The field for the folder of its rows' paths. */
  folder: string;
  tables: ShownTable[];
  failed: boolean;
}

/**
 * Normalized reports as one TOON document whose rows and evidence can be cut by importance. It renders as one piece
 * for each report, which is empty for a report that was merged into an earlier one.
 */
export function cuttableReports(reports: readonly Report[], caps: Caps, surroundings: Surroundings = {}): Cuttable {
  const used = new Map<string, number>();
  // A strict decoder refuses a key that stands twice.
  function unique(key: string): string {
    used.set(key, (used.get(key) ?? 0) + 1);
    return used.get(key) === 1 ? key : `${key}_${used.get(key)}`;
  }

  function field(key: string, value: string | string[]): string {
    const texts = [value].flat().map((text) => text.toWellFormed());
    const isEscaped = texts.some((text) => ESCAPED.test(text));
    const shown = isEscaped ? BELOW : Array.isArray(value) ? texts : texts[0];
    return `${encode({ [unique(key)]: shown })}\n${isEscaped ? texts.map(comment).join("") : ""}`;
  }

  /** The rows of each kind so far, and the reports. Later ones weigh less. */
  const earlier = new Map<string, number>();
  function weightAfterEarlier(kind: string, top: number): number {
    const position = earlier.get(kind) ?? 0;
    earlier.set(kind, position + 1);
    return top - lossByDistance(DISTANCE.earlierRows, position);
  }

  function show(whole: Report): ShownReport {
    const folder = commonFolder(whole);
    const report = folder ? normalize(whole, folder) : whole;
    const { tool, task, running, passedNames = [] } = report;
    const totals = headline(report, surroundings.passed);
    const head = field(tool, task ? `${totals} (${task})` : totals) + (running ? field("running", running) : "") +
      (namesPassedTests(report) ? field("passed", passedNames) : "");
    const failed = hasFailed(report);
    return {
      head,
      folder: folder ? field("in", folder) : "",
      failed,
      size: head.length,
      weight: failed ? weightAfterEarlier("failed", ROW.failedReport) : weightAfterEarlier("passed", ROW.passedReport),
      tables: [failureTable(report, caps), ...diagnosticTables(report.diagnostics ?? [], caps)]
        .filter(({ rows }) => rows.length > 0)
        .map((table) => ({
          key: unique(`${table.noun}s`),
          noun: table.noun,
          rows: showRows(table, caps, () => weightAfterEarlier(table.noun, ROW[table.noun])),
        })),
    };
  }

  const places = mergeAdjacentRuns(reports, surroundings).map((report) => report && show(report));
  const shown = places.filter((report) => report !== undefined);
  const cuttableHeads = new Set(shown.length > FEW_REPORTS ? shown : []);
  return {
    items: () => [
      ...cuttableHeads,
      ...shown.flatMap(({ tables }) => tables).flatMap(({ rows }) => rows)
        .flatMap((row) => [row, ...row.notes.filter(({ omitted }) => !omitted)]),
    ],
    render(kept = () => true) {
      const gone: ShownReport[] = [];
      const texts = places.map((report) => {
        if (!report) return "";
        const hasRows = report.tables.some(({ rows }) => rows.some(kept));
        if (hasRows || !cuttableHeads.has(report) || kept(report)) {
          return report.head + (hasRows ? report.folder : "") +
            report.tables.map((one) => renderTable(one, kept)).join("");
        }
        gone.push(report);
        return "";
      });
      if (gone.length > 0) {
        const failed = gone.filter((report) => report.failed).length;
        const count = `… ${plural(gone.length, "more report")}${failed > 0 ? `, ${failed} failing` : ""}`;
        texts[places.lastIndexOf(shown.at(-1))] += comment(count);
      }
      return texts.map((text) => ({ stream: "stdout", text }));
    },
  };
}

function namesPassedTests({ passedNames = [], counts = {}, namesAsked }: Report): boolean {
  const selected = Object.values(counts).reduce((sum, count) => sum + count, 0) - (counts.deselected ?? 0);
  return passedNames.length > 0 && (namesAsked || Math.max(passedNames.length, counts.passed ?? selected) <= FEW_TESTS);
}

/** The reports in their places, where the first of many adjacent runs of a tool stands for them all. */
function mergeAdjacentRuns(reports: readonly Report[], { follows }: Surroundings): (Report | undefined)[] {
  let stretch = 0;
  const runs = reports.map((report, index) => {
    if (index > 0 && !follows?.(index)) stretch++;
    // A failure may have no path that tells its package.
    return { report, index, key: `${stretch} ${report.tool} ${hasFailed(report) ? report.task : undefined}` };
  });
  const merged = new Array<Report | undefined>(reports.length).fill(undefined);
  for (const group of cluster(runs, [{ key: ({ key }) => key, min: MANY_RUNS }])) {
    merged[group[0].index] = group.length > 1 ? asOneRun(group.map(({ report }) => report)) : group[0].report;
  }
  return merged;
}

function hasFailed(report: Report): boolean {
  return Boolean(report.unfinished) || explainsFailure(report) || hasBadCount(report);
}

function asOneRun(runs: readonly Report[]): Report {
  const all = [...new Set(runs.flatMap(({ verdict }) => verdict ?? []))];
  const verdicts = all.sort((a, b) => Number(matters(b)) - Number(matters(a))).slice(0, MAX_VERDICTS);
  if (all.length > MAX_VERDICTS) verdicts.push(`… ${all.length - MAX_VERDICTS} more`);
  const { counts, ...sum } = sumReports(runs);
  return {
    ...sum,
    task: runs.every(({ task }) => task === runs[0].task) ? runs[0].task : undefined,
    counts: runs.some((run) => run.counts) ? counts : undefined,
    verdict: [`${runs.length} runs`, ...verdicts].join(", "),
    passedNames: runs.flatMap(({ passedNames = [], namesAsked }) => namesAsked ? passedNames : []),
    namesAsked: true,
    unfinished: runs.some(({ unfinished }) => unfinished),
    running: runs.findLast(({ running }) => running)?.running,
  };
}

function showRows(table: Table, caps: Caps, nextWeight: () => number): ShownRow[] {
  const { rows, labelColumn } = table;
  const hasLoc = rows.some(({ loc }) => loc !== "");
  const hasLabel = rows.some(({ label }) => label !== "");
  const weights = new Map(newKindsFirst(table).map((row) => [row, nextWeight()]));
  return rows.map((row, position) => {
    const { loc, label, msg, notes, count } = besideEarlier(row, rows[position - 1], caps);
    const weight = weights.get(row)!;
    const [message, ...texts] = clipValues([msg, ...notes.map(({ text }) => text)], caps.lineChars);
    const cells: Record<string, string> = {};
    const verbatim: string[] = [];
    function fill(column: string, text: string): void {
      const isEscaped = ESCAPED.test(text);
      cells[column] = isEscaped ? BELOW : text.toWellFormed();
      if (isEscaped) verbatim.push(column === "msg" ? text : `${column}: ${text}`);
    }
    if (hasLoc) fill("loc", clip(loc, caps.lineChars));
    if (hasLabel) fill(labelColumn, clip(label, caps.lineChars));
    fill("msg", message);
    return {
      cells,
      verbatim,
      count,
      weight,
      size: [...Object.values(cells), ...verbatim].join().length,
      notes: notes.map((note, at) => ({
        ...note,
        text: texts[at],
        weight: weight - (weight === ROW.failure ? discountInFirstFailure(note) : note.discount),
        size: texts[at].length,
      })),
    };
  });
}

/** One whole message tells more than many bare rows. A diff's first changes are kept for every failure as it is. */
function discountInFirstFailure({ discount, isChange }: Evidence): number {
  return isChange || discount > EVIDENCE.details ? discount : discount * FIRST_FAILURE_SHARE;
}

/** Rows that repeat an earlier one's place and message, or its printed exception, must not push out the odd one. */
function newKindsFirst({ rows, noun }: Table): TableRow[] {
  const symptom = ({ loc, msg }: TableRow) => `${loc} ${msg}`;
  const cause = (row: TableRow) =>
    row.notes.find(({ discount }) => discount === EVIDENCE.printedError)?.text ?? symptom(row);
  const file = ({ loc }: TableRow) => loc.replace(/:\d.*/, "");
  // One cause often fails a whole file, so another file's failure is likely another cause.
  const areInFewFiles = noun === "failure" && new Set(rows.map(file)).size <= FEW_FILES;
  const firsts = [symptom, cause, ...areInFewFiles ? [file] : []].map((kind) =>
    new Set([...groupBy(rows, kind).values()].map(([first]) => first))
  );
  const novelty = (row: TableRow) => firsts.filter((ofKind) => ofKind.has(row)).length;
  return rows.toSorted((a, b) => novelty(b) - novelty(a));
}

/** A row without the long stretches of evidence that stand in the row above. Changes and a root cause stay. */
function besideEarlier(row: TableRow, above: TableRow | undefined, caps: Caps): TableRow {
  if (!above || caps.details === Infinity) return row;
  const said = new Set(above.notes.map(({ text }) => text));
  const isSaid = ({ text, discount, omitted }: Evidence) => !omitted && discount > EVIDENCE.statement && said.has(text);
  const notes = replaceRuns(row.notes, isSaid, (run) => {
    const isLong = run.reduce((chars, { text }) => chars + text.trim().length, 0) > WORTH_REFERRING;
    return isLong ? [{ text: `… ${plural(run.length, "line")} as above`, discount: run[0].discount }] : run;
  });
  // Libraries end their messages with the same advice every time.
  const advice = row.msg.slice(row.msg.indexOf(". ") + 1);
  const endsAlike = advice !== row.msg && advice.length > WORTH_REFERRING && above.msg.endsWith(advice);
  return { ...row, notes, msg: endsAlike ? `${row.msg.slice(0, -advice.length)} … as above` : row.msg };
}

function renderTable({ key, noun, rows: all }: ShownTable, kept: (item: Item) => boolean): string {
  const rows = all.filter(kept);
  const left = all.reduce((sum, row) => kept(row) ? sum : sum + row.count, 0);
  const rest = left > 0 ? comment(`… ${plural(left, `more ${noun}`)}`) : "";
  if (rows.length === 0) return rest;
  const [header, ...encoded] = encode({ [key]: rows.map(({ cells }) => cells) }).split("\n");
  const texts = rows.map(({ verbatim, notes }, index) => {
    const evidence = withGaps(notes, (at) => kept(notes[at]), MARKER_CHARS).map(({ text }) => text);
    return `${encoded[index]}\n${[...verbatim, ...evidence].map(comment).join("")}`;
  });
  return `${header}\n${texts.join("")}${rest}`;
}

/** Comments are not indented, which would cost a token a line. */
function comment(text: string): string {
  return text === "" ? "#\n" : `# ${text.replace(/\r\n?|[\n\u2028\u2029]/g, "\n# ")}\n`;
}
