import { isReleasable } from "../config/default-settings.ts";
import { BATCH_CHARS, HELD_CHARS, HELD_LINES, JSON_BYTES, SKIMMED_BYTES, UNRELEASED_CHARS } from "../config/limits.ts";
import type { Settings } from "../config/settings.ts";
import { createLineReducer, type LineReducer } from "../rank/mod.ts";
import { rowsIn } from "../lines/bundle.ts";
import { LineSplitter } from "../lines/line-splitter.ts";
import { rawText, toPieces } from "../lines/row.ts";
import type { Ending, Piece, Row, Stream } from "../lines/types.ts";
import { normalize } from "../report/normalize.ts";
import type { JsonDocument } from "./json/json-document.ts";
import { jsonLimits } from "./json/json-limits.ts";
import { JsonStage, type JsonStretch } from "./json/json-stage.ts";
import { replaceStretch } from "./json/replace-stretch.ts";
import { Router } from "./router.ts";
import { skim } from "./skim.ts";
import type { Reading, RunContext } from "./types.ts";
import { Unprinted } from "./unprinted.ts";
import { awaitsUser, isPrompt } from "./waiting.ts";

/** Reads a run's output as it comes: splits it, routes it to the adapters, and reduces what they leave. */
export class Pipeline {
  readonly #settings: Settings;
  readonly #root: string | undefined;
  readonly #splitters = { stdout: new LineSplitter("stdout"), stderr: new LineSplitter("stderr") };
  readonly #router: Router;
  readonly #json: JsonStage;
  readonly #reducer: LineReducer;
  readonly #unprinted = new Unprinted();
  readonly #documents: JsonDocument[][] = [];
  /** The unclaimed rows and characters that have gone into the reducer since the last release. */
  #held = { rows: 0, chars: 0 };
  #readBytes = 0;
  #releasedChars = 0;
  #savedChars = 0;
  #midLine = false;
  /** Adapters are offered no more. */
  #data = false;

  static async create(settings: Settings, context: RunContext): Promise<Pipeline> {
    return new Pipeline(settings, context, await createLineReducer(settings));
  }

  private constructor(settings: Settings, context: RunContext, reducer: LineReducer) {
    this.#settings = settings;
    this.#root = context.root;
    this.#router = new Router(context.calls, reducer.readsClaimed);
    this.#reducer = reducer;
    this.#json = new JsonStage((stretch) => this.#replaceJson(stretch), jsonLimits(settings));
  }

  get holding(): boolean {
    return this.#unprinted.chars > 0 || Object.values(this.#splitters).some(({ pending }) => pending);
  }

  /** Whether the output has stopped at a debugger's prompt or a watch mode's wait, and so may never end by itself. */
  get awaitsUser(): boolean {
    return awaitsUser(this.#unprinted.tail.map(({ text }) => text), this.#splitters.stdout.peek());
  }

  /** Takes the next bytes. Returns what is released because too much is held. */
  async push(stream: Stream, bytes: Buffer): Promise<Piece[]> {
    const mayBlock = (this.#json.inLongDocument || this.#skims) && !this.#router.busy;
    await this.#read(this.#splitters[stream].push(bytes, mayBlock ? (block) => this.#takeBlock(block) : undefined));
    this.#readBytes += bytes.length;
    if (this.#settings.holdAll || !isReleasable(this.#settings)) {
      if (this.#reducer.heldChars <= UNRELEASED_CHARS) return [];
      throw new RangeError(`more than ${UNRELEASED_CHARS >> 20} MB of text would have to be held`);
    }
    const full = this.#held.chars > (this.#releasedChars > 0 ? BATCH_CHARS : HELD_CHARS) ||
      this.#held.rows > HELD_LINES;
    return full ? this.#emit(this.#router.busy ? [] : this.#router.takeReleasable()) : [];
  }

  /** Gives up the text that no adapter has recognised, so that a slow run does not look hung. */
  async release(): Promise<Piece[]> {
    if (!isReleasable({ ...this.#settings, maxChars: undefined })) return [];
    this.#reduce(this.#router.takeReleasable());
    // A third of what an agent shows is kept for the end of the run.
    if (this.#releasedChars + this.#held.chars > (this.#settings.maxChars ?? Infinity) * 2 / 3) return [];
    const expected = this.#router.busy || this.#json.heldRows.length > 0;
    for (const splitter of Object.values(this.#splitters)) {
      if (isPrompt(splitter.peek(), expected)) await this.#read(splitter.flush(false));
    }
    return this.#emit(this.#router.takeReleasable());
  }

  /** Gives up, and returns the original of all that has not been printed, unless that was too large to keep. */
  abandon(): Piece[] | undefined {
    const unfinished = Object.values(this.#splitters).flatMap((splitter) => splitter.flush(true));
    return this.#unprinted.rows && toPieces(this.#unprinted.rows.concat(unfinished), rawText);
  }

  /** Ends the output. */
  async close(ending: Ending): Promise<Reading> {
    for (const splitter of Object.values(this.#splitters)) await this.#read(splitter.flush(true));
    const { rows, reports } = await this.#router.finish();
    this.#reduce(rows);
    this.#reducer.add(this.#json.flush(true));
    return {
      rows: this.#reducer.take(ending),
      declined: this.#reducer.declined,
      dropped: this.#reducer.dropped,
      reports: reports.map((report) => normalize(report, this.#root)),
      documents: this.#documents,
      ending,
      adapters: [...this.#router.claimants],
      tail: this.#unprinted.tail,
      midLine: this.#midLine,
      opaque: this.#opaque,
      releasedChars: this.#releasedChars,
      savedChars: this.#savedChars,
      original: this.#unprinted.rows && toPieces(this.#unprinted.rows, rawText),
      originalChars: this.#unprinted.chars,
      notices: this.#json.skipped || this.#splitters.stdout.skippedDocument
        ? [`a JSON document of more than ${JSON_BYTES >> 20} MB was left as it is`]
        : [],
    };
  }

  /** Whether there have been bytes that are not text, and no setting asks for them to be reduced all the same. */
  get #opaque(): boolean {
    return (this.#splitters.stdout.opaque || this.#splitters.stderr.opaque) && isReleasable(this.#settings);
  }

  /** Such output goes out byte for byte, unless a tool has shown itself in it. */
  get #binary(): boolean {
    return this.#opaque && this.#router.claimants.size === 0;
  }

  /** Whether plain lines may travel as bundles: far into an output of which no rule weighs or drops a line. */
  get #skims(): boolean {
    return this.#readBytes > SKIMMED_BYTES && isReleasable(this.#settings) && !this.#settings.source;
  }

  /** Takes many lines at once, if they are the middle of a JSON document or plain text. */
  #takeBlock(block: Row): boolean {
    const { stream } = block;
    const isJson = stream === "stdout" && this.#json.inLongDocument;
    const bundle = !isJson && this.#skims && skim(block, this.#splitters[stream], this.#router);
    if (!isJson && !bundle) return false;
    // The rows before it go first, and may open or close a document.
    this.#reduce(this.#router.takeReleasable());
    if (stream === "stdout" && this.#json.inDocument) {
      if (!this.#json.takeBlock(block)) return false;
      this.#held.chars += block.raw.length;
    } else if (bundle) this.#reduce([bundle]);
    else return false;
    this.#unprinted.add([block]);
    return true;
  }

  async #read(rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    this.#unprinted.add(rows);
    if (this.#settings.source) {
      for (const row of rows) row.kind = "source";
      return this.#reducer.add(rows);
    }
    if (this.#settings.fragment) return this.#reduce(rows);
    // A NUL before any tool has shown itself marks data, such as an archive, in which anything may look like a tool.
    const dataStart = this.#data ? 0 : this.#opaque ? rows.findIndex(({ text }) => text.includes("\0")) : -1;
    await this.#router.route(dataStart < 0 ? rows : rows.slice(0, dataStart));
    this.#data ||= dataStart >= 0 && this.#binary;
    if (this.#data) return this.#reduce(this.#router.takeReleasable().concat(rows.slice(dataStart)));
    if (dataStart >= 0) await this.#router.route(rows.slice(dataStart));
    this.#reduce(this.#router.takeSettled());
  }

  #reduce(rows: Row[]): void {
    const binary = this.#binary;
    for (const row of rows) {
      if (binary) row.kind = "source";
      this.#held.chars += row.raw.length;
      this.#held.rows += rowsIn(row);
    }
    this.#reducer.add(this.#json.add(rows));
  }

  #replaceJson(stretch: JsonStretch): Row[] {
    const { format, tokenizer } = this.#settings;
    if (format === "auto") return replaceStretch(stretch, tokenizer);
    this.#documents.push(stretch.documents);
    return [];
  }

  #emit(settled: Row[]): Piece[] {
    this.#reduce(settled);
    this.#reducer.add(this.#json.flush(false));
    const rows = this.#reducer.take();
    const heldChars = this.#held.chars;
    this.#held = { rows: 0, chars: 0 };
    if (rows.length === 0) return [];

    const pieces = rows.some(({ kind }) => kind === "edited") ? toPieces(rows) : toPieces(rows, rawText);
    const chars = pieces.reduce((sum, { text }) => sum + text.length, 0);
    this.#savedChars += heldChars - chars;
    this.#releasedChars += chars;
    this.#midLine = rows.findLast(({ stream }) => stream === "stdout")?.open ?? this.#midLine;
    this.#unprinted.release([...this.#json.heldRows, ...this.#router.heldRows], this.#router.claimants.size > 0);
    return pieces;
  }
}
