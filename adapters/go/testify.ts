import type { Failure, Frame } from "../types.ts";
import { condenseTraces } from "./printed-traces.ts";

const FIELD = /^\t(?:(?<label>[A-Z][\w ]*):)? *\t(?<value>.*)$/;
const FRAME = /^(?<file>.+):(?<line>\d+)$/;
const VALUE = /^(?:expected|actual {2}): /;
/** Up to this length two values are easier to compare than their diff, and beyond it harder. */
const SHORT_VALUE = 100;

/** Reads the labelled fields of a failed testify assertion. */
export function parseTestify(lines: readonly string[]): Omit<Failure, "id"> | undefined {
  if (!lines[0]?.startsWith("\tError Trace:")) return;
  const frames: Frame[] = [];
  const error: string[] = [];
  const notes: string[] = [];
  let label = "";
  for (const text of lines) {
    const field = FIELD.exec(text)?.groups;
    label = field?.label ?? label;
    const frame = label === "Error Trace" ? FRAME.exec(field?.value.trim() ?? "")?.groups : undefined;
    if (frame) frames.push({ file: frame.file, line: Number(frame.line) });
    else if (label === "Error") error.push(field?.value ?? text);
    else if (!field || label !== "Test") notes.push(field?.value ?? text);
  }

  const diffStart = error.findIndex((text, index) => text === "Diff:" && error[index + 1] === "--- Expected");
  const [message = "", ...body] = diffStart < 0
    ? condenseTraces(error.map((text) => text.replace(/^\tPanic stack:\t/, "")))
    : error.slice(0, diffStart);
  const prefersDiff = diffStart >= 0 && body.some((text) => VALUE.test(text) && text.length > SHORT_VALUE);
  const details = [...body.filter((text) => !(prefersDiff && VALUE.test(text))), ...notes].filter((text) =>
    text.trim()
  );
  const diff = prefersDiff ? error.slice(diffStart + 1) : undefined;
  // A message such as `Received unexpected error:` says nothing without the line that completes it.
  const completion = message.endsWith("error:") ? ` ${details.shift() ?? ""}` : "";
  return { message: (message + completion).trimEnd(), details, diff, frames };
}
