// pytest-pretty names each failure as it happens, draws the short summary as a table, and gives each total a line.
import type { Line } from "../types.ts";
import type { Mention } from "./pytest-failures.ts";
import { readTotals, type Totals } from "./pytest-progress.ts";

export const TABLE_TITLE = /^ +Summary of Failures *$/;
export const TABLE_ROW = /^[┏┃┡│└].*[┓┃┩│┘]$/;
const RESULTS = /^Results \((\d+\.\d\d)s\):$/;
const TOTAL = /^ +(?:\d+(?:\/\d+)?|no) [a-z]/;
const FAILURE = /^(\S+\.py):\d+ ([\w.]+)(\[.*?\])?(?: - (.*…))?(?: +\[[ \d%/]+\])?$/;

/** The lines of the totals. Only the next line, or the end of the output, shows that they are complete. */
export class Results {
  readonly lines: Line[];

  private constructor(heading: Line) {
    this.lines = [heading];
  }

  static open(line: Line): Results | undefined {
    return RESULTS.test(line.text) ? new Results(line) : undefined;
  }

  read(line: Line): boolean {
    const isTotal = line.stream === this.lines[0].stream && TOTAL.test(line.text);
    if (isTotal) this.lines.push(line);
    return isTotal;
  }

  get totals(): Totals | undefined {
    const [heading, ...counts] = this.lines.map(({ text }) => text.trim());
    return readTotals(`${counts.join(", ")} in ${RESULTS.exec(heading)![1]}s`);
  }
}

/** Completes the latest `F` or `E` from the line that follows it. False for any other line. */
export function nameFailure(text: string, mention: Mention): boolean {
  const [line, definedIn, name, parameters = "", message] = FAILURE.exec(text) ?? [];
  if (!line) return false;
  const id = name.replaceAll(".", "::") + parameters;
  // An inherited test runs in another file than the one that defines it.
  if (!mention.nodeId.includes("::")) mention.nodeId = `${mention.nodeId || definedIn}::${id}`;
  else if (!mention.nodeId.endsWith(`::${id}`)) return false;
  if (message) mention.text = [message];
  return true;
}
