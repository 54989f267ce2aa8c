import { matters } from "../text/matters.ts";
import type { Row } from "./types.ts";

const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()*+][0-9A-Z]|[78=>DEMc])/g;
const COLOUR = /\x1b\[[\d;]*m/g;
const LINE_START = /\r|\x1b\[[01]?G/;
const ERASES = /\x1b\[(?:[012]?K|\d*[AJ])/;

/** A bar or a spinner, which no record of data looks like. */
const GAUGE = /[\u2580-\u259f\u2800-\u28ff\u2501]|[=#]{2}>|[[|][=#]+[ .-]*[\]|]|^[-\\|/](?: |$)|\bETA\b|\bi?t\/s\]/;

/** A share of the work, or a rate. */
const AMOUNT = /\d ?%|(?<![\d/])\d+ ?(?:\/|of) ?\d+(?![\d/])|\d ?[kKMG]i?B/;

/** Fields that are set apart by a tab, or by a comma, semicolon or bar with no space, and JSON. */
const RECORD = /\t|[^\s\d][,;|]\S|\S[,;|][^\s\d]|\d[,;|](?!\d{3}\b)\d|^\ufeff?[[{]["{[]/;

/** Only a line with one of these has anything that `cleanLine` would take out. */
export const CONTROLS = ["\x1b", "\r", "\b"];

/** Unlike other escape codes, colour can be taken out of many lines at once. */
export function withoutColour(text: string): string {
  return text.includes("\x1b") ? text.replace(COLOUR, "") : text;
}

/** A captured line from an offset in its text on, with its escape codes made readable. */
export function spellEscapeCodes({ raw, prefix }: Row, from: number): string {
  const start = new RegExp(`^(?:(?:${ESCAPES.source})*[^\\x1b]){${prefix.length + from}}`);
  return raw.replace(start, "").replace(/\r?\n$/, "").replaceAll("\x1b", "\\x1b");
}

/** curl draws its meter wherever the body has got to, and ends the last one with a line break of its own. */
const CURL_METER = /\r(?=[ \d]{2}\d [ \d.]{4}[\dkMGTP] )[ \d.:kMGTPdh-]{78}/g;

/** Whether a line of a body goes on in the next line, since curl's meter has broken it. */
export function endsInCurlMeter(line: string): boolean {
  return withoutCurlMeter(line) !== line && line.slice(-80, -1).replace(CURL_METER, "") === "";
}

/** A line of a body without the meter. A line that is only the meter is left to curl's adapter. */
export function withoutCurlMeter(line: string): string {
  const body = line.replace(CURL_METER, "");
  return body === "" || body === "\n" ? line : body;
}

export function stripEscapes(text: string): string {
  const stripped = text.replace(ESCAPES, "");
  return stripped.includes("\b") ? applyBackspaces(stripped) : stripped;
}

/**
 * Takes escape codes and redrawn progress out of a line. A carriage return also ends the rows of some files, so text
 * before one goes only where something shows that it was drawn over. Any other stays, as a line of its own.
 */
export function cleanLine(line: string): string[] {
  if (!LINE_START.test(line)) return [stripEscapes(line)];
  const frames = line.split(LINE_START);
  const texts = frames.map(stripEscapes);
  const filled = [...texts.keys()].filter((index) => texts[index].trim() !== "");
  const shapes = filled.map((index) => texts[index].replace(/[\d\s]+/g, ""));
  // No file starts a row with its line ending, but a program that redraws often does.
  const startsAtMargin = filled[0] > 0;
  const kept = filled.filter((index, at) => {
    if (at === filled.length - 1) return true;
    const text = texts[index];
    const isRedrawn = shapes[at + 1].startsWith(shapes[at]);
    if (!isRedrawn && matters(text)) return true;
    const isErased = frames.slice(index, filled[at + 1] + 1).some((frame) => ERASES.test(frame) || /^ +$/.test(frame));
    if (isErased || GAUGE.test(text)) return false;
    const isAlike = isRedrawn || shapes[at] === shapes.at(-1) || (at > 0 && shapes[at].startsWith(shapes[at - 1]));
    const counts = AMOUNT.test(text);
    return RECORD.test(text) || !(startsAtMargin ? isAlike || counts : isAlike && counts);
  });
  return kept.length > 0 ? kept.map((index) => texts[index]) : [""];
}

function applyBackspaces(text: string): string {
  const shown: string[] = [];
  for (const character of text) {
    if (character === "\b") shown.pop();
    else shown.push(character);
  }
  return shown.join("");
}
