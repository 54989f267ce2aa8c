import type { Adapter, AdapterEntry, Host, Reader } from "../../adapters/types.ts";
import { ADAPTER_LINE_CHARS, LINE_BYTES } from "../config/limits.ts";
import { type Block, SOURCE, UNCLAIMED } from "../lines/block.ts";
import { spellEscapeCodes } from "../lines/clean-line.ts";
import type { Origin } from "../lines/types.ts";
import { argumentsTo } from "../shell/launchers.ts";
import { echoedHeadings, type Heading, type Plan } from "../shell/plan.ts";
import { messageOf } from "../text/message-of.ts";
import { CueScanner } from "./cue-scanner.ts";
import { DiffTracker } from "./diff-tracker.ts";
import { type ActiveReader, type OfferedLine, type Run, TaskReaders } from "./readers.ts";

/** So many lines of another stream or container wait for a record to end. Any more are left unclaimed. */
const MAX_WAITING = 5000;

/** For this many recent lines, `before` yields the same objects that the reader was offered. */
const RECENT_LINES = 32;

/** The line with which npm, pnpm and Yarn start a package's script. */
const SCRIPT_TITLE = /^> (?:@[\w.-]+\/)?[\w.-]+(?:@\d\S* \S|$)/;

export interface RouterOptions {
  adapters: readonly AdapterEntry[];
  plan: Plan;
  root?: string;
  /** It is a log of no known command, or is to be cut as a log is. */
  isLog?: boolean;
  /** The blocks that have not been printed, oldest first, at which an adapter may look back. */
  heldBlocks(): readonly Block[];
}

const scanners = new WeakMap<readonly AdapterEntry[], CueScanner<AdapterEntry>>();

/** Offers lines to the adapters, and writes into each block which run has which line. */
export class Router {
  /** Every run so far, in the order of their first lines. */
  readonly runs: Run[] = [];
  /** What went wrong in an adapter, by its name. It gets no more lines, and its runs are disowned. */
  readonly faults = new Map<string, string>();
  readonly #options: RouterOptions;
  readonly #scanner: CueScanner<AdapterEntry>;
  /** The adapters that need no cue. */
  readonly #uncued: AdapterEntry[];
  readonly #headings: readonly Heading[];
  readonly #diffs = new DiffTracker();
  readonly #adapters = new Map<AdapterEntry, Adapter>();
  /** The readers for the latest line. */
  #current = new TaskReaders();
  readonly #byTask = new Map<string | undefined, TaskReaders>([[undefined, this.#current]]);
  #passed = false;
  #line: OfferedLine | undefined;
  readonly #recent: OfferedLine[] = [];
  #offeredCount = 0;
  #record: { active: ActiveReader; start: OfferedLine; origin: Origin | undefined } | undefined;
  /** Lines of another stream or container that came during the open record. */
  #waiting: { block: Block; index: number }[] = [];

  constructor(options: RouterOptions) {
    const { adapters, plan } = options;
    this.#options = options;
    if (!scanners.has(adapters)) scanners.set(adapters, new CueScanner(adapters));
    this.#scanner = scanners.get(adapters)!;
    this.#uncued = adapters.filter(({ readsAll }) => readsAll);
    this.#headings = echoedHeadings(plan);
  }

  /** Whether an adapter is in the middle of a run. A task that has fallen silent, as a killed one does, is in none. */
  get busy(): boolean {
    return this.#current.awake.length > 0;
  }

  /** The first line of the open record, from which on nothing may be printed early. */
  get recordStart(): OfferedLine | undefined {
    return this.#record?.start;
  }

  async route(block: Block): Promise<void> {
    for (let index = 0; index < block.count; index++) {
      const loading = this.#routeLine(block, index);
      if (loading) await loading;
      if (!this.#record && this.#waiting.length > 0) await this.#routeWaiting();
    }
  }

  /** Ends the output. `passed` says that the command is known to have ended with status 0. */
  async finish(passed = false): Promise<void> {
    this.#passed = passed;
    // The record may be the last thing on its stream, so its reader is asked about the waiting lines like any other.
    while (this.#waiting.length > 0) {
      this.#record = undefined;
      await this.#routeWaiting();
    }
    this.#finishReaders(true);
  }

  async #routeWaiting(): Promise<void> {
    for (const { block, index } of this.#waiting.splice(0)) await this.#routeLine(block, index);
  }

  /** Returns a promise only when an adapter has to be loaded first, which keeps the usual line synchronous. */
  #routeLine(block: Block, index: number): Promise<void> | void {
    const origin = block.origins?.[index];
    const record = this.#record;
    if (record && (block.stream !== record.start.stream || origin?.name !== record.origin?.name)) {
      if (this.#waiting.length < MAX_WAITING) this.#waiting.push({ block, index });
      return;
    }
    if (this.#diffs.take(block, index)) return;
    const length = block.starts[index + 1] - block.textStarts[index];
    const long = length > ADAPTER_LINE_CHARS;
    // A long line inside a record is often the very value that was compared, unless it is only part of a line.
    if (long && (!record || block.isOpen(index) || length > LINE_BYTES)) return;
    const task = origin?.isTask ? origin : undefined;
    if (task?.name !== this.#current.task?.name) this.#turnTo(task);

    let line: OfferedLine | undefined;
    let heading: Heading | undefined;
    if (this.#headings.length > 0 && this.#current.readers.size > 0) {
      line = this.#lineAt(block, index);
      heading = this.#headings.find(({ pattern }) => pattern.test(line!.text));
      if (heading?.distinct) return this.#finishReaders(false);
    }
    const { awake } = this.#current;
    if (awake.length > 0) {
      line ??= this.#lineAt(block, index);
      if (record && (this.#offer(record.active, line) || this.#record || long)) return;
      for (let at = 0; at < awake.length; at++) {
        if (awake[at] !== record?.active && (this.#offer(awake[at], line) || this.#record)) return;
      }
    }

    const found = this.#scanner.scan(block, index);
    if (heading) return this.#finishReaders(false);
    const cued = this.#uncued.length > 0 ? [...this.#uncued, ...found ?? []] : found;
    if (!cued) return this.#openDiff(block, index);
    const cuedLine = line ?? this.#lineAt(block, index);
    if (SCRIPT_TITLE.test(cuedLine.text)) this.#finishIdleReaders(cued);
    if (cued.every((entry) => this.#adapters.has(entry))) return this.#wake(cued, cuedLine);
    return Promise.all(cued.map((entry) => this.#load(entry))).then(() => this.#wake(cued, cuedLine));
  }

  #lineAt(block: Block, index: number): OfferedLine {
    this.#line = { text: block.text(index), stream: block.stream, block, index };
    this.#recent[this.#offeredCount++ % RECENT_LINES] = this.#line;
    return this.#line;
  }

  #turnTo(task: Origin | undefined): void {
    if (!this.#byTask.has(task?.name)) this.#byTask.set(task?.name, new TaskReaders(task));
    this.#current = this.#byTask.get(task?.name)!;
  }

  async #load(entry: AdapterEntry): Promise<void> {
    try {
      this.#adapters.set(entry, await entry.load());
    } catch (error) {
      this.#fail(entry, error);
    }
  }

  /** A reader that this line has just sent to sleep is asked again, as the line may also start its next run. */
  #wake(entries: AdapterEntry[], line: OfferedLine): void {
    if (entries.length > 1) entries.sort((a, b) => this.#precedence(a) - this.#precedence(b));
    for (const entry of entries) {
      if (entry.notInLogs && this.#options.isLog) continue;
      const active = this.#current.readers.get(entry) ?? this.#start(entry);
      if (!this.#current.awake.includes(active) && (this.#offer(active, line) || this.#record)) return;
    }
    this.#openDiff(line.block, line.index);
  }

  #openDiff(block: Block, index: number): void {
    if (block.chars.charCodeAt(block.textStarts[index]) === 0x40) this.#diffs.open(block, index);
  }

  #precedence(entry: AdapterEntry): number {
    return this.#argumentsOf(entry) ? -1 : this.#options.adapters.indexOf(entry);
  }

  #argumentsOf(entry: AdapterEntry): string[] | undefined {
    return this.#options.plan.calls.map((call) => argumentsTo(entry.commands, call)).find(Boolean);
  }

  #start(entry: AdapterEntry): ActiveReader {
    const { plan, root } = this.#options;
    const { task } = this.#current;
    const active: ActiveReader = { entry, task, reader: NO_READER, handedOver: [] };
    const host: Host = {
      args: this.#argumentsOf(entry),
      mentions: (pattern) => plan.calls.some((call) => call.some((word) => pattern.test(word))),
      inTask: task !== undefined,
      partial: plan.partial,
      passed: () => this.#passed,
      root,
      before: () => this.#before(this.#line!),
      withEscapeCodes: ({ block, index }: OfferedLine, from) => spellEscapeCodes(block.row(index), from),
      claim: (line) => this.#claim(active, line as OfferedLine),
      replace: (line, text) => this.#replace(active, line as OfferedLine, text),
      report: (report) => void active.handedOver.push(report),
    };
    this.#current.readers.set(entry, active);
    try {
      active.reader = this.#adapters.get(entry)!.createReader(host);
    } catch (error) {
      this.#fail(entry, error);
    }
    return active;
  }

  #offer(active: ActiveReader, line: OfferedLine): boolean {
    let claimed = false;
    try {
      claimed = active.reader.read(line);
    } catch (error) {
      this.#fail(active.entry, error);
    }
    // The line that shows a run to be unfinished belongs to the next one, as does one that leaves the reader at work.
    if (active.handedOver[0]?.unfinished || (active.handedOver[0] && active.reader.state !== "idle")) {
      this.#endRuns(active);
    }
    if (claimed) this.#claim(active, line);
    if (active.handedOver.length > 0) this.#endRuns(active);

    const { state } = active.reader;
    this.#current.note(active, state === "idle", claimed);
    if (state === "record") this.#record ??= { active, start: line, origin: line.block.origins?.[line.index] };
    else if (this.#record?.active === active) this.#record = undefined;
    return claimed;
  }

  #claim(active: ActiveReader, { block, index, text }: OfferedLine): void {
    const isFirst = !active.run;
    active.run ??= this.#newRun(active);
    const { id, end } = active.run;
    block.owners[index] = id;
    // A blank line may follow the heading of whatever comes next.
    if (text === "" && !isFirst) return;
    const line = block.number(index);
    if (block.stream === end.stream && line < end.line) return;
    end.stream = block.stream;
    end.line = line;
  }

  #replace(active: ActiveReader, { block, index }: OfferedLine, text: string): boolean {
    active.run ??= this.#newRun(active);
    block.replacements ??= new Map();
    block.replacements.set(index, { text, owner: active.run.id });
    return block.owners[index] <= UNCLAIMED && this.#options.heldBlocks().lastIndexOf(block) >= 0;
  }

  #newRun({ entry, task }: ActiveReader): Run {
    const earlier = this.runs.findLast((run) => run.entry === entry)?.end;
    const run: Run = {
      id: this.runs.length + 1,
      entry,
      inTask: task !== undefined,
      end: { stream: "stdout", line: 0, ...earlier },
    };
    this.runs.push(run);
    return run;
  }

  #endRuns(active: ActiveReader): void {
    const { name, folder } = active.task ?? {};
    const task = folder && folder !== "." ? folder : name;
    for (const report of active.handedOver.splice(0)) {
      const run = active.run ?? this.#newRun(active);
      // The reader may still add to its report, so that stays the same object.
      run.report = task ? Object.assign(report, { task, folder }) : report;
      active.run = undefined;
    }
  }

  /** Ends every open run. Lines after this get new readers. */
  #finishReaders(atEnd: boolean): void {
    for (const task of this.#byTask.values()) {
      for (const active of task.readers.values()) this.#finishReader(active, atEnd);
      task.readers.clear();
      task.awake = [];
    }
    this.#record = undefined;
    for (const run of this.runs) run.disowned ||= this.faults.has(run.entry.name);
  }

  /** A linter without a closing line would otherwise pool the findings of several packages, whose paths look alike. */
  #finishIdleReaders(except: readonly AdapterEntry[]): void {
    const { readers, awake } = this.#current;
    for (const active of readers.values()) {
      if (!active.run || awake.includes(active) || except.includes(active.entry)) continue;
      this.#finishReader(active, false);
      readers.delete(active.entry);
    }
  }

  #finishReader(active: ActiveReader, atEnd: boolean): void {
    try {
      active.reader.finish();
    } catch (error) {
      this.#fail(active.entry, error);
    }
    if (active.run) active.run.open = atEnd;
    this.#endRuns(active);
  }

  #fail(entry: AdapterEntry, error: unknown): void {
    this.faults.set(entry.name, messageOf(error));
    this.#adapters.set(entry, { createReader: () => NO_READER });
    for (const run of this.runs) run.disowned ||= run.entry === entry;
    for (const { readers } of this.#byTask.values()) {
      const active = readers.get(entry);
      if (active) active.reader = NO_READER;
    }
  }

  *#before(line: OfferedLine): Iterable<OfferedLine> {
    const blocks = this.#options.heldBlocks();
    const task = this.#current.task?.name;
    for (let at = blocks.lastIndexOf(line.block); at >= 0; at--) {
      const block = blocks[at];
      if (block.stream !== line.stream) continue;
      for (let index = (block === line.block ? line.index : block.count) - 1; index >= 0; index--) {
        const origin = block.origins?.[index];
        if ((origin?.isTask ? origin.name : undefined) !== task) continue;
        if (block.owners[index] !== UNCLAIMED && block.owners[index] !== SOURCE) return;
        const offered = this.#recent.find((recent) => recent.index === index && recent.block === block);
        yield offered ?? { text: block.text(index), stream: block.stream, block, index };
      }
    }
  }
}

/** Takes the place of a reader that has failed. */
const NO_READER: Reader = { state: "idle", read: () => false, finish() {} };
