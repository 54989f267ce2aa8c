import { DEFAULT_SETTINGS } from "../config/default-settings.ts";
import type { Settings } from "../config/settings.ts";
import { readFinishedRun } from "../pipeline/replay.ts";
import { explainsFailure } from "../report/headline.ts";
import type { Report } from "../report/types.ts";
import { Recorder } from "../session/recorder.ts";
import { reduceFinishedRun, type SessionOptions } from "../session/session.ts";
import { isGrep } from "../shell/filtered.ts";
import { matters } from "../text/matters.ts";
import { isFewerTokens } from "../tokens/count-tokens.ts";

/** The most that the agent gets above its filter's own lines. */
export const EXTRA_CHARS = 2000;

const END_BYTES = 1 << 19;

/** The status of a command that `timeout` has ended. */
const TIMED_OUT = 124;

/** Shorter lines than these cannot pay for a pointer. */
const SHORT_CHARS = 400;

/** Fewer lines from `grep` than this are what the agent came for. */
const FEW_MATCHES_CHARS = 1000;

/** A pattern that looks for a run's results, which a report gives too. */
const SEEKS_RESULTS = /fail|error|pass|assert|warn|\bok\b|\bran\b/i;
const INVERTS = /^(?:-[a-zA-Z]*v[a-zA-Z]*|--invert-match)$/;

/** A program's run, and what the agent's filters made of it. */
export interface FilteredRun {
  output: Buffer;
  filters: string[][];
  shown: Buffer;
  /** The filters' lines are already with the agent. */
  released: boolean;
  /** The run has had its report, with the program's stderr. */
  isReported?: boolean;
  /** The program's own status, where it is known. */
  exit: number | undefined;
  /** The line shows that status by itself. */
  showsExit: boolean;
  /** How much may be printed above the filters' lines. */
  extraChars: number;
}

/** The runs that adapters recognise in a program's output. Of a long one, only the ends are read. */
export async function reportsIn(output: Buffer, options: SessionOptions, exit?: number): Promise<Report[]> {
  const { command, cwd, userAdapters = [] } = options;
  const ends = [output.subarray(0, END_BYTES), output.subarray(-END_BYTES)];
  const text = output.length > 2 * END_BYTES ? ends.join("\n") : output.toString();
  const run = { plan: command, output: text, exit, root: cwd, userAdapters };
  return (await readFinishedRun(run, { ...DEFAULT_SETTINGS, wired: true })).reports;
}

/**
 * What is still to be printed for a filtered run: the filters' lines, a report in their place or after them, or those
 * lines with the program's status and the way to the whole run.
 */
export async function judgeFilteredRun(run: FilteredRun, options: SessionOptions): Promise<Buffer> {
  const { output, shown, exit } = run;
  const lines = run.released ? Buffer.alloc(0) : shown;
  const afterLines = (text: string) =>
    Buffer.concat([lines, Buffer.from(text && shown.length > 0 && shown.at(-1) !== 10 ? `\n${text}` : text)]);
  const reports = await reportsIn(output, options, exit);
  const isWhole = shown.length >= output.length;
  const hidesFailure = !isWhole &&
    (reports.length > 0 ? Boolean(exit) || reports.some(explainsFailure) : hidesTrouble(run));
  const replaces = mayReplaceLines(run);
  // Progress and other noise may go without a report, but only from a run that is known to have ended.
  const mayShrink = reports.length > 0 || (exit !== undefined && shown.length >= SHORT_CHARS);
  const wantsReport = replaces
    ? hidesFailure || mayShrink
    : hidesFailure && !namesEveryFailure(shown.toString(), reports);

  if (wantsReport && !run.isReported) {
    const room = (replaces ? shown.length : 0) + run.extraChars;
    const report = await reportOn(run, options, hidesFailure ? room : undefined, replaces);
    if (report !== undefined) return replaces ? Buffer.from(report) : afterLines(report);
    const whole = `${output}${output.at(-1) === 10 ? "" : "\n"}${exitLine(exit)}`;
    if (hidesFailure && whole.length <= room) return replaces ? Buffer.from(whole) : afterLines(whole);
  }

  const hidesStatus = Boolean(exit) && !run.showsExit && (!isWhole || reports.length > 0 || exit === TIMED_OUT);
  const status = hidesStatus ? exitLine(exit) : "";
  if (isWhole || (reports.length === 0 && !hidesStatus)) return afterLines(status);
  // A run that has had its report is filed under its tool already.
  return afterLines(await archive(run, options, run.isReported ? [] : reports, status));
}

function exitLine(exit: number | undefined): string {
  return exit === undefined ? "" : `exit: ${exit}\n`;
}

/** Whether a failed program said what is wrong only in lines that the filters left out. */
function hidesTrouble({ output, shown, exit }: FilteredRun): boolean {
  const hasTrouble = (bytes: Buffer) => bytes.toString().split("\n").some((line) => matters(line));
  return Boolean(exit) && !hasTrouble(shown) && hasTrouble(output);
}

/** Whether a report may take the place of the lines that the filters chose. */
export function mayReplaceLines(
  { filters, shown, released }: Pick<FilteredRun, "filters" | "shown" | "released">,
): boolean {
  const seeksResults = (words: string[]) => words.some((word) => SEEKS_RESULTS.test(word));
  // `grep -v` only takes noise out.
  const greps = filters.filter((words) => isGrep(words) && !words.some((word) => INVERTS.test(word)));
  return !released && (greps.length === 0 || (shown.length > FEW_MATCHES_CHARS && greps.every(seeksResults)));
}

function namesEveryFailure(lines: string, reports: Report[]): boolean {
  const errors = reports.flatMap(({ diagnostics = [] }) => diagnostics.filter(({ severity }) => severity === "error"));
  const names = [
    ...reports.flatMap(({ failures = [] }) =>
      failures.map(({ id, message }) => /\w+(?=\W*$)/.exec(id)?.[0] ?? message)
    ),
    ...errors.map(({ message }) => message),
  ];
  return names.length > 0 && names.every((name) => lines.includes(name));
}

/** The whole run, reduced to fit `room`. Without that, it is used only if it is smaller than the filters' lines. */
async function reportOn(
  { output, shown, exit }: FilteredRun,
  options: SessionOptions,
  room: number | undefined,
  replaces: boolean,
): Promise<string | undefined> {
  // The agent's limit is that of the line's status, which a filter makes 0 unless `pipefail` is on.
  const limit = options.settings.maxCharsOnFailure ?? Infinity;
  const settings: Settings = {
    ...options.settings,
    maxChars: room && Math.min(room, limit),
    maxCharsOnFailure: undefined,
    agentCuts: false,
    previewChars: undefined,
    stateExit: "always",
  };
  // Lines that leave something out would get a pointer too.
  const otherwise = shown.length < output.length ? `${shown}raw_log: cartoon logs 1\n` : shown.toString();
  const accept = (text: string) => room ? text.length <= room : isFewerTokens(text, otherwise, settings.tokenizer);
  const wouldShow = replaces ? shown : Buffer.alloc(0);
  return await reduceFinishedRun({ ...options, settings, wouldShow }, output, { exit }, accept);
}

/** Keeps the whole run, and gives the footer that leads to it. */
async function archive(run: FilteredRun, options: SessionOptions, reports: Report[], status: string): Promise<string> {
  const recorder = new Recorder({ ...options, wouldShow: run.shown });
  recorder.archive();
  recorder.capture("stdout", run.output);
  const ways = Object.entries({ raw_file: recorder.planRawFile(), raw_log: recorder.pointer });
  const footer = status + ways.map(([key, way]) => way ? `${key}: ${way}\n` : "").join("");
  recorder.printed(Buffer.concat([run.shown, Buffer.from(footer)]));
  await recorder.close({ exit: run.exit }, reports.map(({ tool }) => tool));
  return footer;
}
