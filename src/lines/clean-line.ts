import { matters } from "../text/matters.ts";
import { startsJson } from "../text/starts-json.ts";

const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()*+][0-9A-Z]|[78=>DEMc])/g;
const COLOUR = /\x1b\[[\d;]*m/g;
const LINE_START = /\r|\x1b\[[01]?G/;
const ERASES = /\x1b\[[02]?K/;
const PROGRESS = /\d ?%|\d ?\/ ?\d|\d ?[kKMG]i?B|\bETA\b|[\u2580-\u259f\u2800-\u28ff]|[=#]{2}>|\.\.\.$|^[-\\|/](?: |$)/;

/** Only a line with one of these has anything that `cleanLine` would take out. */
export const CONTROLS = ["\x1b", "\r", "\b"];

/** Unlike other escape codes, colour can be taken out of many lines at once. */
export function withoutColour(text: string): string {
  return text.includes("\x1b") ? text.replace(COLOUR, "") : text;
}

export function stripEscapes(text: string): string {
  const stripped = text.replace(ESCAPES, "");
  return stripped.includes("\b") ? applyBackspaces(stripped) : stripped;
}

/**
 * Takes escape codes and redrawn progress out of a line. Text that was overwritten but is not known to be progress
 * stays, as a line of its own.
 */
export function cleanLine(line: string): string[] {
  if (!LINE_START.test(line)) return [stripEscapes(line)];
  const frames = line.split(LINE_START);
  const shapes: string[] = [];
  const shapeOf = (index: number) => shapes[index] ??= texts[index].replace(/[\d\s]+/g, "");
  const isRedrawn = (index: number) => texts[index] !== "" && shapeOf(index + 1).startsWith(shapeOf(index));
  const texts = frames.map(stripEscapes);
  // Records that end with a bare carriage return look alike, as redraws do, but each is data.
  if (startsJson(texts[0])) return texts.at(-1) === "" ? texts.slice(0, -1) : texts;
  const last = texts.findLastIndex((text) => text.trim() !== "");
  const kept = texts.filter((text, index) => {
    if (index >= last) return index === last;
    const progress = text.trim() === "" || PROGRESS.test(text) || ERASES.test(frames[index] + frames[index + 1]) ||
      isRedrawn(index) || (index > 0 && isRedrawn(index - 1));
    return !progress || (matters(text) && !isRedrawn(index));
  });
  return kept.length > 0 ? kept : [""];
}

function applyBackspaces(text: string): string {
  const shown: string[] = [];
  for (const character of text) character === "\b" ? shown.pop() : shown.push(character);
  return shown.join("");
}
