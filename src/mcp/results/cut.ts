import { plural } from "../../text/plural.ts";
import type { OutputFormat } from "./render.ts";

/** The start of a text, and a count of the rest. */
export interface Cut {
  kept: string;
  omitted: string;
}

/** Shortens a rendered result to `room` characters. */
export function cut(text: string, room: number, format: OutputFormat): Cut {
  return format === "compact" && !text.includes("\n") ? cutNames(text, room) : cutLines(text, room);
}

/** At most `length` characters of a text, without half of one. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** Keeps the whole lines that fit. Only a line that could never fit is cut inside, and then after a word if possible. */
function cutLines(text: string, room: number): Cut {
  const end = room > 0 ? text.lastIndexOf("\n", room - 1) + 1 : 0;
  const next = text.indexOf("\n", end);
  const overlong = (next < 0 ? text.length : next) - end >= room && end < room / 2;
  if (!overlong) {
    const kept = text.slice(0, itemBoundary(text, end));
    const lines = text.slice(kept.length).replace(/\n$/, "").split("\n").length;
    return { kept, omitted: plural(lines, "line") };
  }
  const start = startOf(text, room - 1);
  const breaks = ["\\n", "},", " ", ","].map((mark) => start.lastIndexOf(mark) + mark.length);
  const kept = start.slice(0, breaks.find((at) => at > start.length * 0.8));
  return { kept: `${kept}\n`, omitted: plural(text.length - kept.length, "character") };
}

/** An item of a list takes several lines in TOON. This is where the last whole one ends, if that is not far back. */
function itemBoundary(text: string, end: number): number {
  const window = text.slice(0, end + 200);
  const items = [...window.matchAll(/^( +)- /gm)].filter(({ index }) => index > end / 2 && index <= end);
  const outermost = items.reduce((best, item) => item[1].length <= best[1].length ? item : best, items[0]);
  return outermost && window.startsWith(`${outermost[1]} `, end) ? outermost.index : end;
}

/** Keeps the whole names that fit, of a line of names. */
function cutNames(text: string, room: number): Cut {
  const names = text.match(/"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
  let used = 0;
  const kept = names.filter((name) => (used += name.length + 1) <= room);
  return { kept: `${kept.join(" ")}\n`, omitted: plural(names.length - kept.length, "name") };
}
