import { dedent } from "../kit/mod.ts";
import { type ErrorText, readError } from "./error/read-error.ts";

/** Messages of Babel and ts-jest, which hold their place. */
const PLACED = [
  /^(?<kind>SyntaxError: )(?<file>.{1,500}?): (?<reason>.*\((?<line>\d+):\d+\):?)$/,
  /^(?<file>\S+):(?<line>\d+):\d+ - (?<reason>error TS\d+: .*)$/,
];

/** Reads the body of a failure that Jest printed. */
export function readJestError(body: readonly string[]): ErrorText {
  const error = readError(withoutRestatement(withoutAdvice(dedent(body))));
  // Source maps make Jest name a frame after what it calls, which misleads.
  const frames = error.frames!.map(({ file, line }) => ({ file, line }));
  const placed = PLACED.map((pattern) => pattern.exec(error.message)?.groups).find(Boolean);
  if (!placed) return { ...error, frames };
  const { kind = "", file, line, reason } = placed;
  return { ...error, frames, file, line: Number(line), message: kind + reason };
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
