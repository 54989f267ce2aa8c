// All that is known about CI services, containers and task runners: their prefixes, their markers and their steps.
import type { Origin, Row } from "./types.ts";

/** A log that was joined from several may have a byte-order mark at any line, as a character or as its bytes. */
const TIME = String.raw`(?:\ufeff|\xef\xbb\xbf)?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.`;

/** GitHub Actions and Azure Pipelines give seven decimals; GitLab gives six and then the stream. */
export const CI_TIMESTAMP = new RegExp(
  String.raw`${TIME}(?:\d{7}Z(?: |(?=\n|$))|\d{6}Z [\da-f]{2}[OE](?:[ +]|(?=\n|$)))`,
);

/** `gh` spells the escape character out in the logs that it fetches. */
export const SPELLED_ESCAPES = /\^\[\[[\d;?]{0,40}[A-Za-z]/g;

/** Travis and GitLab write these markers so that a terminal erases them. */
export const ERASED_MARKER = /travis_(?:fold|time):(?:start|end):[\w.-]*|section_(?:start|end):\d+:[\w.-]*/g;

/** A space, or the end of the line. The patterns below run on many lines at once. */
const GAP = String.raw`(?: |(?=\n|$))`;

const TIMESTAMP = new RegExp(CI_TIMESTAMP.source, "y");

/** A line that opens or closes a group, or the tag that a runner puts before a message. */
const MARKER = new RegExp(
  String.raw`##\[(?:group|endgroup|section|command|debug|notice|warning|error)\]|::(?:end)?group::` +
    String.raw`|travis_(?:fold|time):(?:start|end):\S*|section_(?:start|end):\d+:\S*`,
  "y",
);

/** `gh run view --log` puts the job and the step before the timestamp. */
const JOB_AND_STEP = new RegExp(String.raw`[^\t\n]{1,300}\t[^\t\n]{1,300}\t(?=${TIME}\d{7}Z)`, "y");

/** The output of a step of `docker build`, and of a service of `docker compose`. */
const BUILD_STEP = new RegExp(String.raw`(#\d+) \d+\.\d+${GAP}`, "y");
const CONTAINER = new RegExp(String.raw`([\w.-]{1,100}) {1,80}\|${GAP}`, "y");
const NUMBERED_CONTAINER = /^[a-z].*[-_]\d+$/;
const ATTACHING = /Attaching to ([\w., -]+)(?=\n|$)/y;

/** turbo announces a task with its cache status or its script, and then puts `web:test: ` before its lines. */
const TURBO_TASK = new RegExp(
  String.raw`([^\s:]{1,100}:\S{1,100}):${GAP}(?=(cache (?:miss|hit|bypass)\b|> \S+@)|)`,
  "y",
);

/** `pnpm -r` announces a script as `packages/a test$ vitest`, and then puts `packages/a test: ` before its lines. */
const PNPM_SCRIPT = new RegExp(String.raw`((?!\d)([\w.@/\\-]{1,100}) [\w:.-]{0,100}\w)(?:(?=\$ \S)|:${GAP})`, "y");

/** `yarn workspaces foreach` puts `[web]: ` before a script's lines. */
const YARN_WORKSPACE = new RegExp(String.raw`\[([\w@./-]{1,100})\]:${GAP}(?=(Process started)|)`, "y");

/** Behind `tail` a task's announcement is missing. A prefix with one of the usual scripts needs none. */
const USUAL_SCRIPT = /[ :](?:test|build|lint|type-?check|check-types)(?::[\w-]+)?$/;

const MAX_NAMES = 10_000;

/** Prefixes nest, as when a CI job runs `docker build`. */
const MAX_NESTING = 4;

/** How far into a line the name of a container or a task may end. */
const NAME_CHARS = 210;

/** Finds what a CI service, a container or a task runner puts before each line of one stream. */
export class CiPrefixes {
  /** The container, build step or task that the latest prefix names. */
  origin: Origin | undefined;
  /** The names that have been seen or announced. Without an announcement, a task's prefix could be any text. */
  readonly #origins = new Map<string, Origin>();
  #hasScripts = false;
  #lines = "";
  readonly #tabs = new NextPlace("\t");
  readonly #bars = new NextPlace("|");
  readonly #dollars = new NextPlace("$");
  readonly #slashes = new NextPlace("/");

  /** Takes the next lines, in which `textStart` is then asked about each line in turn. */
  load(lines: string): void {
    this.#lines = lines;
    for (const place of [this.#tabs, this.#bars, this.#dollars, this.#slashes]) place.load(lines);
  }

  /** Where the text starts of the line from `start` to `end`. */
  textStart(start: number, end: number): number {
    this.origin = undefined;
    let at = this.#tabs.from(start) < end ? this.#after(JOB_AND_STEP, start) || start : start;
    for (let depth = 0; depth < MAX_NESTING && at < end; depth++) {
      const next = this.#afterService(at, end) || this.#afterOrigin(at, end);
      if (next === 0) break;
      at = next;
    }
    return at;
  }

  /** The first character rules out most lines in a fraction of the time that a pattern takes. */
  #afterService(at: number, end: number): number {
    const lines = this.#lines;
    const first = lines.charCodeAt(at);
    if (first === 0x32) return end - at > 27 && lines.charCodeAt(at + 10) === 0x54 ? this.#after(TIMESTAMP, at) : 0;
    if (first === 0xef) return this.#after(TIMESTAMP, at);
    if (first === 0x23) return this.#after(MARKER, at) || this.#afterNamed(BUILD_STEP, at, () => true, false);
    const mayBeMarker = first === 0x3a || ((first === 0x73 || first === 0x74) && end - at > 15);
    return mayBeMarker ? this.#after(MARKER, at) : 0;
  }

  #afterOrigin(at: number, end: number): number {
    const lines = this.#lines;
    if (lines.charCodeAt(at) === 0x20) return 0;
    const reach = Math.min(end, at + NAME_CHARS);
    let next = 0;
    if (this.#bars.from(at) < reach) {
      next = this.#afterNamed(CONTAINER, at, ([, name]) => NUMBERED_CONTAINER.test(name), false);
    }
    if (next > 0) return next;

    const wordEnd = endOfWord(lines, at, reach);
    if (this.#hasScripts || this.#dollars.from(at) < reach || this.#slashes.from(at) < wordEnd) {
      const mark = lines.charCodeAt(endOfWord(lines, wordEnd + 1, reach) - 1);
      // An announcement keeps its `$ command`, as pnpm prints it for a single package.
      if (mark === 0x24 || mark === 0x3a) next = this.#afterNamed(PNPM_SCRIPT, at, announcesScript, true);
      this.#hasScripts ||= next > 0;
      if (next > 0) return next;
    }
    const last = lines.charCodeAt(wordEnd - 1);
    if (last === 0x3a && lines.charCodeAt(at) === 0x5b) {
      return this.#afterNamed(YARN_WORKSPACE, at, ([, name, start]) => Boolean(start) || name[0] === "@", true);
    }
    if (last === 0x3a) {
      return this.#afterNamed(TURBO_TASK, at, ([, name, start]) => Boolean(start) || USUAL_SCRIPT.test(name), true);
    }
    if (last === 0x67) {
      for (const name of this.#match(ATTACHING, at)?.[1].split(", ") ?? []) this.#learn({ name, isTask: false });
    }
    return 0;
  }

  /** The end of a prefix that holds a name, if the name is known or this line makes it known. */
  #afterNamed(pattern: RegExp, at: number, announces: (found: RegExpExecArray) => boolean, isTask: boolean): number {
    const found = this.#match(pattern, at);
    if (!found) return 0;
    const name = found[1];
    if (!this.#origins.has(name) && announces(found)) {
      this.#learn({ name, isTask, folder: pattern === PNPM_SCRIPT ? found[2].replaceAll("\\", "/") : undefined });
    }
    const origin = this.#origins.get(name);
    if (origin?.isTask !== isTask) return 0;
    this.origin = origin;
    return at + found[0].length;
  }

  #learn(origin: Origin): void {
    if (this.#origins.size >= MAX_NAMES) this.#origins.clear();
    this.#origins.set(origin.name, origin);
  }

  #after(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.#lines) ? pattern.lastIndex : 0;
  }

  #match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#lines);
  }
}

function announcesScript([all, name, folder]: RegExpExecArray): boolean {
  return all === name || (folder.includes("/") && USUAL_SCRIPT.test(name));
}

function endOfWord(lines: string, start: number, limit: number): number {
  let end = start;
  while (end < limit && lines.charCodeAt(end) !== 0x20) end++;
  return end;
}

/** Where a rare character stands next. One search answers for all the lines that lack it. */
class NextPlace {
  readonly #character: string;
  #lines = "";
  #place = -1;

  constructor(character: string) {
    this.#character = character;
  }

  load(lines: string): void {
    this.#lines = lines;
    this.#place = -1;
  }

  from(start: number): number {
    if (this.#place >= start) return this.#place;
    const found = this.#lines.indexOf(this.#character, start);
    this.#place = found < 0 ? this.#lines.length : found;
    return this.#place;
  }
}

/** One step of a CI job. Output without any is a single step. */
export interface Step {
  /** Its position from 0. */
  number: number;
  /** Its position among the steps that failed, from 1, or 0. */
  failure: number;
  /** The index of its last row, or of the last one that told of its failure. */
  end: number;
  /** Its verdict comes only after later steps, as GitLab's does for a job's script. */
  judgedLater: boolean;
}

/** What a CI service says itself: a step's name, the script that it echoes, or that the step has failed. */
export type Role = "heading" | "script" | "verdict";

/** One container, build step or task, whose lines are interleaved with those of others. */
export interface TaskRun {
  number: number;
  failed: boolean;
}

const GITLAB_STAGE =
  /section_start:\d+:(?:(step_\w+|build_script)|prepare_|get_sources|after_script|(?:restore|archive)_cache|(?:up|down)load_artifacts|cleanup_)/;
const TRAVIS_ENDING = /" (?:failed and )?exited with (\d+)(?: during [\w ]*)?\.$/;
const JOB_STOPPED =
  /^(?:ERROR: Job failed|No output has been received in the last|The (?:job|log length has) exceeded the)/;
/** A problem matcher tags a tool's own errors in the same way as the runner tags these. */
const STEP_STOPPED = /exit(?:ed with)? code|cancel|exceeded|timed out|shutdown/i;
const BUILD_STATUS = /^(#\d+) (ERROR)?/;
const BUILD_HEADING = /^#\d+ \[/;
const TASK_FAILED = /^(\S+) exited with code (?!0|143)\d|^ ?(?:ERROR|Failed:) +(\S+#[^\s:,]+(?::\w+)*)/;
const MAX_TASKS = 500;
const BUILD_SECONDS = /(#\d+ )\d+\.\d+ ?/;
const GROUPING = /##\[(?:group|endgroup|section|command)\]|::(?:end)?group::|(?:travis_\w+|section_\w+):\S*/g;

/** Whether a row shows that the output is a CI job's log. */
export function isFromCi({ prefix, marker }: Row): boolean {
  return marker !== undefined || (prefix !== "" && CI_TIMESTAMP.test(prefix));
}

/** How a CI service has tagged a row. */
export function annotationOf({ prefix }: Row): "error" | "warning" | undefined {
  if (!prefix.endsWith("]")) return undefined;
  return prefix.endsWith("##[error]") ? "error" : prefix.endsWith("##[warning]") ? "warning" : undefined;
}

/** A prefix without its times, which cost more than most lines and make equal lines differ. */
export function withoutTimes(prefix: string): string {
  const rest = prefix.replace(CI_TIMESTAMP, "");
  return rest.includes("#") ? rest.replace(BUILD_SECONDS, "$1") : rest;
}

/** A prefix without group markers, and with the job's name only in a heading. Undefined for a row that is all marker. */
export function withoutMarkers({ prefix, text }: Row, role: Role | undefined): string | undefined {
  const ungrouped = prefix.replace(GROUPING, "");
  if (text === "" && ungrouped !== prefix) return undefined;
  return role === "heading" ? ungrouped : ungrouped.slice(ungrouped.lastIndexOf("\t") + 1);
}

/** Follows the steps of a CI log, and notes which of them fail. */
export class CiSteps {
  /** The step and the role of the latest row. */
  step: Step = { number: 0, failure: 0, end: 0, judgedLater: false };
  role: Role | undefined;
  /** How many steps have failed. */
  failures = 0;
  #inScript = false;
  #ended = false;
  #job = "";
  #awaitingVerdict: Step | undefined;

  read(row: Row, index: number): void {
    const { text, prefix } = row;
    this.role = undefined;
    if (this.#ended) this.#start();
    if (prefix !== "") this.#readPrefix(row, index);
    if (row.marker) this.#readErased(row.marker);
    if (this.step.failure === 0) this.step.end = index;
    if (this.#inScript) this.role ??= "script";
    else if (text !== "") this.#readText(text, index);
  }

  #readText(text: string, index: number): void {
    // Nearly every line is ruled out by its first letter, which is quicker than the patterns.
    const initial = text[0];
    if (initial === "#" && BUILD_HEADING.test(text)) this.role = "heading";
    else if (initial === "P" && text === "Post job cleanup.") this.#start();
    else if ((initial === "E" || initial === "N" || initial === "T") && JOB_STOPPED.test(text)) {
      const judged = initial === "E" ? this.#awaitingVerdict : undefined;
      this.#fail(judged ?? this.step, judged?.end ?? index);
    } else if (text[text.length - 1] === "." && text.includes("exited with")) {
      const status = TRAVIS_ENDING.exec(text)?.[1];
      this.#ended = status !== undefined;
      if (this.#ended && status !== "0") this.#fail(this.step, index);
    }
  }

  #readPrefix({ prefix, text }: Row, index: number): void {
    const job = prefix.includes("\t") ? prefix.slice(0, prefix.lastIndexOf("\t")) : this.#job;
    if (job !== this.#job) {
      this.#job = job;
      this.#start("heading");
    }
    if (!prefix.endsWith("]")) return;
    const runs = prefix.endsWith("##[group]") && text.startsWith("Run ");
    if (runs || (prefix.endsWith("##[section]") && text.startsWith("Starting: "))) this.#start("heading");
    if (prefix.endsWith("group]")) this.#inScript = runs;
    if (!prefix.endsWith("##[error]")) return;
    this.#inScript = false;
    this.#fail(this.step, index);
    if (!STEP_STOPPED.test(text)) this.role = undefined;
  }

  /** Travis and GitLab write their markers so that a terminal erases them. */
  #readErased(marker: string): void {
    if (marker.includes("travis_time:start")) this.#start("heading");
    const stage = GITLAB_STAGE.exec(marker);
    if (!stage) return;
    this.#start();
    this.step.judgedLater = Boolean(stage[1]);
    if (stage[1]) this.#awaitingVerdict = this.step;
  }

  #start(role?: "heading"): void {
    if (this.role === "heading") return;
    this.step = { number: this.step.number + 1, failure: 0, end: 0, judgedLater: false };
    this.role = role;
    this.#ended = this.#inScript = false;
  }

  #fail(step: Step, end: number): void {
    step.failure ||= ++this.failures;
    step.end = end;
    this.role = "verdict";
  }
}

/** Follows the containers, build steps and tasks within each step, and notes which of them fail. */
export class CiTasks {
  readonly #tasks = new Map<string, TaskRun>();
  #step: Step | undefined;

  /** The task that a row belongs to. */
  read({ origin, text }: Row, step: Step): TaskRun | undefined {
    if (step !== this.#step || this.#tasks.size > MAX_TASKS) this.#tasks.clear();
    this.#step = step;
    const building = text[0] === "#" ? BUILD_STATUS.exec(text) : undefined;
    const name = building?.[1] ?? origin?.name;
    if (name && !this.#tasks.has(name)) this.#tasks.set(name, { number: this.#tasks.size + 1, failed: false });
    if (this.#tasks.size === 0) return undefined;

    const ended = TASK_FAILED.exec(text);
    const named = ended ? this.#tasks.get(ended[1] ?? ended[2].replace("#", ":")) : undefined;
    const task = named ?? this.#tasks.get(name ?? "");
    const fails = named || building?.[2] || text === "Failed" || text.startsWith("ERROR: command finished with error");
    if (task && fails) task.failed = true;
    return task;
  }
}

const STEP_TEXT = /The (?:command|job|log length) |ERROR: Job failed|No output has been|Post job cleanup/y;

/** Whether one of many lines could start, end or fail a step. Apart from erased markers, `CiSteps` needs no others. */
export function mayMarkStep(lines: string, start: number, textStart: number): boolean {
  // A prefix that ends with `]` ends with a marker, and the texts start with T, E, N or P.
  if (textStart > start && lines.charCodeAt(textStart - 1) === 0x5d) return true;
  const initial = lines.charCodeAt(textStart);
  if (initial !== 0x54 && initial !== 0x45 && initial !== 0x4e && initial !== 0x50) return false;
  STEP_TEXT.lastIndex = textStart;
  return STEP_TEXT.test(lines);
}
