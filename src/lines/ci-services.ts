import type { Origin } from "./types.ts";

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

  /** Takes the next lines, in which `textStart` is then asked about each line in turn. */
  load(lines: string): void {
    this.#lines = lines;
    for (const place of [this.#tabs, this.#bars, this.#dollars]) place.load(lines);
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
    if (next === 0 && (this.#hasScripts || this.#dollars.from(at) < reach)) {
      // An announcement keeps its `$ command`, as pnpm prints it for a single package.
      next = this.#afterNamed(PNPM_SCRIPT, at, ([prefix, name]) => prefix === name, true);
      this.#hasScripts ||= next > 0;
    }
    if (next > 0) return next;

    let wordEnd = at;
    while (wordEnd < reach && lines.charCodeAt(wordEnd) !== 0x20) wordEnd++;
    const last = lines.charCodeAt(wordEnd - 1);
    if (last === 0x3a) return this.#afterNamed(TURBO_TASK, at, (found) => found[2] !== undefined, true);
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
