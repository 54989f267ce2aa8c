// Cuts a result that is data, so that what is left is still a whole document.
import { DEFAULT_SETTINGS } from "../../config/default-settings.ts";
import { encodeToon, isRecord } from "../../formats/json/json-document.ts";
import { madeRow } from "../../lines/row.ts";
import { heaviestWithin, mostThatFit } from "../../rank/fit.ts";
import { weighRows } from "../../rank/weigh.ts";
import { LINE } from "../../rank/weights.ts";
import { plural } from "../../text/plural.ts";
import type { Cut } from "./cut.ts";
import { countItems, nestedItems } from "./items.ts";

type Entry = [key: string, value: unknown];
type Fits = (candidate: unknown) => boolean;
type Counts = Partial<Record<"item" | "nested" | "key" | "line" | "character", number>>;

/** What is left of a value, and how many things of each kind are gone from it. */
interface Shortened {
  value: unknown;
  gone: Counts[];
  /** The places, from 1, of items that are shown although some before them are not. */
  picked?: number[];
}

/** Room in the footer for a second and third count. */
const COUNTS_CHARS = 50;
/** Short values that follow a list, such as a total and a cursor, stay when it is cut. */
const TRAILING = { count: 8, chars: 200 };
/** The items that stand out get up to this share of the room, and each costs its place in the footer. */
const PICKED = { count: 10, share: 0.25, footerChars: 120, leastRoom: 2000 };
/** Only the start of a long item is weighed. */
const WEIGHED_CHARS = 1000;

/**
 * A value in at most `room` characters of TOON or JSON, with true counts. TOON is always an object, so that the keys of
 * the footer can follow it.
 */
export function cutData(value: unknown, room: number, notation: "toon" | "json" = "toon"): Cut {
  const hasRoomForFooter = isRecord(value) && !("omitted" in value || "raw_log" in value);
  const toon = (start: unknown) => {
    const bare = hasRoomForFooter && encodeToon(start);
    // An object of like objects is written as one table, which no key may follow.
    return bare && bare[0] !== "[" ? bare : encodeToon({ [Array.isArray(value) ? "items" : "result"]: start }) ?? "";
  };
  const encode = notation === "toon" ? toon : JSON.stringify;
  const reserved = notation === "json" ? 0 : COUNTS_CHARS + (room >= PICKED.leastRoom ? PICKED.footerChars : 0);
  const fits = (start: unknown) => !outweighs(start, room) && encode(start).length < room - reserved;
  const rest = shorten(value, fits, room);
  if (rest) return { kept: `${encode(rest.value)}\n`, omitted: describe(rest) };
  if (!Array.isArray(value)) return { kept: notation === "json" ? "null\n" : "", omitted: "all" };
  return { kept: notation === "json" ? "[]\n" : "", omitted: describe({ gone: [countsOf(value)] }) };
}

function describe({ gone, picked = [] }: Omit<Shortened, "value">): string {
  const total = (noun: keyof Counts) => gone.reduce((sum, counts) => sum + (counts[noun] ?? 0), 0);
  const others = (["key", "line", "character"] as const).map((noun) => total(noun) > 0 && plural(total(noun), noun));
  const counts = [countItems(total("item"), total("nested")), ...others].filter(Boolean).join(", ");
  return picked.length > 0 ? `${counts}; the list ends with its items ${picked.join(" ")} that stand out` : counts;
}

function countsOf(items: readonly unknown[]): Counts {
  return { item: items.length, nested: items.reduce<number>((sum, item) => sum + nestedItems(item), 0) };
}

/** Undefined where nothing of the value fits. */
function shorten(value: unknown, fits: Fits, room: number): Shortened | undefined {
  if (typeof value === "string") return shortenText(value, fits, room);
  if (Array.isArray(value)) return shortenList(value, fits, room);
  return isRecord(value) ? shortenRecord(Object.entries(value), fits, room) : undefined;
}

function shortenText(text: string, fits: Fits, room: number): Shortened | undefined {
  const startOf = (length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
  const start = startOf(mostThatFit(Math.min(text.length - 1, room), (length) => fits(`${startOf(length)}…`)));
  const end = start.lastIndexOf("\n") + 1;
  if (end > start.length / 2) {
    return { value: start.slice(0, end), gone: [{ line: text.slice(end).replace(/\n$/, "").split("\n").length }] };
  }
  return start ? { value: `${start}…`, gone: [{ character: text.length - start.length }] } : undefined;
}

/** The first items, and the later ones that stand out. Only an item that could never fit is cut inside. */
function shortenList(items: unknown[], fits: Fits, room: number): Shortened | undefined {
  const most = Math.min(items.length - 1, room);
  const count = mostThatFit(most, (count) => fits(items.slice(0, count)));
  const whole = items.slice(0, count);
  const last = (count === 0 || outweighs(items[count], room)) &&
    shorten(items[count], (start) => fits([...whole, start]), room);
  if (last) return { ...last, value: [...whole, last.value], gone: [countsOf(items.slice(count + 1)), ...last.gone] };
  if (count === 0) return undefined;

  const notable = room >= PICKED.leastRoom ? standingOut(items, room * PICKED.share) : [];
  const chosen = (
    first: number,
  ) => [...items.slice(0, first), ...notable.filter((at) => at >= first).map((at) => items[at])];
  const first = mostThatFit(count, (first) => fits(chosen(first)));
  if (first === 0) return { value: whole, gone: [countsOf(items.slice(count))] };
  const gone = countsOf(items.filter((_, at) => at >= first && !notable.includes(at)));
  return { value: chosen(first), gone: [gone], picked: notable.filter((at) => at >= first).map((at) => at + 1) };
}

/** The indexes of the items that the shared ranking finds important for their text, and not only for their position. */
function standingOut(items: readonly unknown[], room: number): number[] {
  const texts = items.map((item) => JSON.stringify(item));
  const rows = texts.map((text, at) => {
    return madeRow(text.slice(0, WEIGHED_CHARS), { stream: "stdout", first: at + 1, last: at + 1 });
  });
  const weighed = weighRows(rows, DEFAULT_SETTINGS, { exit: 0 }).map((weight, at) => {
    return { at, weight, size: Math.max(texts[at].length, room / PICKED.count) };
  });
  // In a log, an error lends weight to the lines around it. In a list those are unrelated.
  const peaks = weighed.filter(({ at, weight }) => {
    return weight > LINE.calmEnd && [weighed[at - 1], weighed[at + 1]].every((next) => weight >= (next?.weight ?? 0));
  });
  const notable = heaviestWithin(peaks, room);
  return [...notable].map(({ at }) => at).sort((a, b) => a - b);
}

function shortenRecord(entries: Entry[], fits: Fits, room: number): Shortened | undefined {
  if (entries.length === 0) return undefined;
  const fit = (kept: Entry[]) => fits(Object.fromEntries(kept));
  const count = mostThatFit(Math.min(entries.length - 1, room), (count) => fit(entries.slice(0, count)));
  const [whole, [key, member]] = [entries.slice(0, count), entries[count]];
  const short = entries.slice(count + 1).filter(([, value]) => !outweighs(value, TRAILING.chars));
  const after = short.length <= TRAILING.count && fit([...whole, [key, null], ...short]) ? short : [];
  const isDivisible = count === 0 || Array.isArray(member) || outweighs(member, room / 2);
  const last = isDivisible ? shorten(member, (start) => fit([...whole, [key, start], ...after]), room) : undefined;
  const kept = new Map<string, unknown>([...whole, ...last ? [[key, last.value] as Entry] : [], ...after]);
  if (kept.size === 0) return undefined;
  const gone = entries.filter(([key]) => !kept.has(key))
    .map(([, value]): Counts => ({
      key: 1,
      ...Array.isArray(value) ? countsOf(value) : { nested: nestedItems(value) },
    }));
  return { ...last, value: Object.fromEntries(kept), gone: [...last?.gone ?? [], ...gone] };
}

/** Whether a value's leaves alone take more characters than this. It looks no further than it has to. */
function outweighs(value: unknown, chars: number): boolean {
  const visit = (inner: unknown): boolean => {
    if (Array.isArray(inner)) return inner.some(visit);
    if (isRecord(inner)) return Object.values(inner).some(visit);
    chars -= typeof inner === "string" ? inner.length + 1 : 2;
    return chars < 0;
  };
  return visit(value);
}
