const TIME = String.raw`\ufeff?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.`;

/** GitHub Actions and Azure Pipelines give seven decimals; GitLab gives six and then the stream. */
export const CI_TIMESTAMP = new RegExp(String.raw`${TIME}(?:\d{7}Z(?: |$)|\d{6}Z [\da-f]{2}[OE](?:[ +]|$))`);

/** A line that opens or closes a group, or the tag that a runner puts before a message. */
const MARKER = String.raw`##\[(?:group|endgroup|section|command|debug|notice|warning|error)\]|::(?:end)?group::` +
  String.raw`|travis_(?:fold|time):(?:start|end):\S*|section_(?:start|end):\d+:\S*`;

/** The output of a step of `docker build`, and of a service of `docker compose`. */
const CONTAINER = String.raw`#\d+ \d+\.\d+(?: |$)|[a-z][\w.-]{0,80}[-_]\d+ {1,80}\|(?: |$)`;

const PART = new RegExp(`${CI_TIMESTAMP.source}|${MARKER}|${CONTAINER}`, "y");

/** `gh run view --log` puts the job and the step before the timestamp. */
const JOB_AND_STEP = new RegExp(String.raw`^[^\t]{1,300}\t[^\t]{1,300}\t(?=${TIME}\d{7}Z)`);

/** Lines that announce prefixes which could otherwise be any text: turbo's tasks, and containers with their own names. */
const ANNOUNCEMENT = /([^\s:]{1,100}:\S{1,100}:) (?:cache (?:miss|hit|bypass)\b|> \S+@)|Attaching to ([\w., -]+)$/y;
const ANNOUNCING = ["cache", "@", "Attaching"];
const NAMED = /(\S{1,200})( {1,80}\|)?(?: |$)/y;
const MAX_NAMES = 10_000;

/** `pnpm -r` announces a script as `packages/a test$ vitest`, and then puts `packages/a test: ` before its lines. */
const SCRIPT_NAME = String.raw`(?!\d)([\w.@/\\-]{1,100}) [\w:.-]{0,100}\w`;
const SCRIPT = new RegExp(String.raw`(${SCRIPT_NAME})(?:(?=\$ \S)|:(?: |$))`, "y");
const TASK = new RegExp(String.raw`(?:^|[ \]])(?:(${SCRIPT_NAME})(?:: ?)?|([^\s:#]+:\S+): ?)$`);

const LANE = /(?:^| )(#\d+(?= )|[\w.-]+(?= +\|))/;

/** One package's script under turbo or `pnpm -r`. */
export interface Task {
  name: string;
  /** The folder that it runs in, where the prefix tells. */
  folder?: string;
}

/** The task that a prefix names. */
export function taskOf(prefix: string): Task | undefined {
  // A timestamp, a build step and a container end with a space too, but not after a colon.
  const end = prefix.length - 1;
  if (end < 1 || (prefix.charCodeAt(end) === 0x20 && prefix.charCodeAt(end - 1) !== 0x3a)) return undefined;
  const found = TASK.exec(prefix);
  return found ? { name: found[1] ?? found[3], folder: found[2]?.replaceAll("\\", "/") } : undefined;
}

/** The build step, container or task that a prefix names. Lines of several lanes may be interleaved. */
export function laneOf(prefix: string): string | undefined {
  return taskOf(prefix)?.name ?? LANE.exec(prefix)?.[1];
}

/** Finds what a CI service, a container or a task runner puts before each line of one stream. */
export class CiPrefixes {
  readonly #names = new Set<string>();
  readonly #scripts = new Set<string>();
  #tabs = true;
  #bars = true;
  #announces = true;
  #announcesScript = true;

  /** Looks over all lines up to the next survey, which rules out most prefixes sooner than a look at each. */
  survey(lines: string): void {
    this.#tabs = lines.includes("\t");
    this.#bars = lines.includes("|");
    this.#announces = ANNOUNCING.some((word) => lines.includes(word));
    this.#announcesScript = lines.includes("$") && lines.includes("$ ");
  }

  /** The length of a line's prefix, or 0. Prefixes nest, as when a CI job runs `docker build`. */
  lengthIn(text: string): number {
    let length = this.#tabs && text.includes("\t") ? JOB_AND_STEP.exec(text)?.[0].length ?? 0 : 0;
    for (let depth = 0; depth < 4 && length < text.length; depth++) {
      const end = this.#afterPart(text, length) || this.#afterScript(text, length) || this.#afterName(text, length);
      if (end === length) break;
      length = end;
    }
    return length;
  }

  #afterPart(text: string, start: number): number {
    if (!this.#mayStartPart(text, start)) return 0;
    PART.lastIndex = start;
    return PART.test(text) ? PART.lastIndex : 0;
  }

  /** Rules out most lines in a fraction of the time that the pattern takes. */
  #mayStartPart(text: string, at: number): boolean {
    const code = text.charCodeAt(at);
    if (code >= 0x30 && code <= 0x39) {
      return text.length > at + 26 && (text.charCodeAt(at + 26) === 0x5a || text.charCodeAt(at + 27) === 0x5a);
    }
    if (code >= 0x61 && code <= 0x7a) return code === 0x73 || code === 0x74 || (this.#bars && text.includes("|", at));
    return code === 0x23 || code === 0x3a || code === 0xfeff;
  }

  /** An announcement keeps its `$ command`, as pnpm prints it for a single package. */
  #afterScript(text: string, start: number): number {
    if (this.#scripts.size === 0 && !(this.#announcesScript && text.includes("$ "))) return 0;
    SCRIPT.lastIndex = start;
    const [prefix, name] = SCRIPT.exec(text) ?? [];
    if (!name) return 0;
    if (prefix === name && this.#scripts.size < MAX_NAMES) this.#scripts.add(name);
    return this.#scripts.has(name) ? SCRIPT.lastIndex : 0;
  }

  #afterName(text: string, start: number): number {
    if (!this.#announces && this.#names.size === 0) return start;
    // Nearly every line is ruled out by the end of its first word, which is quicker than the pattern.
    const wordEnd = text.charCodeAt(Math.max(start, text.indexOf(" ", start) - 1));
    if (wordEnd !== 0x3a && wordEnd !== 0x67 && this.#names.size === 0) return start;
    ANNOUNCEMENT.lastIndex = NAMED.lastIndex = start;
    const announced = ANNOUNCEMENT.exec(text);
    if (announced) this.#learn(announced);
    const named = this.#names.size > 0 && NAMED.exec(text);
    return named && this.#names.has(named[2] ? `${named[1]}|` : named[1]) ? NAMED.lastIndex : start;
  }

  #learn([, task, containers]: RegExpExecArray): void {
    const names = task ? [task] : containers.split(", ").map((name) => `${name}|`);
    for (const name of names) if (this.#names.size < MAX_NAMES) this.#names.add(name);
  }
}
