import { ADAPTERS } from "../../adapters/mod.ts";
import type { AdapterEntry, Host, Report } from "../../adapters/types.ts";
import { argumentsTo } from "../shell/launchers.ts";
import { ADAPTER_LINE_CHARS, LINE_BYTES } from "../config/limits.ts";
import { laneOf, taskOf } from "../lines/ci-prefix.ts";
import type { Row } from "../lines/types.ts";
import { CueScanner } from "./cue-scanner.ts";
import { DiffTracker } from "./diff-tracker.ts";
import { TaskReaders } from "./task-readers.ts";
import type { RunContext } from "./types.ts";

/** How many rows adapters can still look back at and claim. */
const LOOKBEHIND = 5000;
const LOOKBEHIND_CHARS = 2 << 20;

let scanner: CueScanner<AdapterEntry> | undefined;
const cueScanner = () => scanner ??= new CueScanner(ADAPTERS);

/** Offers rows to the adapters, and holds them for as long as one may still be claimed. */
export class Router {
  /** The adapters that have claimed a line, in the order of their first. */
  readonly claimants = new Set<string>();
  readonly #calls: RunContext["calls"];
  readonly #passClaimed: boolean;
  /** The readers for the latest row. */
  #current = new TaskReaders();
  readonly #byTask = new Map<string | undefined, TaskReaders>([[undefined, this.#current]]);
  #prefix = "";
  readonly #diffs = new DiffTracker();
  #record: { entry: AdapterEntry; start: Row } | undefined;
  /** Rows of another stream or lane that came during the open record. */
  #waiting: Row[] = [];
  #window: Row[] = [];
  #windowChars = 0;

  /** With `passClaimed`, the claimed rows are handed on among the others. */
  constructor(calls: RunContext["calls"], passClaimed = false) {
    this.#passClaimed = passClaimed;
    this.#calls = calls;
  }

  /** Whether an adapter is in the middle of a run. A task that has fallen silent, as a killed one does, is in none. */
  get busy(): boolean {
    return this.#current.awake.length > 0;
  }

  get inRecord(): boolean {
    return this.#record !== undefined;
  }

  get heldRows(): readonly Row[] {
    return this.#window.concat(this.#waiting);
  }

  /** Whether any of these lines may wake an adapter or belong to a diff. */
  mayWant(lines: string): boolean {
    return this.#diffs.mayTake(lines) || cueScanner().scan(lines, true) !== undefined;
  }

  async route(rows: readonly Row[]): Promise<void> {
    for (const row of rows) {
      if (this.#record && !sameSource(row, this.#record.start) && this.#waiting.length < LOOKBEHIND) {
        this.#waiting.push(row);
        continue;
      }
      this.#window.push(row);
      this.#windowChars += row.raw.length;
      const loading = this.#routeRow(row);
      if (loading) await loading;
      if (!this.#record && this.#waiting.length > 0) await this.route(this.#waiting.splice(0));
    }
  }

  /** The unclaimed rows that adapters can no longer reach. */
  takeSettled(): Row[] {
    if (this.#windowChars > LOOKBEHIND_CHARS) return this.#take(Math.ceil(this.#window.length / 2));
    return this.#take(this.#window.length > 2 * LOOKBEHIND ? -LOOKBEHIND : 0);
  }

  /** All unclaimed rows outside an open record. */
  takeReleasable(): Row[] {
    const end = this.#record ? Math.max(0, this.#window.indexOf(this.#record.start)) : this.#window.length;
    return this.#take(end).concat(this.#waiting.splice(0));
  }

  /** Ends the output. */
  async finish(): Promise<{ rows: Row[]; reports: Report[] }> {
    // The record may be the last thing on its stream, so its reader is asked about the waiting rows like any other.
    while (this.#waiting.length > 0) {
      this.#record = undefined;
      await this.route(this.#waiting.splice(0));
    }
    const order = [...this.claimants];
    const reports = [...this.#byTask.values()].flatMap((readers) => readers.finish(order));
    return { rows: this.#take(this.#window.length), reports };
  }

  #take(end: number): Row[] {
    if (end === 0) return [];
    const rows = this.#window.slice(0, end);
    this.#window = this.#window.slice(end);
    for (const row of rows) this.#windowChars -= row.raw.length;
    return this.claimants.size > 0 && !this.#passClaimed ? rows.filter((row) => !row.claimed) : rows;
  }

  /** Returns a promise only when an adapter has to be loaded first, which keeps the usual row synchronous. */
  #routeRow(row: Row): Promise<void> | undefined {
    const long = row.text.length > ADAPTER_LINE_CHARS;
    // A long line inside a record is often the very value that was compared, unless it is only part of a line.
    if (this.#diffs.takes(row) || (long && (row.open || row.text.length > LINE_BYTES))) return;
    const recorder = this.#record?.entry;
    if (recorder && !sameSource(row, this.#record!.start)) return;
    if (row.prefix !== this.#prefix) this.#turnTo(row.prefix);
    if (recorder && (this.#offer(recorder, row) || this.#record)) return;
    if (long) return;
    for (const entry of this.#current.awake) {
      if (entry !== recorder && (this.#offer(entry, row) || this.#record)) return;
    }

    const cued = cueScanner().scan(row.text);
    if (!cued) return void this.#openDiff(row);
    // A reader that this row has just sent to sleep is asked again, as the row may also start its next run.
    const idle = cued.filter((entry) => !this.#current.awake.includes(entry));
    if (idle.every((entry) => this.#current.readers.has(entry))) return void this.#wake(idle, row);
    return Promise.all(idle.map((entry) => this.#load(entry))).then(() => this.#wake(idle, row));
  }

  #turnTo(prefix: string): void {
    const task = taskOf(this.#prefix = prefix);
    if (task?.name === this.#current.task?.name) return;
    if (!this.#byTask.has(task?.name)) this.#byTask.set(task?.name, new TaskReaders(task));
    this.#current = this.#byTask.get(task?.name)!;
  }

  #wake(entries: AdapterEntry[], row: Row): void {
    if (entries.length > 1) entries.sort((a, b) => this.#precedence(a) - this.#precedence(b));
    for (const entry of entries) if (this.#offer(entry, row) || this.#record) return;
    this.#openDiff(row);
  }

  #openDiff(row: Row): void {
    if (row.text.charCodeAt(0) === 0x40) this.#diffs.open(row, this.#before(row));
  }

  #precedence(entry: AdapterEntry): number {
    return this.#argumentsOf(entry) ? -1 : ADAPTERS.indexOf(entry);
  }

  #argumentsOf(entry: AdapterEntry): string[] | undefined {
    return this.#calls.map((call) => argumentsTo(entry.commands, call)).find(Boolean);
  }

  #offer(entry: AdapterEntry, row: Row): boolean {
    const reader = this.#current.readers.get(entry)!;
    const claimed = reader.read(row);
    if (claimed) this.#claim(entry, row);
    const { state } = reader;
    this.#current.note(entry, state === "idle", claimed);
    if (state === "record") this.#record ??= { entry, start: row };
    else if (this.#record?.entry === entry) this.#record = undefined;
    return claimed;
  }

  #claim(entry: AdapterEntry, row: Row): void {
    row.claimed = true;
    this.claimants.add(entry.name);
  }

  async #load(entry: AdapterEntry): Promise<void> {
    if (this.#current.readers.has(entry)) return;
    const readers = this.#current;
    const host: Host = {
      args: this.#argumentsOf(entry),
      mentions: (pattern) => this.#calls.some((call) => call.some((word) => pattern.test(word))),
      inTask: this.#current.task !== undefined,
      before: () => this.#before(this.#window.at(-1)),
      claim: (line) => this.#claim(entry, line as Row),
      replace: (line, text) => {
        Object.assign(line, { text, kind: "edited" });
        this.claimants.add(entry.name);
      },
      report: (report) => readers.handOver(entry, report),
    };
    this.#current.readers.set(entry, (await entry.load()).createReader(host));
  }

  *#before(current: Row | undefined): Iterable<Row> {
    for (let index = this.#window.length - 2; index >= 0; index--) {
      const row = this.#window[index];
      if (row.stream !== current!.stream) continue;
      if (this.#byTask.size > 1 && taskOf(row.prefix)?.name !== this.#current.task?.name) continue;
      if (row.claimed) return;
      yield row;
    }
  }
}

function sameSource(a: Row, b: Row): boolean {
  return a.stream === b.stream && (a.prefix === b.prefix || laneOf(a.prefix) === laneOf(b.prefix));
}
