import type { Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { CHARS_PER_TOKEN, heaviestWithin } from "./fit.ts";
import { clipRow, closeLines } from "./gaps.ts";
import { LaterSteps } from "./later-steps.ts";
import { cutLines, type LogLine, LogLineReader } from "./log-line.ts";
import { SafeLevel } from "./safe-level.ts";
import type { LineReducer } from "./types.ts";
import { finalWeights, weigh } from "./weigh.ts";

/** What holding a row costs beside its text, in characters. */
const ROW_COST = 120;
/** How much stays after a thinning where there is no budget, and how much new text starts the next thinning. */
const KEPT_COST = 1 << 20;
const BATCH_COST = 2 << 20;
/** The latest rows are not thinned yet, since they may lead up to an error. */
const LATEST = { rows: 200, cost: KEPT_COST / 4 };
/** No line may take more than this share of what is held. */
const LINE_SHARE = 1 / 16;

/** Holds the rows of a run that is to be cut by importance. Past a size it lets the least important go. */
export class RankedLines implements LineReducer {
  heldChars = 0;
  readonly shortlist: LaterSteps | undefined;
  protected readonly settings: Settings;
  readonly #keptCost: number;
  readonly #repeats = new SafeLevel();
  #reader: LogLineReader | undefined;
  #lines: LogLine[] = [];
  #unread: Row[] = [];
  #unreadCost = 0;
  /** The lines up to this index own their text. */
  #detached = -1;

  constructor(settings: Settings) {
    const { maxTokens = Infinity, maxChars = Infinity } = settings;
    const room = Math.min(maxTokens * (ROW_COST + CHARS_PER_TOKEN), maxChars * ROW_COST / 2);
    this.settings = settings;
    // A line to keep may stand anywhere.
    const needsAllLines = room === Infinity || settings.keep.length > 0;
    this.shortlist = needsAllLines ? undefined : new LaterSteps(Math.min(maxChars, maxTokens * CHARS_PER_TOKEN));
    this.#keptCost = room === Infinity ? KEPT_COST : Math.max(KEPT_COST / 2, room);
  }

  add(rows: readonly Row[]): void {
    this.#repeats.add(rows);
    for (const row of this.#repeats.takeSettled()) {
      this.#unread.push(row);
      this.#unreadCost += costOf(row);
      if (this.#unreadCost > Math.max(BATCH_COST, this.#keptCost)) this.#thin();
    }
  }

  take(ending: Ending = {}): Row[] {
    this.#unread = this.#unread.concat(this.#repeats.take());
    const long = this.#reader !== undefined;
    // Output that may yet fit whole is weighed only if it does not.
    if (!long && this.settings.level !== "aggressive") {
      this.#unreadCost = 0;
      return this.#unread.splice(0);
    }
    const lines = this.applyLevel(this.#weighAll(ending), ending, long);
    finalWeights(lines, this.settings, ending).forEach((weight, index) => lines[index].row.weight = weight);
    return closeLines(this.show(lines));
  }

  /** What the level makes of weighed lines. `long` says that they are only a part of the output. */
  protected applyLevel(lines: LogLine[], _ending: Ending | undefined, _long: boolean): LogLine[] {
    return lines;
  }

  /** The rows for the lines that are left at the end. */
  protected show(lines: LogLine[]): Row[] {
    return lines.map(({ row }) => row);
  }

  #weighAll(ending?: Ending): LogLine[] {
    this.#reader ??= new LogLineReader(this.settings);
    for (const row of this.#unread) this.#lines.push(this.#reader.read(row));
    this.#unread = [];
    this.#unreadCost = 0;
    weigh(this.#lines, this.settings, ending);
    return this.#lines;
  }

  #thin(): void {
    const all = this.#weighAll();
    let end = all.length;
    for (let cost = 0; end > Math.max(0, all.length - LATEST.rows); end--) {
      cost += costOf(all[end - 1].row);
      if (cost >= LATEST.cost) break;
    }
    const lines = this.applyLevel(all.slice(0, end), undefined, true);
    for (const line of lines) if (line.row.kind !== "source") line.row = clipRow(line.row, this.#keptCost * LINE_SHARE);
    const items = lines.map(({ row, weight }) => ({ weight, size: costOf(row) }));
    const kept = heaviestWithin(items, this.#keptCost);
    this.#lines = cutLines(lines, (_, index) => !kept.has(items[index])).concat(all.slice(end));
    for (const line of this.#lines) if (line.index > this.#detached) line.row = detach(line.row);
    this.#detached = all.at(-1)!.index;
    this.heldChars = this.#lines.reduce((chars, { row }) => chars + row.text.length, 0);
  }
}

function costOf({ prefix, text }: Row): number {
  return prefix.length + text.length + ROW_COST;
}

/** A row's strings are slices that keep the whole chunk which they came in alive, until they are copied. */
function detach(row: Row): Row {
  const copy = (text: string) => text && Buffer.from(text).toString();
  return { ...row, text: copy(row.text), prefix: copy(row.prefix), raw: row.kind === "source" ? copy(row.raw) : "" };
}
