import { dedent } from "../kit/mod.ts";
import type { Failure } from "../types.ts";

/** The line over a failed assertion; MSVC builds put the message on it. */
export const ASSERTION = /^(?:(?:(.+):(\d+)|unknown file): Failure|(?:(.+)\((\d+)\)|unknown file): error: (.*))$/;

/** Says that a number is itself. */
const LITERAL = /^(-?[\d.]+) evaluates to \1(?:,|, and|\.)$/;

/** Reads the lines of a failed GoogleTest test: one failure for each place that failed. */
export function readAssertions(id: string, lines: readonly string[]): Failure[] {
  const output: string[] = [];
  const places = new Map<string, { file?: string; line?: number; body: string[] }>();
  let body = output;
  for (const text of lines) {
    const match = ASSERTION.exec(text);
    if (!match) {
      body.push(text);
      continue;
    }
    const [file, line, message] = [match[1] ?? match[3], match[2] ?? match[4], match[5]];
    const key = `${file}:${line}`;
    if (!places.has(key)) places.set(key, { file, line: line ? Number(line) : undefined, body: [] });
    body = places.get(key)!.body;
    if (message) body.push(message);
  }
  if (places.size === 0) return [{ id, message: "FAILED", output: dedent(output) }];
  return [...places.values()].map(({ body, ...place }, index) => ({
    id,
    ...place,
    ...readBody(body),
    output: index === 0 ? dedent(output) : undefined,
  }));
}

function readBody(body: string[]): Pick<Failure, "message" | "details" | "diff"> {
  const start = body.indexOf("With diff:");
  let diff: string[] | undefined;
  if (start >= 0) {
    const length = body.slice(start + 1).findIndex((text) => !/^[ +@-]/.test(text));
    diff = body.splice(start, length < 0 ? Infinity : length + 1).slice(1);
  }
  const lines: string[] = [];
  body.forEach((text, index) => {
    if (LITERAL.test(text)) return;
    if (!text.startsWith("    Which is: ") || lines.length === 0) return void (text !== "" && lines.push(text));
    // A diff holds both values.
    if (!diff || index > start) lines[lines.length - 1] += ` ${text.trim()}`;
  });
  // `FAIL()` says only "Failed" before the user's message.
  if (lines[0] === "Failed" && lines.length > 1) lines.shift();
  const [message = "Failure", ...details] = lines;
  return { message, details: details.map((text) => text.replace(/^ {2}(?! )/, "")), diff };
}
