// What quicktest prints for a failed check: labels, each above its indented value, and last a stack.
import type { Failure, Frame, Place } from "../types.ts";

interface Field {
  label: string;
  value: string[];
}

const LABEL = /^\S.*:$/;
const FRAME = /^(?<file>\S.*\.go):(?<line>\d+)$/;
const DIFF = /^(?:line )?diff \(-\w+ \+\w+\):$/;
const COMPARED = /^(?:got|want):$/;
const INDENT = "  ";

export function isQuicktest(lines: readonly string[]): boolean {
  return parseFields(lines) !== undefined;
}

/** `logged` is the place that Go printed. Older versions of quicktest give their own file there. */
export function parseQuicktest(lines: readonly string[], logged: Place): Omit<Failure, "id"> | undefined {
  const fields = parseFields(lines);
  if (!fields) return;
  const frames = parseStack(fields.pop()!.value);
  const place = frames.find(({ file, line }) => line === logged.line && file.endsWith(logged.file!)) ?? frames[0];
  const diff = fields.find(({ label }) => DIFF.test(label));
  // The diff stands in for values of many lines.
  const shown = fields.filter((field) =>
    field !== diff && !(diff && COMPARED.test(field.label) && field.value.length > 1)
  );
  // The legend comes last, since the diff is shown after the details.
  const [message, ...details] = [...shown.flatMap(spellOut), ...diff ? [diff.label] : []];
  const { file, line, statement } = place;
  return { file, line, statement, message, details, diff: diff?.value, frames: frames.filter((at) => at !== place) };
}

function parseFields(lines: readonly string[]): Field[] | undefined {
  const fields: Field[] = [];
  for (const text of lines) {
    if (LABEL.test(text)) fields.push({ label: text, value: [] });
    else if (text.startsWith(INDENT) && fields.length > 0) fields.at(-1)!.value.push(text.slice(INDENT.length));
    else if (text !== "") return;
  }
  const last = fields.at(-1);
  return fields.length > 1 && last!.label === "stack:" && FRAME.test(last!.value[0] ?? "") ? fields : undefined;
}

function parseStack(lines: readonly string[]): Frame[] {
  const frames: Frame[] = [];
  for (const text of lines) {
    const place = FRAME.exec(text)?.groups;
    if (place) frames.push({ file: place.file, line: Number(place.line), statement: [] });
    else frames.at(-1)!.statement!.push(text.slice(INDENT.length));
  }
  return frames;
}

function spellOut({ label, value }: Field): string[] {
  if (label === "error:" && value.length > 0) return value;
  return value.length === 1 ? [`${label} ${value[0]}`] : [label, ...value.map((text) => INDENT + text)];
}
