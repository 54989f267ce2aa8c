// What tests print among the results of Mocha's spec reporter.
import { isFrame, withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import type { Log, TestRun } from "../kit/mod.ts";
import type { Failure, Host, Line } from "../types.ts";
import { indentOf } from "./runner.ts";

const WARNING = /warn|deprecat|^\(node:\d+\) /i;
/** An indented line of a printed object or list, which is no suite's title. */
const DATA = /^ *(?:["'{}[\]*-]|[\w$]+: )|[,{[:]$/;
/** Where no more passing tests print, somebody may be looking for what they say. */
const FEW_PRINTERS = 10;
const MAX_LINES = 50_000;

interface Print {
  lines: Line[];
  /** Those of the lines that look like the titles of suites, with the blank line above an outermost one. */
  titles: Line[];
  /** The test's place among the failures. */
  failure?: number;
}

/** Mocha prints a result when its test ends, so the lines above a result are that test's or its hooks'. */
export class MochaPrints {
  readonly #prints: Print[] = [];
  #pending: Line[] = [];
  #size = 0;
  #outerSuites = 0;

  add(line: Line): void {
    if (this.#size++ < MAX_LINES) this.#pending.push(line);
  }

  /** Gives the lines since the last result to this one. Those of another stream may have come out of order. */
  endTest(result: Line, failure?: number): void {
    const lines = this.#pending.splice(0).filter(({ stream }) => stream === result.stream);
    const depth = indentOf(result.text);
    // What stands above an outermost suite was printed by the last one's hooks, by a build or by a parallel worker.
    const opening = depth > 2 ? lines.findLastIndex(opensSuite) : -1;
    if (opening >= 0) this.#outerSuites++;
    else if (this.#outerSuites === 0) return;

    const own = lines.slice(Math.max(0, opening - 1));
    const titles = opening < 0 ? [] : own.slice(0, 2);
    let titleIndent = depth - 2;
    for (const line of own.toReversed()) {
      if (titleIndent <= 2) break;
      if (!isTitle(line.text, titleIndent)) continue;
      titles.push(line);
      titleIndent -= 2;
    }
    if (own.length > titles.length) this.#prints.push({ lines: own, titles, failure });
  }

  /** Once the run is whole, puts a failed test's lines under it, and counts those of many passing tests. */
  handOver(run: TestRun, host: Host, hidesPassing: boolean): void {
    const passing = this.#prints.filter(({ failure }) => failure === undefined);
    const isBroad = hidesPassing && this.#outerSuites > 1 && passing.length > FEW_PRINTERS;
    // Mocha does not name its files, but each has a suite of its own as a rule.
    run.files = this.#outerSuites;
    for (const print of this.#prints) {
      if (print.failure !== undefined) run.logs.push(claimFor(run.failures[print.failure], print, host));
      else if (isBroad) run.logs.push(claimAsNoise(print, host));
    }
  }
}

/** A failure's name tells the titles of its suites from the lines that only look like them. */
function claimFor(failure: Failure, { lines }: Print, host: Host): Log {
  for (const line of lines) host.claim(line);
  const isSuite = (text: string) => text.startsWith("  ") && ` > ${failure.id}`.includes(` > ${text.trim()} > `);
  const printed = lines.map(({ text }) => text).filter((text) => !isSuite(text));
  return { lines: withoutLibraryFrames(printed), attributed: true, owner: () => failure };
}

/** A warning stays, with the indented lines under it. */
function claimAsNoise({ lines, titles }: Print, host: Host): Log {
  const hidden: string[] = [];
  let inWarning = false;
  for (const line of lines) {
    const isPrinted = !titles.includes(line);
    inWarning = isPrinted && (WARNING.test(line.text) || (inWarning && /^[\s}\]]/.test(line.text)));
    // A line that has been shown already must not count as hidden.
    if (inWarning || !host.replace(line, line.text)) continue;
    host.claim(line);
    if (isPrinted) hidden.push(line.text);
  }
  return { lines: hidden, attributed: true };
}

function opensSuite({ text }: Line, index: number, lines: readonly Line[]): boolean {
  return lines[index - 1]?.text === "" && isTitle(text, 2);
}

function isTitle(text: string, indent: number): boolean {
  return indentOf(text) === indent && !DATA.test(text) && !isFrame(text);
}
