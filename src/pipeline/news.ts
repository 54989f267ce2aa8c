import { groupBy } from "../collections.ts";
import { REPORT_CHARS } from "../config/limits.ts";
import type { Settings } from "../config/settings.ts";
import type { Piece } from "../lines/types.ts";
import { ceilingBeside, fit, isWithin } from "../rank/fit.ts";
import { headline, headlineSoFar } from "../report/headline.ts";
import type { Diagnostic, Failure, Report } from "../report/types.ts";
import { asText, type Showing } from "./as-text.ts";
import type { Pipeline } from "./pipeline.ts";
import type { Findings, Reading, Standing } from "./types.ts";

/** Early text may take this share of the room: less beside a report, whose causes have the first claim. */
const SHARE = { besideReport: 1 / 3, alone: 1 / 2 };

/** Once that is used up, a run that falls silent still gets this much, such as for a server's ready line. */
const LEAST_CHARS = 400;

type Finding = Failure | Diagnostic;

/** How a run is getting on. */
export interface Pace {
  /** Nothing has come for a while. */
  silent: boolean;
  /** Nothing has come for so long that the running test may hang. */
  stalled: boolean;
  /** The run has taken so long that its failures should not wait for its end. */
  overdue: boolean;
}

/** What is known when a slow run is looked at. */
export interface Moment extends Pace {
  /** All output so far, read as if it ended here. Undefined where no tool has shown itself. */
  soFar: Reading | undefined;
  /** The way to the raw log. It is only asked for where something is left out. */
  pointer(): string | undefined;
}

/** Tells what a slow run has printed and found so far, so that a timeout or a poll shows it. Each thing is said once. */
export class News {
  readonly #settings: Settings;
  readonly #pipeline: Pipeline;
  /** The findings, headlines and running tests that have been shown, and those of them that were shown whole. */
  readonly #mentioned = new Set<string>();
  readonly #said = new Set<string>();
  #hasPointed = false;

  constructor(pipeline: Pipeline, settings: Settings) {
    this.#pipeline = pipeline;
    this.#settings = settings;
  }

  /** What to print now. */
  async tell(moment: Moment): Promise<Piece[]> {
    const pipeline = this.#pipeline;
    const { soFar, silent } = moment;
    const left = this.#room(Boolean(soFar?.reports.length)) - pipeline.released.chars;
    // Text that does not fit waits for a silence, since the run may yet end and show the best of it.
    const holdsText = pipeline.unclaimedChars > left && !silent &&
      (left < LEAST_CHARS || Boolean(soFar?.reports.length));
    const rows = pipeline.mode.early === "failures" || holdsText ? [] : await pipeline.takeSoFar();

    const keys: string[] = [];
    const fresh = (soFar?.reports ?? []).flatMap((whole, index) => {
      // A reader may wait for more after a run's totals, but the run has ended.
      const { open, ...place } = soFar!.standings[index];
      const standing = { ...place, open: open && (whole.unfinished || whole.mayGrow || !whole.counts) };
      const report = (!standing.open || moment.overdue) && this.#newIn(whole, standing, moment.stalled, keys);
      return report ? { report, standing } : [];
    });
    const showing: Showing = {
      rows,
      reports: fresh.map(({ report }) => report),
      standings: fresh.map(({ standing }) => standing),
      adapters: soFar?.adapters ?? [],
      plan: pipeline.plan,
      released: pipeline.released,
      ending: {},
      remarks: {},
      tail: [],
    };
    const { pieces, isWhole } = this.#render(showing, left, moment);
    for (const key of keys) {
      this.#mentioned.add(key);
      if (isWhole) this.#said.add(key);
    }
    pipeline.noteReleased(pieces, fresh.length > 0 || !isWhole);
    return pieces;
  }

  /** Tells what is left to say of each report at the end: nothing, where it has been shown as it is. */
  unsaid(): Findings["unsaid"] {
    return this.#said.size === 0 ? undefined : (report, standing) => this.#restOf(report, standing);
  }

  #restOf(report: Report, standing?: Standing): Report | undefined {
    const { failures = [], diagnostics = [] } = report;
    const keyOf = keysIn(report);
    const isUnsaid = (finding: Finding) => !this.#said.has(keyOf(finding));
    const rest = { failures: failures.filter(isUnsaid), diagnostics: diagnostics.filter(isUnsaid) };
    const restCount = rest.failures.length + rest.diagnostics.length;
    if (restCount === 0 && this.#said.has(endKey(report, standing))) return undefined;
    const above = failures.length + diagnostics.length - restCount;
    if (above === 0) return report;
    return { ...report, ...rest, summary: `${headline(report)} (${above} shown above)` };
  }

  #room(besideReport: boolean): number {
    const { maxChars = Infinity, maxCharsOnFailure = maxChars } = this.#settings;
    return besideReport
      ? Math.min(maxCharsOnFailure, REPORT_CHARS) * SHARE.besideReport
      : maxCharsOnFailure * SHARE.alone;
  }

  /** A run that has ended is told whole. Of one that goes on, only new failures and errors, and a test that hangs. */
  #newIn(report: Report, standing: Standing, stalled: boolean, keys: string[]): Report | undefined {
    const { open } = standing;
    const keyOf = keysIn(report);
    const isNew = (key: string) => !this.#mentioned.has(key);
    const failures = report.failures!.filter((failure) => isNew(keyOf(failure)));
    const diagnostics = report.diagnostics!.filter((one) => (!open || one.severity === "error") && isNew(keyOf(one)));
    const found = [...failures, ...diagnostics].map(keyOf);
    const ended = endKey(report, standing);
    const runningKey = `${report.tool} runs ${report.running}`;
    const isHanging = open && report.running !== undefined && (stalled || found.length > 0) && isNew(runningKey);
    if (open ? found.length === 0 && !isHanging : !isNew(ended)) return undefined;

    for (const key of found) keys.push(key);
    if (isHanging) keys.push(runningKey);
    if (!open) keys.push(ended);
    return {
      ...report,
      failures,
      diagnostics,
      running: isHanging ? report.running : undefined,
      summary: open ? headlineSoFar(report) : headline(report),
    };
  }

  #render(showing: Showing, left: number, moment: Moment): { pieces: Piece[]; isWhole: boolean } {
    const within = (maxChars: number) => ceilingBeside([], { ...this.#settings, maxChars }).ceiling;
    const isFileView = this.#pipeline.mode.text === "source";
    const hasReports = showing.reports.length > 0;
    // A report's evidence is capped, so it needs the pointer. So does a cut.
    const pointed = { ...showing, pointer: hasReports ? moment.pointer() : undefined };
    const whole = asText(pointed, this.#settings).render();
    if (isFileView || isWithin(whole, within(Math.max(left, LEAST_CHARS))) || !moment.pointer()) {
      return { pieces: this.#pointingOnce(whole, pointed.pointer), isWhole: true };
    }
    const pointer = moment.pointer();
    const cut = fit(asText({ ...showing, pointer }, this.#settings), within(Math.max(left / 2, LEAST_CHARS)));
    return { pieces: this.#pointingOnce(cut ?? whole, pointer), isWhole: !cut };
  }

  #pointingOnce(pieces: Piece[], pointer: string | undefined): Piece[] {
    if (!pointer) return pieces;
    const hasPointed = this.#hasPointed;
    this.#hasPointed = true;
    return hasPointed ? pieces.slice(0, -1) : pieces;
  }
}

/** Tells a report's findings apart. Those that read alike, such as namesakes in two files, are numbered. */
function keysIn({ failures = [], diagnostics = [] }: Report): (finding: Finding) => string {
  const keys = new Map<Finding, string>();
  for (const [content, alike] of groupBy([...failures, ...diagnostics], contentOf)) {
    for (const [index, finding] of alike.entries()) keys.set(finding, `${index} ${content}`);
  }
  return (finding) => keys.get(finding)!;
}

/** A runner's closing recap may add the file or the class to a test's name. That is still the failure that was told. */
function contentOf(finding: Finding): string {
  if (!("id" in finding)) return JSON.stringify(finding);
  const { id, testFile, file, line, message, details, diff, causes, output } = finding;
  const name = id.replace(/^[^[]*(?:::|\.)/, "") || testFile;
  return JSON.stringify([name, file, line, message, details, diff, causes, output]);
}

function endKey(report: Report, standing?: Standing): string {
  return `${report.tool} ended at ${standing?.after?.line}: ${headline(report)}`;
}
