// What the JavaScript test runners have in common.
import { isFrame, isLibraryFrame } from "../../src/formats/traces/node.ts";
import { BlockReader, linesBefore } from "../kit/mod.ts";
import type { Line } from "../types.ts";

const UNITS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };
const NAME_FILTER = /^(?:-[tgm]|--(?:testNamePattern|test-name-pattern|grep|match|filter))(?:=|$)/;
const VERBOSE = /^(?:--reporter=|--)?verbose$/;
const CARETS = /^ *\| *\^+ *$/;
const EXCERPT = /^ {2,12}(?:\d+ ?\|(?: |$)|\| *\^+ *$)/;
/** How far back the end of an error is looked for. */
const HEADLESS_LINES = 100;
const PRINTED_LINES = 30;
/** Suites nest no deeper than this. */
const MAX_TITLES = 16;

/** Tells the first of a runner's own lines among those that came before its reader woke. */
type IsOwn = (text: string, index: number, texts: string[]) => boolean;

/** The reader of a runner that may be met in the middle of its run, as behind `tail`. */
export abstract class RunnerReader extends BlockReader {
  override read(line: Line): boolean {
    // This is how `grep -A` marks a gap.
    if (line.text !== "--" || !this.host.partial || !this.run.started) return super.read(line);
    this.closeBlock();
    return true;
  }

  /** Whether the line shows a filter, and a command that is likely to run tests. */
  protected get mayBeFragment(): boolean {
    return Boolean(this.host.partial) && (this.host.args !== undefined || this.host.mentions(/test|spec/));
  }

  protected get picksByName(): boolean {
    return this.host.mentions(NAME_FILTER);
  }

  /** Starts a run at a line that is surely the runner's, and reads it after the unclaimed lines that led up to it. */
  protected catchUp(line: Line, isOwn: IsOwn): boolean {
    const earlier = linesBefore(this.host);
    const found = earlier.map(({ text }) => text).findIndex(isOwn);
    const start = found < 0 ? earlier.length : found;
    this.inRun();
    if (this.host.partial) this.#trimHeadlessError(earlier.slice(0, start));
    for (const previous of earlier.slice(start)) if (this.read(previous)) this.host.claim(previous);
    return this.read(line);
  }

  /** A test may print without a line break, and the runner's next line then follows at once. What it printed stays. */
  protected readBehindPrint(line: Line, own: RegExp): boolean {
    const at = line.text.search(own);
    const isOwn = at > 0 && this.readLine({ ...line, text: line.text.slice(at) });
    if (isOwn) this.host.replace(line, line.text.slice(0, at));
    return isOwn;
  }

  /** The unclaimed lines before the one being read, nearest first, as far as a test's prints may reach. */
  protected recentLines(): Line[] {
    return linesBefore(this.host, PRINTED_LINES).reverse();
  }

  protected override endRun(): void {
    this.run.namesAsked = this.picksByName && this.host.mentions(VERBOSE);
    super.endRun();
  }

  /** The end of an error whose beginning was cut off stays as it is, but for library frames and the source around. */
  #trimHeadlessError(lines: readonly Line[]): void {
    const end = lines.slice(-HEADLESS_LINES);
    const texts = end.map(({ text }) => text);
    const first = texts.findIndex((text) => isFrame(text) || CARETS.test(text));
    if (first < 0) return;
    const hasExcerpt = texts.some((text) => CARETS.test(text));
    texts.forEach((text, index) => {
      const isAround = hasExcerpt && EXCERPT.test(text) && !CARETS.test(texts[index + 1] ?? "");
      if (isAround || isLibraryFrame(text) || (text === "" && index > first)) this.host.claim(end[index]);
    });
  }
}

/** A tree of suites and tests, two columns a level. A suite's title shows as one only by the test under it. */
export class TestTree {
  /** The lines since the last test, nearest first. */
  gap: Line[] = [];
  #path: string[] = [];

  skip(line: Line): void {
    this.gap = [line, ...this.gap.slice(0, MAX_TITLES)];
  }

  /** Takes a test's line. Gives the titles that stand directly above it, nearest first, and all of its suites. */
  add(test: string): { titles: Line[]; suites: string[] } {
    const titles: Line[] = [];
    const depth = indentOf(test) / 2 - 1;
    for (const line of this.gap) {
      const level = depth - titles.length - 1;
      if (level < 0 || indentOf(line.text) !== 2 * level + 2 || isFrame(line.text)) break;
      titles.push(line);
      this.#path[level] = line.text.trim();
    }
    this.gap = [];
    return { titles, suites: this.#path.slice(0, depth).filter(Boolean) };
  }
}

/** A test's name behind its project's, which stands between bars so that it is not taken for a part of the name. */
export function inProject(project: string, name: string): string {
  return project && name ? `|${project}| ${name}` : name;
}

export function withoutProject(id: string): string {
  return id.replace(/^\|[^|]+\| /, "");
}

/** The width of a line's indentation; endless for a blank line, which fits into any block. */
export function indentOf(text: string): number {
  const indent = text.search(/\S/);
  return indent < 0 ? Infinity : indent;
}

/** Reads the duration at the start of a text: `45ms`, `2.5 s`, `1m3s`. */
export function parseSeconds(text: string): number {
  let seconds = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+) ?(ms|[smh])/gy)) seconds += Number(amount) * UNITS[unit];
  return seconds;
}
