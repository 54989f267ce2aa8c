import { type Block, UNCLAIMED } from "../lines/block.ts";
import { argumentsTo } from "../shell/launchers.ts";
import { type Plan, type Segment, showsSource } from "../shell/plan.ts";
import type { Run } from "./readers.ts";

/** A file of one of these kinds is code or settings, and not a saved run. */
const CODE_FILE =
  /\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|scala|rb|php|cs|swift|dart|[ch](?:pp|c|h)?|sh|sql|s?css|html|vue|json|toml|ya?ml|cfg|ini|mod|gradle)$/;
const SHOWS_NO_FILE = /^(?:diff|log|show|blame|status|stash)$/;

/**
 * Gives back the lines of the runs that may be the text of a file. On a line such as `pytest; cat saved.log` nothing in
 * the output tells where one command ends, so a run counts only where the plan has a place for it.
 */
export function disownViewedRuns(runs: readonly Run[], blocks: readonly Block[], { segments }: Plan): void {
  const viewers = segments.filter(showsSource);
  // A diff and a log of commits are known by their form. Beside anything else, only a tool's report is certain enough.
  const showsFiles = viewers.some(({ call }) => !isGit(call));
  const programs = segments.filter(({ kind, call }) => kind === "program" && !(showsFiles && isGit(call)));
  const mayShowRun = viewers.some(mayShowSavedRun);
  const runsAnything = programs.some(({ call }) => !isGit(call));

  for (const entry of new Set(runs.map((run) => run.entry))) {
    const own = runs.filter((run) => run.entry === entry);
    const callers = programs.filter(({ call }) => argumentsTo(entry.commands, call));
    const accepted = new Set(
      !mayShowRun
        ? own.filter(({ report }) => callers.length > 0 ? report || !showsFiles : runsAnything && report?.counts)
        : inCallersPlaces(own.filter(({ report }) => report && !report.unfinished), callers, segments),
    );
    for (const run of own) run.disowned ||= !accepted.has(run);
  }
  if (!showsFiles || programs.length === 0) return;
  if (segments.slice(0, segments.indexOf(programs.at(-1)!)).some(showsSource)) giveBackEdge("start", runs, blocks);
  if (segments.slice(segments.indexOf(programs[0])).some(showsSource)) {
    // A run without an end would take the file for the rest of a failure.
    for (const run of runs) run.disowned ||= run.open && run.report?.unfinished;
    giveBackEdge("end", runs, blocks);
  }
}

/**
 * A reader takes blank and indented lines around its run, which beside a file may be the file's. So each run is cut
 * back to its outermost line with a cue.
 */
function giveBackEdge(edge: "start" | "end", runs: readonly Run[], blocks: readonly Block[]): void {
  const unsettled = new Set(runs.filter(({ disowned }) => !disowned));
  for (const block of edge === "start" ? blocks : blocks.toReversed()) {
    for (let step = 0; step < block.count && unsettled.size > 0; step++) {
      const index = edge === "start" ? step : block.count - 1 - step;
      const run = runs[block.owners[index] - 1];
      if (!unsettled.has(run)) continue;
      const line = `\n${block.text(index)}\n`;
      if (!run.entry.cues.some((cue) => line.includes(cue))) block.owners[index] = UNCLAIMED;
      else {
        unsettled.delete(run);
        if (edge === "end") Object.assign(run.end, { stream: block.stream, line: block.number(index) });
      }
    }
  }
  for (const run of unsettled) run.disowned = true;
}

function isGit([program]: readonly string[]): boolean {
  return program === "git";
}

/** A run for each caller: the first runs where all viewers follow, and the last where all come before. */
function inCallersPlaces(runs: Run[], callers: Segment[], segments: Segment[]): Run[] {
  if (callers.length === 0) return [];
  const viewedBefore = segments.slice(0, segments.indexOf(callers.at(-1)!)).some(showsSource);
  const viewedAfter = segments.slice(segments.indexOf(callers[0])).some(showsSource);
  if (viewedBefore && viewedAfter) return runs.length === callers.length ? runs : [];
  return viewedAfter ? runs.slice(0, callers.length) : runs.slice(-callers.length);
}

function mayShowSavedRun({ kind, call: [program, ...args] }: Segment): boolean {
  if (kind === "listing") return false;
  const operands = args.filter((arg) => !/^-|^\d+$/.test(arg));
  if (program === "git") {
    const paths = operands.filter((operand) => /^[^:\s%]*:[^\s%]+$/.test(operand));
    return !operands.some((operand) => SHOWS_NO_FILE.test(operand)) || !paths.every((path) => CODE_FILE.test(path));
  }
  // A hit stands behind its path or its number.
  if (kind === "search" && args.some((arg) => /^-[a-zA-Z]*[nrR]/.test(arg))) return false;
  const files = kind === "search" || program === "sed" || program === "awk" ? operands.slice(1) : operands;
  return files.length === 0 || !files.every((file) => CODE_FILE.test(file));
}
