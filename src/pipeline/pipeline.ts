import { isReleasable } from "../config/default-settings.ts";
import { GENTLE_BYTES, HELD_CHARS, HELD_LINES, UNRELEASED_CHARS } from "../config/limits.ts";
import type { Settings } from "../config/settings.ts";
import { JsonStage } from "../formats/json/json-stage.ts";
import { startsJson } from "../formats/json/starts-json.ts";
import { type Block, decode, isSpan, type Part, rowsOf, type Span } from "../lines/block.ts";
import { LineSplitter } from "../lines/line-splitter.ts";
import { bytesIn, toPieces } from "../lines/row.ts";
import type { Ending, Piece, Row, Stream } from "../lines/types.ts";
import { createLineReducer, type LineReducer } from "../rank/mod.ts";
import { normalize } from "../report/normalize.ts";
import { disownViewedRuns } from "../route/attribution.ts";
import { Router } from "../route/router.ts";
import { argumentsTo } from "../shell/launchers.ts";
import type { Plan } from "../shell/plan.ts";
import { EXACT_LIMIT } from "../tokens/count-tokens.ts";
import { HeldLines } from "./held-lines.ts";
import { type Mode, resolveMode } from "./mode.ts";
import { passThrough, rawPiece } from "./pass-through.ts";
import type { Reading, Released, RunContext } from "./types.ts";

/** Claimed lines are held too, up to this size, in case their adapter has to give them back. */
const HELD_WITH_CLAIMS_CHARS = 3 * HELD_CHARS;

/** What holding a line costs beside its text. */
const LINE_CHARS = 24;

/** A level that cuts is given the lines once this much is held, since it needs less memory for them than a block. */
const HELD_FOR_LEVEL_CHARS = 2 << 20;

/** Released text that has lost less than this, such as a colour or two, is not worth a pointer. */
const WORTH_A_POINTER = 200;

const DEBUGGER_PROMPT = /(?:\(Pdb\+*\)|ipdb>|\(gdb\)|\(lldb\)|\(dlv\)|debug>|\(byebug\)) $/;
const WATCH_MODE = /(?:Watching|Waiting) for (?:file )?changes|^Watch Usage|press h to show help|\[nodemon\]/i;
const QUESTION = /(?:(?<!:):|[?>$#]|\[[yY]\/[nN]\]|\([yY](?:es)?\/[nN]o?\)) ?$/;
const PROGRESS_MARKS = /^[.FEsSxX·]+$/;

/** Reads a run's output as it comes: splits it, routes it to the adapters, and reduces what they leave. */
export class Pipeline {
  readonly mode: Mode;
  readonly plan: Plan;
  /** There was too much to hold, so unclaimed text goes out as it comes. */
  overflowed = false;
  readonly #settings: Settings;
  readonly #root: string | undefined;
  /** The command names a tool, whose colours are not what anybody is examining. */
  readonly #isKnownTool: boolean;
  readonly #splitters = { stdout: new LineSplitter("stdout"), stderr: new LineSplitter("stderr") };
  readonly #held = new HeldLines();
  readonly #router: Router;
  readonly #json: JsonStage;
  readonly #level: LineReducer;
  readonly #released: Released = { chars: 0, reduced: false, midLine: false };
  #readBytes = 0;
  /** The raw characters that have left the held lines and have not gone out. */
  #pendingChars = 0;
  #savedChars = 0;
  #sawData = false;

  static async create(settings: Settings, context: RunContext): Promise<Pipeline> {
    return new Pipeline(settings, context, await createLineReducer(settings));
  }

  private constructor(settings: Settings, context: RunContext, level: LineReducer) {
    this.mode = resolveMode(settings, context.plan);
    this.#settings = settings;
    this.plan = context.plan;
    this.#root = context.root;
    this.#isKnownTool = context.adapters.some(({ commands }) =>
      this.plan.calls.some((call) => argumentsTo(commands, call))
    );
    const isLog = settings.level === "aggressive" || this.plan.segments.length === 0;
    this.#router = new Router({ ...context, isLog, heldBlocks: () => this.#held.blocks });
    this.#json = new JsonStage(settings, context.jsonMemoryBytes);
    this.#level = level;
  }

  /** Whether there is anything that the reader has not seen. */
  get holding(): boolean {
    const { stdout, stderr } = this.#splitters;
    return this.#held.chars + this.#pendingChars > 0 || stdout.pending || stderr.pending || this.#router.busy;
  }

  /** Whether an adapter has taken a line. */
  get recognised(): boolean {
    return this.#router.runs.some(({ disowned }) => !disowned);
  }

  /** Whether the output has stopped at a debugger's prompt or a watch mode's wait, and so may never end by itself. */
  get awaitsUser(): boolean {
    return awaitsUser(this.#held.tail().map(({ text }) => text), this.#splitters.stdout.peek());
  }

  get released(): Readonly<Released> {
    return this.#released;
  }

  /** About how much text `takeSoFar` would give. */
  get unclaimedChars(): number {
    return this.#held.unclaimedChars;
  }

  /** Takes the next bytes. Returns what is released because too much is held. */
  async push(stream: Stream, bytes: Buffer): Promise<Piece[]> {
    this.#readBytes += bytes.length;
    await this.#read(this.#splitters[stream].push(bytes));
    const held = this.#held;
    const streams = this.mode.early === "all";
    this.overflowed ||= streams &&
      (held.unclaimedChars + this.#level.heldChars > HELD_CHARS || held.unclaimedLines > HELD_LINES);
    if (this.overflowed) return this.#passThrough();
    const maxChars = isReleasable(this.#settings) ? HELD_WITH_CLAIMS_CHARS : HELD_FOR_LEVEL_CHARS;
    if (held.chars + LINE_CHARS * held.lines > maxChars) {
      this.#addToLevel(this.#take(held.lookbehindStart()));
    }
    if (this.#level.heldChars <= UNRELEASED_CHARS) return [];
    throw new RangeError(`more than ${UNRELEASED_CHARS >> 20} MB of text would have to be held`);
  }

  /** Gives up the text that no adapter has recognised so far. The caller prints it, and tells `noteReleased`. */
  async takeSoFar(): Promise<Row[]> {
    const expected = this.#router.busy || this.#json.openSpans.length > 0 || this.#holdsJson();
    for (const splitter of Object.values(this.#splitters)) {
      if (isPrompt(splitter.peek(), expected)) await this.#read(splitter.flush(false));
    }
    if (this.#held.unclaimedChars === 0 && this.#pendingChars === 0) return [];
    // Beside a viewer, it is only known at the end whether a run is a tool's or a file's.
    const end = this.mode.text === "source" ? this.#held.firstClaimed() : this.#router.recordStart;
    return this.#reduce(this.#take(end));
  }

  /** `reduced` says that the pieces hold more or less than the rows that were taken. */
  noteReleased(pieces: readonly Piece[], reduced = false): void {
    const chars = pieces.reduce((sum, piece) => sum + bytesIn(piece), 0);
    const openChars = sizeOf(this.#json.openSpans);
    const last = pieces.findLast(({ stream, text }) => stream === "stdout" && text !== "");
    this.#savedChars += this.#pendingChars - openChars - chars;
    this.#pendingChars = openChars;
    this.#released.chars += chars;
    this.#released.reduced ||= reduced || this.#held.passedClaims || this.#savedChars > WORTH_A_POINTER;
    if (last) this.#released.midLine = !last.text.endsWith("\n");
  }

  /** Gives up, and returns the original of all that has not been printed, where that is still held. */
  abandon(): Piece[] | undefined {
    for (const splitter of Object.values(this.#splitters)) {
      splitter.flush(true).forEach((block) => this.#held.add(block));
    }
    return this.#original()?.map(rawPiece);
  }

  /** Ends the output. */
  async close(ending: Ending): Promise<Reading> {
    for (const splitter of Object.values(this.#splitters)) await this.#read(splitter.flush(true));
    const { plan } = this;
    const passed = ending.exit === 0 && plan.ownStatus;
    await this.#router.finish(passed);
    // Lines that have been passed over cannot be given back, so their runs have to stand.
    if (!this.#held.passedClaims) this.#disownDoubtfulRuns(passed);
    const runs = this.#router.runs.filter(({ disowned }) => !disowned);
    const reported = runs.filter(({ report }) => report);

    const originalChars = this.#held.chars + this.#pendingChars;
    const isComparable = originalChars <= EXACT_LIMIT || (this.#released.chars > 0 && runs.length === 0);
    const original = isComparable ? this.#original()?.map(rawPiece).map(decoded) : undefined;
    const keepsBytes = this.#keepsBytes;
    const rows = this.#reduce(this.#take(), ending);
    const isUnchanged = keepsBytes || this.#level.declined ||
      (!this.#level.dropped && this.#json.collected.length === 0 && rows.every(isAsCaptured));
    return {
      plan,
      mode: this.mode,
      rows,
      reports: reported.map(({ report }) => {
        const isInPart = report!.unfinished && (plan.partial || passed);
        return normalize(isInPart ? { ...report!, partial: true } : report!, this.#root);
      }),
      standings: reported.map(({ end, open, inTask }) => ({ after: this.overflowed ? undefined : end, open, inTask })),
      documents: this.#json.collected,
      ending,
      adapters: [...new Set(runs.map(({ entry }) => entry.name))],
      tail: this.#held.tail(),
      dropped: this.#level.dropped,
      untouched: runs.length === 0 && Boolean(isUnchanged),
      original,
      originalChars,
      released: this.#released,
      notices: this.#notices(),
    };
  }

  async #read(blocks: readonly Block[]): Promise<void> {
    for (const block of blocks) {
      this.#held.add(block);
      if (this.mode.routed && !this.#isData(block)) await this.#router.route(block);
      this.#held.count(block);
    }
  }

  /** A NUL before any tool has shown itself marks data, such as an archive, in which anything may look like a tool. */
  #isData(block: Block): boolean {
    this.#sawData ||= this.#isBinary && block.chars.lastIndexOf("\0", DATA_PROBE_CHARS) >= 0;
    return this.#sawData;
  }

  /** Output with bytes that are not text stays as it is, unless a tool has shown itself or a setting asks for a cut. */
  get #isBinary(): boolean {
    const { stdout, stderr } = this.#splitters;
    return (stdout.opaque || stderr.opaque) && isReleasable(this.#settings) && !this.recognised;
  }

  get #isGentle(): boolean {
    return this.mode.text === "gentle" && this.#readBytes <= GENTLE_BYTES;
  }

  /** Whether the held lines are to be printed exactly as they were captured. */
  get #keepsBytes(): boolean {
    if (this.mode.text === "source" || this.#isBinary) return true;
    return this.#isGentle && !this.#isKnownTool && !this.recognised &&
      !this.#held.blocks.some(({ redraws }) => redraws);
  }

  #holdsJson(): boolean {
    return !this.#isGentle && this.#held.blocks.some(({ chars }) => /^[[{]/m.test(chars));
  }

  #take(end?: { block: Block; index: number }): Taken {
    const keepsBytes = this.#keepsBytes;
    const heldChars = this.#held.chars;
    const parts = this.#held.take(this.#router.runs, end, this.#level.readsClaimed);
    this.#pendingChars += heldChars - this.#held.chars;
    return { parts: keepsBytes ? [...this.#json.flush(true), ...parts] : parts, keepsBytes };
  }

  #addToLevel({ parts, keepsBytes }: Taken): void {
    const { shortlist } = this.#level;
    this.#level.add(keepsBytes ? rowsOf(parts, true) : rowsOf(this.#json.add(shortlist?.add(parts) ?? parts)));
  }

  /** With an ending, nothing stays behind. */
  #reduce(taken: Taken, ending?: Ending): Row[] {
    if (this.#isGentle) return rowsOf(taken.parts, taken.keepsBytes);
    this.#addToLevel(taken);
    this.#level.add(rowsOf(this.#json.add(this.#level.shortlist?.flush() ?? [])));
    this.#level.add(rowsOf(this.#json.flush(ending !== undefined)));
    return this.#level.take(ending);
  }

  #passThrough(): Piece[] {
    const { parts, keepsBytes } = this.#take(this.#held.lookbehindStart());
    const pieces = keepsBytes
      ? [...toPieces(this.#level.take()), ...parts.flatMap((part) => isSpan(part) ? rawPiece(part) : toPieces([part]))]
      : passThrough(this.#json.add(parts).concat(this.#json.flush(false)), this.#level);
    this.noteReleased(pieces);
    return pieces;
  }

  /** The lines that have not been printed, unless some have left as rows or have been passed over. */
  #original(): Span[] | undefined {
    const open = this.#json.openSpans;
    return this.#pendingChars === sizeOf(open) ? [...open, ...this.#held.spans()] : undefined;
  }

  #disownDoubtfulRuns(passed: boolean): void {
    const { runs } = this.#router;
    if (this.mode.text === "source") disownViewedRuns(runs, this.#held.blocks, this.plan);
    // A command that passed was not cut short, so such a run only looked like one.
    for (const run of runs) run.disowned ||= passed && run.report?.unfinished;
  }

  #notices(): string[] {
    const skipped = this.#json.skipped || this.#splitters.stdout.skippedDocument;
    return [
      ...skipped ? ["a JSON document was too large to convert, and was left as it is"] : [],
      ...[...this.#router.faults].map(([name, fault]) =>
        `the adapter for ${name} failed and gives no report: ${fault}`
      ),
    ];
  }
}

interface Taken {
  parts: Part[];
  /** They are to be printed exactly as they were captured. */
  keepsBytes: boolean;
}

/** Formats of data show themselves in their first bytes. A later NUL may be something that a test printed. */
const DATA_PROBE_CHARS = 1024;

function sizeOf(spans: readonly Span[]): number {
  return spans.reduce((size, { block: { raw }, from, to }) => size + raw.starts[to] - raw.starts[from], 0);
}

function decoded(piece: Piece): Piece {
  const text = decode(piece.text);
  return text === undefined ? piece : { stream: piece.stream, text };
}

function isAsCaptured({ kind, derived }: Row): boolean {
  return kind !== "edited" && derived === undefined;
}

/** Whether output that has fallen silent is waiting for a person: at a debugger's prompt, or in a watch mode. */
function awaitsUser(lastLines: readonly string[], unfinishedLine: string): boolean {
  return DEBUGGER_PROMPT.test(unfinishedLine) || lastLines.some((line) => WATCH_MODE.test(line));
}

/**
 * Whether an unfinished line should be shown now. Where the rest of it is `expected`, by an adapter in mid-run or by
 * an open document, only a question is.
 */
function isPrompt(line: string, expected: boolean): boolean {
  if (line === "" || line.includes("\r") || PROGRESS_MARKS.test(line) || startsJson(line)) return false;
  return !expected || QUESTION.test(line);
}
