import { clipRow } from "./clip-row.ts";
import { EntryReader } from "./entry-reader.ts";
import type { Entry } from "./entry.ts";
import { CHARS_PER_TOKEN } from "./fit.ts";
import { closeLines } from "./gap.ts";
import { outlookOf } from "./outlook.ts";
import { rank } from "./rank.ts";
import { weigh } from "./weigh.ts";
import type { Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { cutEntries } from "./cut-entries.ts";
import { SafeTier } from "./safe-tier.ts";
import type { LineReducer } from "./types.ts";

/** What holding a row costs beside its text, in characters. */
const ROW_COST = 120;
/** What may stay after a sifting, unless the budget is larger, and how much more starts the next. */
const KEPT_COST = 1 << 20;
const BATCH_COST = 2 << 20;
/** The latest rows are not sifted yet, since they may lead up to an error. */
const UNSIFTED = 200;

/** What a level does to weighed entries. `long` says that they are only a part of the output. */
export interface Rules {
  apply(entries: Entry[], ending: Ending | undefined, long: boolean): Entry[];
  /** The rows to show for the entries that are left at the end. */
  show(entries: Entry[]): Row[];
}

/** Holds the rows of a run that is to be cut by importance. Past a size it lets the least important go. */
export class Sieve implements LineReducer {
  heldChars = 0;
  readonly #settings: Settings;
  readonly #rules: Rules | undefined;
  readonly #keptCost: number;
  readonly #repeats = new SafeTier();
  #reader: EntryReader | undefined;
  #entries: Entry[] = [];
  #unread: Row[] = [];
  #unreadCost = 0;
  /** The entries up to this index own their text. */
  #detached = -1;

  constructor(settings: Settings, rules?: Rules) {
    const { maxTokens = Infinity, maxChars = Infinity } = this.#settings = settings;
    const room = Math.min(maxTokens * (ROW_COST + CHARS_PER_TOKEN), maxChars * ROW_COST / 2);
    this.#keptCost = Math.max(KEPT_COST, room === Infinity ? 0 : room);
    this.#rules = rules;
  }

  add(rows: readonly Row[]): void {
    this.#repeats.add(rows);
    for (const row of this.#repeats.takeSettled()) {
      this.#unread.push(row);
      this.#unreadCost += cost(row);
      if (this.#unreadCost > Math.max(BATCH_COST, this.#keptCost)) this.#sift();
    }
  }

  take(ending: Ending = {}): Row[] {
    this.#unread = this.#unread.concat(this.#repeats.take());
    if (!this.#reader && !this.#rules) {
      this.#unreadCost = 0;
      return this.#unread.splice(0);
    }
    const long = this.#reader !== undefined;
    const weighed = this.#weighAll(ending);
    const entries = this.#rules?.apply(weighed, ending, long) ?? weighed;
    const weights = rank(entries, outlookOf(this.#settings, ending));
    entries.forEach((entry, index) => entry.row.weight = weights[index]);
    return closeLines(this.#rules?.show(entries) ?? entries.map(({ row }) => row));
  }

  #weighAll(ending?: Ending): Entry[] {
    const reader = this.#reader ??= new EntryReader(this.#settings);
    for (const row of this.#unread) this.#entries.push(reader.read(row));
    this.#unread = [];
    this.#unreadCost = 0;
    weigh(this.#entries, outlookOf(this.#settings, ending));
    return this.#entries;
  }

  #sift(): void {
    const all = this.#weighAll();
    let end = all.length;
    for (let size = 0; end > 0 && end > all.length - UNSIFTED && (size += cost(all[end - 1].row)) < KEPT_COST / 4;) {
      end--;
    }
    const ruled = this.#rules?.apply(all.slice(0, end), undefined, true) ?? all.slice(0, end);
    for (const entry of ruled) if (entry.row.kind !== "source") entry.row = clipRow(entry.row, this.#keptCost / 16);
    const light = lightest(ruled, this.#keptCost);
    this.#entries = cutEntries(ruled, (_, index) => light[index] === 1).concat(all.slice(end));
    for (const entry of this.#entries) if (entry.index > this.#detached) entry.row = detach(entry.row);
    this.#detached = all.at(-1)!.index;
    this.heldChars = this.#entries.reduce((chars, { row }) => chars + row.text.length, 0);
  }
}

function cost(row: Row): number {
  return Math.max(row.text.length, row.raw.length) + ROW_COST;
}

/** Marks the entries that have to go for the rest to cost no more than `room`. Among equals the earlier stay. */
function lightest(entries: readonly Entry[], room: number): Uint8Array {
  const costs = new Float64Array(101);
  for (const { row, weight } of entries) costs[Math.floor(weight)] += row.text.length + ROW_COST;
  let limit = 100;
  for (; limit > 0 && costs[limit] <= room; limit--) room -= costs[limit];
  const marks = new Uint8Array(entries.length);
  entries.forEach(({ row, weight }, index) => {
    marks[index] = Number(weight < limit || (weight < limit + 1 && (room -= row.text.length + ROW_COST) < 0));
  });
  return marks;
}

/** A row's strings are slices that keep the whole chunk which they came in alive, until they are copied. */
function detach(row: Row): Row {
  const copy = (text: string) => text && Buffer.from(text).toString();
  return { ...row, text: copy(row.text), prefix: copy(row.prefix), raw: row.kind === "source" ? copy(row.raw) : "" };
}
