import { shellQuote } from "../text/shell-quote.ts";
import { unwrap } from "./launchers.ts";
import type { ParsedPipeline } from "./parse.ts";
import { isInteractive, type SegmentKind, segmentKind } from "./segment-kind.ts";

/** One pipeline of a command line. */
export interface Segment {
  kind: SegmentKind;
  /** The program that makes the output, without its launchers. */
  call: string[];
  /** The programs that its output then passes through. */
  filters: string[][];
  /** If its program fails, so does the whole line. */
  decisive: boolean;
}

/** What a command line is made of. Every entrance judges a line by this alone. */
export interface Plan {
  /** The command as one would type it. */
  text: string;
  /** The main program's name. It holds no argument, and so no secret. */
  name: string;
  segments: Segment[];
  /** The call of each segment. */
  calls: string[][];
  /** Some of the output is the text of files, diffs, search hits or paths. */
  viewer: boolean;
  /** A program's output passes a filter that leaves lines out, so a run may be seen only in part. */
  partial: boolean;
  /** Status 0 means that every program passed. It is not the status of a filter or of a later command. */
  ownStatus: boolean;
  /** It is cartoon itself, whose output is never reduced again. */
  reduced: boolean;
  /** A watch mode or a debugger. */
  interactive: boolean;
}

/** A shorter text could be the start of any line. */
const MIN_HEADING_CHARS = 2;

/** Whether the command that starts at a position of a shell string is part of the plan. */
export type Includes = (position: number) => boolean;

const EXPANSION = /\$(?:\w+|[?#@*]|\{[^}]*\}|\(.*\))|`.*`/;

const SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);

/**
 * Plans an argument list, or a shell string.
 *
 * @example
 * ```ts
 * const { segments } = await planCommand("cd app && uv run pytest | tail -5; cat a.py");
 * if (segments.map(({ kind }) => kind).join() !== "quiet,program,view") throw new Error();
 * ```
 */
export async function planCommand(command: string | readonly string[], includes?: Includes): Promise<Plan> {
  const segments = typeof command === "string"
    ? await segmentsOfScript(command, includes)
    : await segmentsOf({ stages: [[...command]], redirected: false, decisive: true });
  const calls = segments.map(({ call }) => call);
  const programs = segments.filter(({ kind }) => kind === "program");
  const main = segments.find(({ kind }) => kind !== "quiet" && kind !== "plain") ?? segments.at(-1);
  return {
    text: typeof command === "string" ? command : command.map(shellQuote).join(" "),
    name: main?.call[0] ?? "",
    segments,
    calls,
    viewer: segments.some(showsSource),
    partial: programs.some(({ filters }) => filters.some(leavesLinesOut)),
    ownStatus: programs.every(({ decisive }) => decisive),
    reduced: calls.some(([program]) => program === "cartoon" || program === "mcptoon"),
    interactive: calls.some(isInteractive),
  };
}

/** Whether a segment prints text that an agent builds edits from. */
export function showsSource({ kind }: Segment): boolean {
  return kind === "view" || kind === "search" || kind === "listing";
}

/** A line that the command's own `echo` prints. It ends every run before it. */
export interface Heading {
  pattern: RegExp;
  /** It has words of its own. A mere rule such as `---` may also be a line of a tool. */
  distinct: boolean;
}

export function echoedHeadings({ segments }: Plan): Heading[] {
  return segments.flatMap(({ kind, call: [program, ...args], filters }) => {
    if (kind !== "plain" || program !== "echo" || filters.length > 0) return [];
    const text = args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ");
    const [line = ""] = text.split(/\\n|\n/).filter((one) => one.trim() !== "");
    const literals = line.split(EXPANSION);
    const [first, last] = [literals[0], literals.at(-1)!].map((literal) => literal.replace(/\W/g, "\\$&"));
    const known = literals.length === 1 ? line : literals[0] + literals.at(-1);
    if (known.trim().length < MIN_HEADING_CHARS) return [];
    const pattern = new RegExp(literals.length === 1 ? `^${first}$` : `^${first}.*${last}$`);
    return { pattern, distinct: /\p{L}{2}/u.test(known) && (literals.length === 1 || /^\W\W/.test(known)) };
  });
}

function leavesLinesOut([program]: readonly string[]): boolean {
  return program !== "tee" && program !== "cat";
}

async function segmentsOfScript(script: string, includes: Includes = () => true): Promise<Segment[]> {
  const { parsePipelines } = await import("./parse.ts");
  const pipelines = parsePipelines(script).filter(({ position = 0 }) => includes(position));
  return (await Promise.all(pipelines.map(segmentsOf))).flat();
}

async function segmentsOf({ stages, redirected, decisive }: ParsedPipeline): Promise<Segment[]> {
  const unwrapped = stages.map(unwrap);
  // Later stages only filter, so `pytest | grep FAILED` shows no file. But `xargs` runs a command of its own.
  const [call, ...filters] = unwrapped.slice(Math.max(0, unwrapped.findLastIndex(([name]) => name === "xargs")));
  if (call.length === 0) return [];
  const flag = SHELLS.has(call[0]) ? call.findIndex((arg) => /^-[a-z]*c$/.test(arg)) : -1;
  const parts = flag > 0 && flag + 1 < call.length
    ? await segmentsOfScript(call[flag + 1])
    : [{ kind: undefined, call, filters: [], decisive }];
  return parts.map((part) => {
    const all = [...part.filters, ...filters];
    const kind = redirected || part.kind === "quiet" ? "quiet" : kindOf(part.call, all);
    return { kind, call: part.call, filters: all, decisive: decisive && part.decisive };
  });
}

/** In `yes | pip install` and `echo 1 | ./run`, the first stage is only the input of a program. */
function kindOf(call: string[], filters: string[][]): SegmentKind {
  const kind = segmentKind(call, filters);
  return kind === "plain" && filters.some((filter) => segmentKind(filter, []) === "program") ? "program" : kind;
}
