import { encodeToon } from "../../pipeline/json/json-document.ts";
import { plural } from "../../text/plural.ts";
import { tryParse } from "../json/values.ts";
import type { OutputFormat } from "./render.ts";

/** The start of a text, and a count of the rest. */
export interface Cut {
  kept: string;
  omitted: string;
}

/** Shortens a rendered result to `room` characters. */
export function cut(text: string, room: number, format: OutputFormat): Cut {
  if (format === "compact" && !text.includes("\n")) return cutNames(text, room);
  return (format === "toon" && cutQuoted(text, room)) || cutLines(text, room);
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
  const start = text.slice(0, room - 1).replace(/[\ud800-\udbff]$/, "");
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
  const end = Math.max(0, text.lastIndexOf(" ", room - 1));
  return { kept: `${text.slice(0, end)}\n`, omitted: plural(text.slice(end).trim().split(" ").length, "name") };
}

/** Keeps the whole lines that fit of a text that TOON has put into one quoted value. Undefined for any other TOON. */
function cutQuoted(toon: string, room: number): Cut | undefined {
  const text = toon.startsWith('text: "') && tryParse(toon.slice("text:".length));
  if (typeof text !== "string") return undefined;
  const lines = text.split(/(?<=\n)/);
  let used = 'text: ""\n'.length;
  const count = lines.findIndex((line) => (used += JSON.stringify(line).length - 2) > room);
  if (count < 1) return undefined;
  return {
    kept: `${encodeToon({ text: lines.slice(0, count).join("") })}\n`,
    omitted: plural(lines.length - count, "line"),
  };
}
