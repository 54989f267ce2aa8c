import { plural } from "../../src/text/plural.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const RULE = /^-{4,}(?:\|-{4,}){5}\|?$/;
const HEADER = /^File +\| +% Stmts \| +% Branch \|/;
/** The widths of the columns tell it from other tables of numbers. */
const ROW = /^ +[^|]{1,300}((?:\| (?=[ \d.]{7,8} \|) *[\d.]+ ){4})\|[ \d,.-]*$/;
const FULL = /^(?:\| +100 ){4}$/;
const UNTOUCHED = /^\| +0 (?:\| +(?:0|100) ){2}\| +0 $/;
const ASKS_FOR_COVERAGE = /cov|\b(?:c8|nyc)\b/i;
/** More files than this that no test touched show a run of only a few tests. */
const FEW_UNTOUCHED = 10;

/** Whether a line is a file's or a folder's row in the table. */
export function isCoverageRow(text: string): boolean {
  return ROW.test(text);
}

export function asksForCoverage(host: Host): boolean {
  return host.mentions(ASKS_FOR_COVERAGE);
}

/** Reads Istanbul's table, which Jest, Vitest, c8 and nyc print. Rows with something to tell stay as they are. */
export function createReader(host: Host): Reader {
  return new CoverageReader(host);
}

class CoverageReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  #full = 0;
  #untouched: Line[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const { text } = line;
    const cells = ROW.exec(text)?.[1];
    const isRule = RULE.test(text);
    if (!cells && !isRule && !HEADER.test(text) && !text.startsWith("All files ")) {
      this.finish();
      return false;
    }
    this.state = "running";
    if (cells && FULL.test(cells)) {
      this.#full++;
      return true;
    }
    if (cells && UNTOUCHED.test(cells)) this.#untouched.push(line);
    if (!isRule) this.#host.replace(line, text.replace(/(?<=\S) +\| */g, " | ").trimEnd());
    return isRule;
  }

  finish(): void {
    const isNarrowRun = this.#untouched.length > FEW_UNTOUCHED && !asksForCoverage(this.#host);
    const untouched = isNarrowRun ? this.#untouched : [];
    for (const line of untouched) this.#host.claim(line);
    const counted = [[this.#full, "100%"], [untouched.length, "0%"]] as const;
    const omitted = counted.flatMap(([count, share]) => count > 0 ? `${plural(count, "row")} at ${share}` : []);
    if (omitted.length > 0) this.#host.report({ tool: "coverage", verdict: `${omitted.join(" and ")} omitted` });
    this.#full = 0;
    this.#untouched = [];
    this.state = "idle";
  }
}
