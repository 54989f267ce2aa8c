// Makes an adapter of a user's file, with limits on its patterns' time and on what a project's may take.
import type { RE2JS } from "re2js";
import { diagnostics, type Groups, type Pattern } from "../../../adapters/kit/mod.ts";
import type { AdapterEntry, Host, Line, Reader } from "../../../adapters/types.ts";
import { namesCommand } from "../../config/resolve-settings.ts";
import { isErrorLine } from "../../rank/drop-rules.ts";
import type { Plan } from "../../shell/plan.ts";
import type { AdapterFile, UserRule } from "./file.ts";

/** An adapter is given up once its patterns have taken this much longer than the allowance for each match. */
const MAX_OVERRUN_MS = 1000;
const ALLOWANCE_MS = 0.1;

/** How many of the latest noise lines a project's adapter remembers until the exit status is known. */
const MAX_PENDING = 100_000;

/** Words that only join the parts of a diagnostic. */
const JOINING_WORD = /^(?:at|in|on|of|file|line|col|column)$/i;

/** Where each named group that took part in a match starts and ends. */
type Captures = [name: string, from: number, to: number][];

/** Is told of each line that a rule matches. */
export type OnMatch = (rule: UserRule, text: string) => void;

/** Whether the command line names one of a file's commands. */
export function isCalled({ commands }: AdapterFile, plan: Plan): boolean {
  return commands.some((command) => namesCommand(command, plan));
}

/** With `readsAll` it is offered every line; otherwise those from its first cue on. */
export function toEntry(file: AdapterFile, readsAll: boolean, onMatch?: OnMatch): AdapterEntry {
  const createReader = (host: Host) => new UserReader(host, file, onMatch);
  return {
    name: file.name,
    commands: file.commands,
    cues: file.cues,
    readsAll,
    load: () => Promise.resolve({ createReader }),
  };
}

class UserReader implements Reader {
  readonly state = "running";
  readonly #host: Host;
  readonly #file: AdapterFile;
  readonly #onMatch: OnMatch | undefined;
  readonly #diagnostics: Reader;
  readonly #noise: Pattern;
  /** The kind of rule that last matched the line being read. */
  #matched: UserRule["key"] | undefined;
  #leftMs = MAX_OVERRUN_MS;
  #pendingNoise: Line[] = [];

  constructor(host: Host, file: AdapterFile, onMatch: OnMatch | undefined) {
    this.#host = host;
    this.#file = file;
    this.#onMatch = onMatch;
    this.#noise = this.#pattern("noise");
    this.#diagnostics = diagnostics({
      tool: file.name,
      severity: file.severity,
      patterns: [this.#pattern("diagnostics")],
      heading: file.rules.some(({ key }) => key === "heading") ? this.#pattern("heading") : undefined,
      detail: this.#pattern("detail"),
      summary: this.#pattern("summary"),
    }).createReader(host);
  }

  read(line: Line): boolean {
    this.#matched = undefined;
    const claimed = this.#diagnostics.read(line);
    if (!this.#file.isProject) return claimed || this.#noise.test(line.text);
    // The kit would also drop a summary and source excerpts.
    if (claimed) return line.text === "" || (this.#matched !== undefined && this.#matched !== "summary");
    if (this.#noise.test(line.text)) this.#pendingNoise.push(line);
    if (this.#pendingNoise.length > 2 * MAX_PENDING) this.#pendingNoise.splice(0, MAX_PENDING);
    return false;
  }

  finish(): void {
    // Any line of a failed run could be its reason.
    if (this.#host.passed?.()) { for (const line of this.#pendingNoise) this.#host.claim(line); }
    this.#diagnostics.finish();
  }

  /** All rules of a kind as one pattern. */
  #pattern(key: UserRule["key"]): Pattern {
    const rules = this.#file.rules.filter((rule) => rule.key === key);
    const exec = (text: string) => {
      for (const rule of rules) {
        const captures = this.#match(rule, text);
        const groups = captures && this.#groupsOf(captures, key, text);
        if (!groups) continue;
        this.#matched = key;
        this.#onMatch?.(rule, text);
        return { groups };
      }
      return null;
    };
    return { exec, test: (text) => exec(text) !== null };
  }

  #match({ pattern, source }: UserRule, text: string): Captures | undefined {
    const start = performance.now();
    const captures = capturesOf(pattern, text);
    this.#leftMs += ALLOWANCE_MS - (performance.now() - start);
    if (this.#leftMs < 0) throw new Error(`the pattern at ${source} is too slow`);
    return captures;
  }

  /** What a match gives the report; undefined where the line has to stay as it is. */
  #groupsOf(captures: Captures, key: UserRule["key"], text: string): Groups | undefined {
    const { isProject, name } = this.#file;
    const groups: Groups = Object.fromEntries(captures.map(([group, from, to]) => [group, text.slice(from, to)]));
    const { line = "", column = "", severity = this.#file.severity } = groups;
    if (!/^\d{0,9}$/.test(line) || !/^\d{0,9}$/.test(column) || !/^\S{1,12}$/.test(severity)) return undefined;
    if (key === "diagnostics" && !groups.message) groups.message = text.trim();
    if (!isProject) return key === "summary" ? { verdict: text, ...groups } : groups;

    const losesWords = () => uncapturedWords(captures, text).some((word) => !JOINING_WORD.test(word) && word !== name);
    if (key === "summary") return {};
    if (key === "heading") return losesWords() ? undefined : groups;
    if (key === "diagnostics") {
      const isPlayedDown = !/^[ef]/i.test(severity) && isErrorLine(text);
      return isPlayedDown ? undefined : { ...groups, message: losesWords() ? text.trim() : groups.message };
    }
    return isErrorLine(text) ? undefined : {};
  }
}

/** A `Matcher` would go over a line twice, and a test without groups is faster still. */
function capturesOf(pattern: RE2JS, text: string): Captures | undefined {
  if (pattern.groupCount() === 0) return pattern.test(text) ? [] : undefined;
  const bounds: ArrayLike<number> | null = pattern.re2().findSubmatchIndex(text);
  if (!bounds) return undefined;
  return Object.entries(pattern.namedGroups())
    .map(([name, group]): Captures[number] => [name, bounds[2 * group], bounds[2 * group + 1]])
    .filter(([, from]) => from >= 0);
}

function uncapturedWords(captures: Captures, text: string): string[] {
  let rest = text;
  for (const [, from, to] of captures) rest = rest.slice(0, from) + " ".repeat(to - from) + rest.slice(to);
  return rest.match(/[\p{L}\p{N}_]+/gu) ?? [];
}
