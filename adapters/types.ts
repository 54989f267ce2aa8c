import type { Report } from "../src/report/types.ts";

export type { Cause, Diagnostic, Failure, Frame, Place, Report } from "../src/report/types.ts";

/** The stream that a line came on. Merged streams count as `stdout`. */
export type Stream = "stdout" | "stderr";

/** A line of output without its line ending, escape codes, redraws and CI prefix. */
export interface Line {
  readonly text: string;
  readonly stream: Stream;
}

/** What the pipeline offers an adapter. */
export interface Host {
  /** The tool's own arguments, when the command line names it, also behind a launcher. Only ever a hint. */
  readonly args: readonly string[] | undefined;
  /** Whether any word of the command line matches, as a launcher's script or a flag that it passes on may. */
  mentions(pattern: RegExp): boolean;
  /** True where the lines are those of one task of turbo or `pnpm -r`. Each task has readers of its own. */
  readonly inTask?: boolean;
  /** True where a filter such as `tail` or `grep` has passed on only part of the output. */
  readonly partial?: boolean;
  /** Whether the command is known to have ended with status 0. That is never known before `finish`. */
  passed?(): boolean;
  /** The folder that the command ran in. */
  readonly root?: string;
  /**
   * The unclaimed lines of its stream that stand directly before the line being read, nearest first. It ends at the
   * first claimed line. For formats that only show what they are on a later line. Of the last 32 lines that were
   * offered, it gives the same objects.
   */
  before(): Iterable<Line>;
  /** A line's text from an offset on, with its escape codes spelled out as `\x1b[31m`. */
  withEscapeCodes?(line: Line, from: number): string;
  /** Claims an earlier line. Lines stay unclaimed, and so are printed, until it is certain what they are. */
  claim(line: Line): void;
  /**
   * Prints a shorter text, which may have several lines, in place of an unclaimed line. It can still be claimed. False
   * where that comes too late: the line has been printed, or claimed.
   */
  replace(line: Line, text: string): boolean;
  /** Hands over a run's report as soon as the run ends. It is shown where the reader's last claimed line stood. */
  report(report: Report): void;
}

/**
 * Which lines a reader is offered:
 * - `idle`: only those that hold one of its cues.
 * - `running`: every line, though other readers get those that it declines.
 * - `record`: every line of the stream on which the record began, and no other reader gets them. Lines of the other
 *   stream wait, and nothing from the record's first line on is released early. For text that could be anything, such
 *   as a failure's body or a test's captured output.
 */
export type ReaderState = "idle" | "running" | "record";

/** Reads one command's output, which may hold several runs of the tool. */
export interface Reader {
  /** Looked at after every `read`. */
  readonly state: ReaderState;
  /** True claims the line: it is now part of a report, or known noise. A line that is merely unknown gets false. */
  read(line: Line): boolean;
  /** Called once, at the end of the output, to report the run that is still open. */
  finish(): void;
}

/** A file of results that a tool can write beside its ordinary output. */
export interface SideFile {
  /** The tool's arguments with the flag for a file in `folder`; undefined where the user has a file of their own. */
  inject(args: readonly string[], folder: string): string[] | undefined;
  /** Matches the lines that the tool prints only because of the flag. They are taken out of the output. */
  readonly trace?: RegExp;
  /** The command that prints the results, for a bundle that cannot be read as text. */
  extract?(path: string): string[];
  /** Reads one of the files that the tool left in the folder. */
  read(text: string): Report | Promise<Report>;
}

/** An adapter's file. */
export interface Adapter {
  createReader(host: Host): Reader;
}

/** An adapter's entry in the list: all that is known of it until its output shows up. */
export interface AdapterEntry {
  readonly name: string;
  /**
   * The commands that print this output, as leading words: `pytest`, `cargo test`. A Python module or an npm binary
   * goes by its bare name. They are a hint: they give `Host.args`, and decide who is asked first.
   */
  readonly commands: readonly string[];
  /**
   * Literal text, one piece of which is in every line that can wake an idle reader. Each is at least four characters,
   * where a leading or trailing `\n` stands for the line's start or end. The rarer in other logs, the faster.
   */
  readonly cues: readonly string[];
  /** It is woken by any line. This is for a user's adapter whose command is running. */
  readonly readsAll?: boolean;
  /** It stands down in a log, whose reader may have no checkout to look the frames up in. */
  readonly notInLogs?: boolean;
  load(): Promise<Adapter>;
}
