import { CI_TIMESTAMP } from "../lines/ci-services.ts";
import type { Row } from "../lines/types.ts";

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
const BUILD_STEP = /^(#\d+) (ERROR)?/;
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
    const building = text[0] === "#" ? BUILD_STEP.exec(text) : undefined;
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
