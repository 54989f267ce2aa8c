import { dedent } from "../helpers/dedent.ts";
import { type ErrorText, readError } from "./error/read-error.ts";

const SYNTAX_ERROR = /^SyntaxError: (.{1,500}?): (.*\((\d+):\d+\):?)$/;

/** Reads the body of a failure that Jest printed. */
export function readJestError(body: readonly string[]): ErrorText {
  const error = readError(withoutRestatement(withoutAdvice(dedent(body))));
  // Source maps make Jest name a frame after what it calls, which misleads.
  const frames = error.frames!.map(({ file, line }) => ({ file, line }));
  const [, file, reason, line] = SYNTAX_ERROR.exec(error.message) ?? [];
  return file
    ? { ...error, frames, file, line: Number(line), message: `SyntaxError: ${reason}` }
    : { ...error, frames };
}

/** A page of general advice stands before every file that does not parse. */
function withoutAdvice(lines: string[]): string[] {
  return lines[0] === "Jest encountered an unexpected token" ? lines.slice(lines.indexOf("Details:") + 1) : lines;
}

/** For Node's assert, Jest prints both values whole and then their diff. */
function withoutRestatement(lines: string[]): string[] {
  const start = lines.findIndex((line) => line.startsWith("Expected value to "));
  const restated = start >= 0 && lines[start + 2] === "Received:" && lines.includes("- Expected", start);
  return restated ? lines.toSpliced(start, 4).filter((line) => line !== "Difference:") : lines;
}
