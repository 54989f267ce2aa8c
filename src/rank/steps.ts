import { laneOf } from "../lines/ci-prefix.ts";
import type { Row } from "../lines/types.ts";
import type { Entry } from "./entry.ts";

/** One step of a CI job. Output without any is a single step. */
export interface Step {
  /** Its position from 0. */
  number: number;
  /** Its position among the steps that failed, from 1, or 0. */
  failure: number;
  /** The index of its last entry, or of the last one that told of its failure. */
  end: number;
}

/** The lines of one container, build step or task, among those of others. */
export interface Lane {
  number: number;
  failed: boolean;
}

const GITLAB_STAGE =
  /section_start:\d+:(?:(step_\w+|build_script)|prepare_|get_sources|after_script|(?:restore|archive)_cache|(?:up|down)load_artifacts|cleanup_)/;
const TRAVIS_ENDING = /" (?:failed and )?exited with (\d+)(?: during [\w ]*)?\.$/;
const JOB_STOPPED =
  /^(?:ERROR: Job failed|No output has been received in the last|The (?:job|log length has) exceeded the)/;
const BUILD_STEP = /^(#\d+) (\[|ERROR)?/;
const LANE_FAILED = /^(\S+) exited with code (?!0|143)\d|^ ?(?:ERROR|Failed:) +(\S+#[^\s:,]+(?::\w+)*)/;
const MAX_LANES = 500;

/** Follows the steps of a CI log, and notes which of them fail. */
export class Steps {
  /** The step, lane and role of the latest row. */
  step: Step = { number: 0, failure: 0, end: 0 };
  lane: Lane | undefined;
  role: Entry["role"];
  readonly #lanes = new Map<string, Lane>();
  #failures = 0;
  #inPreamble = false;
  #ended = false;
  #job = "";
  /** GitLab gives its verdict only after the stages that follow the script. */
  #script: Step | undefined;

  read(row: Row, index: number): void {
    const { text, prefix } = row;
    this.role = this.lane = undefined;
    if (this.#ended) this.#start();
    if (prefix !== "") this.#readPrefix(row, index);
    if (row.kind === "edited") this.#readErased(row.raw);
    if (this.step.failure === 0) this.step.end = index;
    if (this.#inPreamble) return void (this.role ??= "preamble");

    if (text.charCodeAt(text.length - 1) === 0x2e || JOB_STOPPED.test(text)) this.#readVerdict(text, index);
    if (text.charCodeAt(0) === 0x23 || this.#lanes.size > 0) this.#readLane(text);
  }

  #readVerdict(text: string, index: number): void {
    const travis = text.includes("exited with") && TRAVIS_ENDING.exec(text);
    if (travis) this.#ended = true;
    if (text.startsWith("ERROR: Job failed")) this.#fail(this.#script ?? this.step, this.#script?.end ?? index);
    else if (travis ? travis[1] !== "0" : JOB_STOPPED.test(text)) this.#fail(this.step, index);
    else if (text === "Post job cleanup.") this.#start();
  }

  #readPrefix({ prefix, text }: Row, index: number): void {
    const job = prefix.slice(0, prefix.lastIndexOf("\t") + 1);
    if (job !== "" && job !== this.#job) {
      this.#job = job;
      this.#start("heading");
    }
    if (prefix.endsWith("]")) {
      const runs = prefix.endsWith("##[group]") && text.startsWith("Run ");
      if (runs || (prefix.endsWith("##[section]") && text.startsWith("Starting: "))) this.#start("heading");
      if (prefix.endsWith("group]")) this.#inPreamble = runs;
      if (!prefix.endsWith("##[error]")) return;
      this.#inPreamble = false;
      this.#fail(this.step, index);
      // A problem matcher tags a tool's own errors in the same way.
      if (!/exit(?:ed with)? code|cancel|exceeded|timed out|shutdown/i.test(text)) this.role = undefined;
    } else if (!prefix.endsWith("Z ")) {
      const name = laneOf(prefix);
      if (name) this.lane = this.#laneNamed(name);
      if (name && (text === "Failed" || text.startsWith("ERROR: command finished with error"))) {
        this.lane!.failed = true;
      }
    }
  }

  /** Travis and GitLab write their markers so that a terminal erases them. */
  #readErased(raw: string): void {
    if (raw.includes("travis_time:start")) this.#start("heading");
    const stage = raw.includes("section_start:") && GITLAB_STAGE.exec(raw);
    if (!stage) return;
    this.#start();
    if (stage[1]) this.#script = this.step;
  }

  #readLane(text: string): void {
    const building = text[0] === "#" && BUILD_STEP.exec(text);
    if (building) {
      this.lane = this.#laneNamed(building[1]);
      if (building[2] === "[") this.role = "heading";
      if (building[2] === "ERROR") this.lane.failed = true;
    }
    const ended = this.#lanes.size > 0 && LANE_FAILED.exec(text);
    const lane = ended && this.#lanes.get(ended[1] ?? ended[2].replace("#", ":"));
    if (lane) (this.lane = lane).failed = true;
  }

  #laneNamed(name: string): Lane {
    if (this.#lanes.size > MAX_LANES) this.#lanes.clear();
    let lane = this.#lanes.get(name);
    if (!lane) this.#lanes.set(name, lane = { number: this.#lanes.size + 1, failed: false });
    return lane;
  }

  #start(role?: "heading"): void {
    if (this.role === "heading") return;
    this.step = { number: this.step.number + 1, failure: 0, end: 0 };
    this.role = role;
    this.#ended = this.#inPreamble = false;
    this.#lanes.clear();
  }

  #fail(step: Step, end: number): void {
    step.failure ||= ++this.#failures;
    step.end = end;
    this.role = "verdict";
  }
}
