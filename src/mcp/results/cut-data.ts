import { encodeToon, isRecord } from "../../formats/json/json-document.ts";
import { mostThatFit } from "../../rank/fit.ts";
import { plural } from "../../text/plural.ts";
import { type Cut, startOf } from "./cut.ts";

type Entry = [key: string, value: unknown];
type Fits = (candidate: unknown) => boolean;

/** The start of a value, and how many things of each kind are gone from it. */
interface Shortened {
  value: unknown;
  gone: [count: number, noun: string][];
}

/** For the counts beyond the first one. */
const COUNTS_CHARS = 30;
/** Short values that follow a list, such as a total and a cursor, outlast it. */
const TRAILING = { count: 8, chars: 200 };

/**
 * The start of a document's value as TOON of at most `room` characters. It is a whole document with true counts, and
 * always an object, so that the keys of the footer can follow it.
 */
export function cutData(value: unknown, room: number): Cut {
  const hasRoomForFooter = isRecord(value) && !("omitted" in value || "raw_log" in value);
  const toon = (start: unknown) => {
    const bare = hasRoomForFooter && encodeToon(start);
    // An object of like objects is written as one table, which no key may follow.
    return bare && bare[0] !== "[" ? bare : encodeToon({ [Array.isArray(value) ? "items" : "result"]: start }) ?? "";
  };
  const fits = (start: unknown) => !outweighs(start, room) && toon(start).length < room - COUNTS_CHARS;
  const start = shorten(value, fits, room);
  if (!start) return { kept: "", omitted: Array.isArray(value) ? plural(value.length, "item") : "all" };
  const totals = new Map<string, number>();
  for (const [count, noun] of start.gone) if (count > 0) totals.set(noun, (totals.get(noun) ?? 0) + count);
  const omitted = [...totals].map(([noun, count]) => plural(count, noun)).join(", ");
  return { kept: `${toon(start.value)}\n`, omitted };
}

/** Undefined where nothing of the value fits. */
function shorten(value: unknown, fits: Fits, room: number): Shortened | undefined {
  if (typeof value === "string") return shortenText(value, fits, room);
  if (Array.isArray(value)) return shortenList(value, fits, room);
  return isRecord(value) ? shortenRecord(Object.entries(value), fits, room) : undefined;
}

function shortenText(text: string, fits: Fits, room: number): Shortened | undefined {
  const start = startOf(
    text,
    mostThatFit(Math.min(text.length - 1, room), (length) => fits(`${startOf(text, length)}…`)),
  );
  const end = start.lastIndexOf("\n") + 1;
  if (end > start.length / 2) {
    return { value: start.slice(0, end), gone: [[text.slice(end).replace(/\n$/, "").split("\n").length, "line"]] };
  }
  return start ? { value: `${start}…`, gone: [[text.length - start.length, "character"]] } : undefined;
}

/** Whole items. Only one that could never fit is cut inside. */
function shortenList(items: unknown[], fits: Fits, room: number): Shortened | undefined {
  const count = mostThatFit(Math.min(items.length - 1, room), (count) => fits(items.slice(0, count)));
  const whole = items.slice(0, count);
  const last = (count === 0 || outweighs(items[count], room)) &&
    shorten(items[count], (start) => fits([...whole, start]), room);
  const value = last ? [...whole, last.value] : whole;
  if (value.length === 0) return undefined;
  return { value, gone: [[items.length - value.length, "item"], ...last ? last.gone : []] };
}

function shortenRecord(entries: Entry[], fits: Fits, room: number): Shortened | undefined {
  if (entries.length === 0) return undefined;
  const fit = (kept: Entry[]) => fits(Object.fromEntries(kept));
  const count = mostThatFit(Math.min(entries.length - 1, room), (count) => fit(entries.slice(0, count)));
  const [whole, [key, member]] = [entries.slice(0, count), entries[count]];
  const short = entries.slice(count + 1).filter(([, value]) => !outweighs(value, TRAILING.chars));
  const after = short.length <= TRAILING.count && fit([...whole, [key, null], ...short]) ? short : [];
  const isDivisible = count === 0 || Array.isArray(member) || outweighs(member, room / 2);
  const last = isDivisible && shorten(member, (start) => fit([...whole, [key, start], ...after]), room);
  const kept = new Map<string, unknown>([...whole, ...last ? [[key, last.value] as Entry] : [], ...after]);
  if (kept.size === 0) return undefined;
  const gone = entries.filter(([key]) => !kept.has(key));
  const items = gone.reduce((sum, [, value]) => sum + (Array.isArray(value) ? value.length : 0), 0);
  return { value: Object.fromEntries(kept), gone: [...last ? last.gone : [], [items, "item"], [gone.length, "key"]] };
}

/** Whether a value's leaves alone take more characters than this. It looks no further than it has to. */
function outweighs(value: unknown, chars: number): boolean {
  const visit = (inner: unknown): boolean => {
    if (Array.isArray(inner)) return inner.some(visit);
    if (isRecord(inner)) return Object.values(inner).some(visit);
    return (chars -= typeof inner === "string" ? inner.length + 1 : 2) < 0;
  };
  return visit(value);
}
