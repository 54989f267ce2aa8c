import { sumCounts } from "../../src/report/headline.ts";
import { parseCounts } from "../kit/mod.ts";
import type { Failure, Host, Line } from "../types.ts";
import { FAILED_SPEC, LOCATION, parseFailedSpec } from "./ginkgo-spec.ts";
import { UNCLAIMED_LINES } from "./prints.ts";

const BANNER = /^Running Suite: .+ - (?:\/|[A-Za-z]:\\)/;
/** The `ginkgo` command gives each of several suites one line, which goes on with the specs' marks. */
const SHORT_BANNER = /^\[\d+\] .+? - (?<chosen>\d+)\/(?<total>\d+) specs (?:- \d+ procs )?/;
const SHORT_SUCCESS = / SUCCESS! [\d.hm]+[µn]?s (?:PASS$)?/;
const PREAMBLE = /^(?:=+|\[.+\] |Random Seed: \d+(?: - will randomize all specs)?|)$/;
const PLAN = /^Will run \d+ of \d+ specs$/;
const NOISE = /^(?:Running in parallel across \d+ processes|Ran \d+ of \d+ Specs in [\d.]+ seconds)$/;
const DIVIDER = "-".repeat(30);
/** A character for each spec that passed, was skipped or is pending. */
const MARKS = /^[•SP]+$/;
const LEADING_MARKS = /^[SP]*•(?:[•SP]*•)?(?! \[)/;
/** The first line of the report on a spec that passed or is pending. */
const CALM_SPEC = /^(?:(?:•|\[\w+\] PASSED) \[[\d.]+ seconds\]|P \[PENDING\])$/;
/** The same for one that was skipped for a reason, or passed on a retry. */
const NOTED_SPEC = /^(?:S \[SKIPPED\]|[↺R] \[FLAKEY TEST )/;
/** The kind of node that failed, which a title names only once it has. */
const NODE = /\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup[^\]]*)\] /;
const RECAP = /^Summarizing \d+ Failures?:$/;
const RECAP_ENTRY = /^ {2}\[([A-Z]+)!?\] (.+)$/;
const TOTALS =
  /(?:^(?:SUCCESS|FAIL)!(?<reason> - .+)? -- |^)(?<counts>\d+ Passed \| .+ Skipped|A BeforeSuite node .+)$/;

/** What is known of the suite that is running. */
interface Suite {
  stream: Line["stream"];
  /** `broken` is the rest of a spec's report that another program's line has interrupted. */
  stage: "preamble" | "specs" | "broken" | "recap";
  failures: number;
  /** The titles of the failures that have been read, until the recap names them. */
  titles: string[];
  /** A failure that only the recap has named, whose place is on the next line. */
  unplaced?: Failure;
  /** The numbers of a short banner. Such a suite has no totals if it passes. */
  plan?: { chosen: number; total: number };
  skipped: number;
  pending: number;
}

/** A print without the marks that ran into it. */
export function withoutMarks(text: string): string {
  return text.replace(LEADING_MARKS, "");
}

/** Reads the suites of Ginkgo 2. Each runs inside one Go test, which says no more than that it failed. */
export class GinkgoSuites {
  readonly failures: Failure[] = [];
  /** The specs that did not fail, in the suites that have ended. */
  counts: Record<string, number> | undefined;
  readonly #host: Host;
  readonly #onEnd: (explainsFailure: boolean) => void;
  #suite: Suite | undefined;
  /** The unclaimed lines since the last spec ended. They are the next one's. */
  #printed: Line[] = [];
  /** The report on one spec, from its first line on. */
  #entry: Line[] | undefined;

  constructor(host: Host, onEnd: (explainsFailure: boolean) => void) {
    this.#host = host;
    this.#onEnd = onEnd;
  }

  get isRunning(): boolean {
    return this.#suite !== undefined;
  }

  get isReading(): boolean {
    return this.#entry !== undefined;
  }

  /** Whether the line is claimed, or undefined where it is not Ginkgo's. */
  read(line: Line): boolean | undefined {
    if (this.#entry && continuesEntry(this.#entry, line.text)) {
      this.#entry.push(line);
      return false;
    }
    if (this.#entry) this.#suite!.stage = "broken";
    this.closeEntry();
    const short = SHORT_BANNER.exec(line.text);
    if (short || BANNER.test(line.text)) return this.#start(line, short);
    const suite = this.#suite;
    if (suite?.stream !== line.stream) return undefined;
    if (suite.stage === "preamble" && PREAMBLE.test(line.text)) return true;
    if (suite.stage === "preamble" || line.text === DIVIDER) suite.stage = "specs";
    return this.#readSummary(suite, line.text) ?? this.#readSpec(line) ??
      this.#readProgress(suite, line, line.text);
  }

  /** Reads the open report on a spec. One in an unknown form stays unclaimed. */
  closeEntry(): void {
    const entry = this.#entry;
    if (!entry) return;
    this.#entry = undefined;
    const [first, ...texts] = entry.map(({ text }) => text);
    const printed = this.#printed.splice(0);
    if (!FAILED_SPEC.test(first)) {
      // Its title, which stands above or below, is worth keeping only beside something that the spec said.
      const isSilent = CALM_SPEC.test(first) && isTitle([...printed, ...entry.slice(1)]);
      return this.#claim(isSilent ? [...printed, ...entry] : []);
    }
    const isAnnounced = isTitle(printed.slice(0, 2)) && texts[0]?.replace(NODE, "") === printed[0].text;
    const own = printed.slice(isAnnounced ? 2 : 0);
    const failure = parseFailedSpec(texts, own.map(({ text }) => withoutMarks(text.replace(SHORT_BANNER, ""))));
    if (!failure) return;
    this.#claim([...printed, ...entry]);
    this.failures.push(failure);
    this.#suite!.failures++;
    this.#suite!.titles.push(texts[0].trim());
  }

  #start(line: Line, short: RegExpExecArray | null): boolean {
    const suite: Suite = {
      stream: line.stream,
      stage: short ? "specs" : "preamble",
      failures: 0,
      titles: [],
      plan: short ? { chosen: Number(short.groups!.chosen), total: Number(short.groups!.total) } : undefined,
      skipped: 0,
      pending: 0,
    };
    this.#suite = suite;
    this.#printed = [];
    const rest = short ? line.text.slice(short[0].length) : "";
    return rest === "" || (this.#readProgress(suite, line, rest) ?? false);
  }

  #readSpec(line: Line): boolean | undefined {
    const { text } = line;
    if (text === DIVIDER || PLAN.test(text) || NOISE.test(text)) return true;
    if (![FAILED_SPEC, CALM_SPEC, NOTED_SPEC].some((pattern) => pattern.test(text))) return undefined;
    this.#entry = [line];
    return false;
  }

  #readProgress(suite: Suite, line: Line, text: string): boolean | undefined {
    const success = suite.plan && SHORT_SUCCESS.exec(text);
    const progress = success ? text.slice(0, success.index) : text;
    const marks = MARKS.test(progress) ? progress : LEADING_MARKS.exec(progress)?.[0] ?? "";
    suite.skipped += marks.split("S").length - 1;
    suite.pending += marks.split("P").length - 1;
    if (marks) this.#printed = [];
    if (success) {
      const { plan, pending } = suite;
      const passed = Math.max(0, Math.min(plan!.chosen, plan!.total - pending - suite.skipped));
      this.#end({ passed, pending, skipped: Math.max(0, plan!.total - pending - passed) }, false);
      return marks + success[0] === text;
    }
    if (text === "" ? this.#printed.length === 0 : marks === text) return true;
    if (marks) this.#host.replace(line, text.slice(marks.length));
    if (text.endsWith("•") || suite.stage === "broken") this.#printed = [];
    else this.#printed.push(line);
    if (this.#printed.length > 2 * UNCLAIMED_LINES) this.#printed.splice(0, UNCLAIMED_LINES);
    return undefined;
  }

  #readSummary(suite: Suite, text: string): boolean | undefined {
    if (RECAP.test(text)) {
      suite.stage = "recap";
      this.#printed = [];
      return true;
    }
    if (suite.stage === "recap" && this.#readRecap(suite, text)) return true;
    const totals = TOTALS.exec(text)?.groups;
    if (!totals) return undefined;
    const { failed = 0, ...counts } = parseCounts(totals.counts);
    const isExplained = failed <= suite.failures;
    this.#end(counts, isExplained && suite.failures > 0);
    // A reason such as a timeout, and a setup that kept all specs from running, are in no count.
    return isExplained && !totals.reason && "passed" in counts;
  }

  /** A failure whose report stayed as it was printed gets its row from the recap. */
  #readRecap(suite: Suite, text: string): boolean {
    const [, state, title] = RECAP_ENTRY.exec(text.trimEnd()) ?? [];
    if (title === undefined) {
      const [, file, line] = text.startsWith("  ") && LOCATION.exec(text.trim()) || [];
      if (file && suite.unplaced) Object.assign(suite.unplaced, { file, line: Number(line) });
      return file !== undefined;
    }
    const index = suite.titles.indexOf(title);
    suite.unplaced = index < 0 ? { id: title.replace(NODE, ""), message: state } : undefined;
    if (suite.unplaced) {
      this.failures.push(suite.unplaced);
      suite.failures++;
    } else suite.titles.splice(index, 1);
    return true;
  }

  #end(counts: Record<string, number>, explainsFailure: boolean): void {
    this.counts = sumCounts(this.counts, counts);
    this.#suite = undefined;
    this.#onEnd(explainsFailure);
  }

  #claim(lines: readonly Line[]): void {
    for (const line of lines) this.#host.claim(line);
  }
}

/** Below the spec's title and place, all of its report is indented. */
function continuesEntry(entry: readonly Line[], text: string): boolean {
  if (text === DIVIDER) return false;
  return entry.length === 1 || text === "" || text.startsWith("  ") || (entry.length === 2 && LOCATION.test(text));
}

/** Whether the lines are a spec's title and its place, and nothing else. */
function isTitle(lines: readonly Line[]): boolean {
  return lines.length === 2 && LOCATION.test(lines[1].text);
}
