import { plural } from "../../text/plural.ts";

/** The start of a text, and a count of the rest. */
export interface Cut {
  kept: string;
  omitted: string;
}

/** Keeps the whole lines that fit. Only a line that could never fit is cut inside, and then after a word if possible. */
export function cutLines(text: string, room: number, limit: number): Cut {
  const end = room > 0 ? text.lastIndexOf("\n", room - 1) + 1 : 0;
  const next = text.indexOf("\n", end);
  const overlong = (next < 0 ? text.length : next) - end > limit && end < room / 2;
  if (!overlong) {
    const lines = text.slice(end).replace(/\n$/, "").split("\n").length;
    return { kept: text.slice(0, end), omitted: plural(lines, "line") };
  }
  const start = text.slice(0, room - 1).replace(/[\ud800-\udbff]$/, "");
  const breaks = ["\\n", "},", " ", ","].map((mark) => start.lastIndexOf(mark) + mark.length);
  const kept = start.slice(0, breaks.find((at) => at > start.length * 0.8));
  return { kept: `${kept}\n`, omitted: plural(text.length - kept.length, "character") };
}

/** Keeps the whole names that fit, of a line of names. */
export function cutNames(text: string, room: number): Cut {
  const end = Math.max(0, text.lastIndexOf(" ", room - 1));
  return { kept: `${text.slice(0, end)}\n`, omitted: plural(text.slice(end).trim().split(" ").length, "name") };
}
