import { type CommandNode, parse, type Pipeline, type Redirection } from "unbash";
import { shellQuote } from "../text/shell-quote.ts";
import { wordsOf } from "./parse.ts";
import { planCommand } from "./plan.ts";
import type { Dialect } from "./shells.ts";

/** A pipeline that prints some of a program's lines for the agent: `pytest 2>&1 | grep FAILED | tail -5`. */
export interface FilteredPipeline {
  node: Pipeline;
  /** The place of the program among the stages. All after it are filters. */
  producerAt: number;
  /** The program's stage, as typed. */
  producer: string;
  /** The words of each filter. */
  filters: string[][];
  /** It stands in a loop. */
  repeated: boolean;
}

/** The named pipes through which cartoon stands between a program and its filters. */
export interface TapPaths {
  /** The shell waits at this one until the others are ready. */
  gate: string;
  fromProducer: string;
  toFilters: string;
  fromFilters: string;
}

/** A longer line is mostly a file being written. */
const LONGEST_LINE = 16_000;

/** Such a line would see the added shell code, or could send its marks elsewhere. U+FFFD may stand for other bytes. */
const WOULD_NOTICE =
  /(?<![\w./-])(?:trap|alias|coproc|set -\w*[xv]|xtrace|verbose|failglob|lastpipe|setopt|pipestatus)(?![\w./-])|(?:^|[;&|({\n])\s*(?:command )?exec\b|_EXECUTION_STRING|\ufffd/;

/** What a pipeline can read of the command before it. */
const READS_LAST_COMMAND = /\$\{?(?:\?|_\b|PIPESTATUS)/;

/** Nodes whose commands print where the node itself does, in the same order. */
const TRANSPARENT = new Set(
  "Script Statement AndOr CompoundList Subshell BraceGroup If Elif Case CaseItem".split(" "),
);
const LOOPS = new Set(["For", "ArithmeticFor", "While"]);

const LINE_COUNT = /^(?:|-\d+|-n ?\d+|--lines[= ]\d+)$/;
const GREPS = new Set(["grep", "egrep", "fgrep", "rg"]);
const PRINTS_NO_LINES = /^(?:-[a-zA-Z]*[cqlLozZ]|--(?:count|quiet|silent|files|only-matching|null|json))/;

/** The pipelines of a line whose program's whole output is worth a look. */
export async function findFiltered(line: string, dialect: Dialect): Promise<FilteredPipeline[]> {
  if (line.length > LONGEST_LINE || WOULD_NOTICE.test(line)) return [];
  const script = parse(line);
  if (script.errors?.length) return [];
  const found: FilteredPipeline[] = [];
  for (const { node, repeated } of printingPipelines(script, false)) {
    const producerAt = node.commands.findLastIndex((stage) => !isFilter(stage));
    const stage = node.commands[producerAt];
    const filters = node.commands.slice(producerAt + 1).map(wordsOf);
    if (!stage || filters.every(([program]) => program === "tee") || !redirectsOf(stage).every(leavesStdout)) continue;
    if (READS_LAST_COMMAND.test(line.slice(node.pos, node.end))) continue;
    if (dialect !== "bash" && (node.prefixes.length > 0 || node.operators.includes("|&"))) continue;
    const producer = line.slice(stage.pos, stage.end);
    const { segments, viewer, reduced, interactive } = await planCommand(producer);
    if (viewer || reduced || interactive || !segments.some(({ kind }) => kind === "program")) continue;
    found.push({ node, producerAt, producer, filters, repeated });
  }
  return found;
}

/** Whether a filter chooses lines by their text. */
export function isGrep([program]: readonly string[]): boolean {
  return GREPS.has(program);
}

function* printingPipelines(node: unknown, repeated: boolean): Generator<{ node: Pipeline; repeated: boolean }> {
  if (typeof node !== "object" || node === null) return;
  const { type = "", background } = node as { type?: string; background?: boolean };
  if (type === "Pipeline") yield { node: node as Pipeline, repeated };
  else if (!background && (Array.isArray(node) || TRANSPARENT.has(type) || LOOPS.has(type))) {
    for (const child of Object.values(node)) yield* printingPipelines(child, repeated || LOOPS.has(type));
  }
}

function isFilter(stage: CommandNode): boolean {
  if (stage.type !== "Command" || !stage.redirects.every(isOfStderr)) return false;
  const [program, ...args] = wordsOf(stage);
  if (program === "tail" || program === "head") return LINE_COUNT.test(args.join(" "));
  return program === "tee" || (GREPS.has(program) && !args.some((arg) => PRINTS_NO_LINES.test(arg)));
}

function redirectsOf(stage: CommandNode): readonly Redirection[] {
  return "redirects" in stage ? stage.redirects : [];
}

function isOfStderr({ descriptor }: Redirection): boolean {
  return descriptor?.type === "FileDescriptor" && descriptor.value === 2;
}

function leavesStdout(redirect: Redirection): boolean {
  return isOfStderr(redirect) || (!redirect.descriptor && redirect.operator.startsWith("<"));
}

/** The shell code that reads the status of a pipeline, and the code that then sets it again. */
const STATUS: Record<Dialect, (pipeline: FilteredPipeline) => { save: string; ofProducer: string; restore: string }> = {
  bash: ({ node, producerAt }) => ({
    save: '__cartoon_status=("${PIPESTATUS[@]}")',
    ofProducer: `"\${__cartoon_status[${producerAt}]}"`,
    restore: node.commands.map((_, at) => `(exit "\${__cartoon_status[${at}]}")`).join(" | "),
  }),
  zsh: ({ producerAt }) => ({
    save: `__cartoon_status=$? __cartoon_producer=\${pipestatus[@]:${producerAt}:1}`,
    ofProducer: '"$__cartoon_producer"',
    restore: "(exit $__cartoon_status)",
  }),
  sh: () => ({ save: "__cartoon_status=$?", ofProducer: "''", restore: "(exit $__cartoon_status)" }),
};

/**
 * The line with each pipeline's program and filters redirected to named pipes. The stages stay the shell's own, so
 * they start, end and count as before. `\0<mark> open <index> <folder>\0` is printed before a pipeline, and
 * `\0<mark> close <index> <the program's status>\0` after it.
 */
export function tapLine(
  line: string,
  pipelines: readonly FilteredPipeline[],
  dialect: Dialect,
  paths: TapPaths,
  mark: string,
): string {
  const gate = shellQuote(paths.gate);
  const insertions = pipelines.flatMap((pipeline, index): [number, string][] => {
    const { node: { commands: stages }, producerAt } = pipeline;
    const { save, ofProducer, restore } = STATUS[dialect](pipeline);
    const say = (event: string, word: string) => `printf '\\000${mark} ${event} ${index} %s\\000' ${word}`;
    const set = (from: string, to: string, shown: string) =>
      `__cartoon_from=${shellQuote(from)} __cartoon_to=${shellQuote(to)} __cartoon_shown=${shellQuote(shown)}`;
    // The line may have sent stdout elsewhere or removed the pipes, and then the pipeline runs untapped.
    const open =
      `if [ -p /dev/fd/1 ] && [ -p ${gate} ]; then ${set(paths.fromProducer, paths.toFilters, paths.fromFilters)}; ` +
      `${say("open", '"$PWD"')}; : <${gate}; else ${set("/dev/fd/1", "/dev/fd/0", "/dev/fd/1")}; fi`;
    const close = `${save}; [ "$__cartoon_to" = /dev/fd/0 ] || ${say("close", ofProducer)}; ${restore}`;

    const [first, last] = [stages[producerAt + 1], stages.at(-1)!];
    const [input, output] = ['<"$__cartoon_to"', '>>"$__cartoon_shown"'];
    const redirect = (stage: CommandNode, text: string) => redirectStage(line, stage, text, dialect);
    return [
      [stages[0].pos, `{ ${open}; `],
      ...redirect(stages[producerAt], '>>"$__cartoon_from"'),
      ...first === last ? redirect(last, `${input} ${output}`) : [...redirect(first, input), ...redirect(last, output)],
      [last.end, `; ${close}; }`],
    ];
  });
  const ends = [...insertions.map(([at]) => at).slice(1), line.length];
  return line.slice(0, insertions[0]?.[0]) +
    insertions.map(([at, text], index) => text + line.slice(at, ends[index])).join("");
}

/**
 * What to insert where, so that a stage gets a redirection before its own. Braces make sure that the pipe is opened
 * even where an expansion fails, and keep zsh from using both the pipe and the file.
 */
function redirectStage(line: string, stage: CommandNode, text: string, dialect: Dialect): [number, string][] {
  if (dialect === "zsh") return [[stage.pos, "{ { "], [stage.end, `; } ${text}; }`]];
  if (/[$`]/.test(line.slice(stage.pos, stage.end))) return [[stage.pos, "{ "], [stage.end, `; } ${text}`]];
  return [[redirectsOf(stage)[0]?.pos ?? stage.end, ` ${text} `]];
}
