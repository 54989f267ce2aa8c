import { hasBudget } from "../../config/default-settings.ts";
import { ADAPTER_LINE_CHARS, CUT_JSON_LINES_CHARS, JSON_BYTES, JSON_MEMORY_BYTES } from "../../config/limits.ts";
import type { Settings } from "../../config/settings.ts";
import { type Block, decode, isSpan, type Part, type Span, UNCLAIMED } from "../../lines/block.ts";
import { madeRow, matchesAny } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";
import { logLevel } from "../../text/log-level.ts";
import { isFewerTokens } from "../../tokens/count-tokens.ts";
import { compactJson } from "./compact-json.ts";
import { documentOf, type JsonDocument } from "./json-document.ts";
import { Minifier } from "./minifier.ts";
import { startsJson } from "./starts-json.ts";

/** Shorter JSON, such as a list that a program printed among other text, is not worth a change of notation. */
const MIN_CHARS = 80;

/** What a document and each of its lines take in memory beside its value. */
const DOCUMENT_BYTES = 400;
const LINE_BYTES = 24;

/** Below this, it is not worth asking how much memory there is. */
const ALWAYS_FITS_BYTES = 32 << 20;

/** Documents that follow each other directly, with the lines that they came in. */
class Stretch {
  readonly documents: JsonDocument[] = [];
  readonly spans: Span[] = [];
  memoryBytes = 0;
}

/** Finds JSON documents and JSON Lines that start a line of stdout, and puts them in the notation of fewest tokens. */
export class JsonStage {
  /** Under `--format`, each stretch is collected here and leaves no lines. */
  readonly collected: JsonDocument[][] = [];
  /** A document was too large to read. */
  skipped = false;
  readonly #settings: Settings;
  readonly #memoryBytes: () => number;
  readonly #minifier = new Minifier();
  /** Where most will be cut anyway, a longer stretch stays text, which takes no memory. */
  readonly #maxStretchChars: number;
  #stretch = new Stretch();
  #stretchChars = 0;
  #collectedBytes = 0;
  /** The lines of the document that has not closed yet. */
  #open: Span[] = [];
  #openChars = 0;
  #openLines = 0;
  #out: Part[] = [];

  /** `memoryBytes` tells how much the documents that are held at once may take. */
  constructor(settings: Settings, memoryBytes = () => JSON_MEMORY_BYTES) {
    this.#memoryBytes = memoryBytes;
    this.#settings = settings;
    this.#maxStretchChars = settings.level !== "safe" || hasBudget(settings) ? CUT_JSON_LINES_CHARS : Infinity;
  }

  get openSpans(): readonly Span[] {
    return this.#open;
  }

  /** Hands on all that is not part of the latest stretch. */
  add(parts: readonly Part[]): Part[] {
    for (const part of parts) {
      if ((isSpan(part) ? part.block : part).stream !== "stdout") this.#out.push(part);
      else if (isSpan(part) && part.block.owners[part.from] === UNCLAIMED) this.#read(part);
      else {
        this.#giveUp();
        this.#out.push(part);
      }
    }
    return this.#out.splice(0);
  }

  /** Hands on the finished documents. An open one is given up only at the end of the output. */
  flush(ended: boolean): Part[] {
    if (ended) this.#giveUp();
    else this.#closeStretch();
    return this.#out.splice(0);
  }

  #read({ block, from, to }: Span): void {
    let triedAtOnce = false;
    for (let index = from; index < to; index++) {
      // Most of a long document's lines are taken a block at a time.
      if (this.#open.length > 0 && !triedAtOnce) {
        triedAtOnce = true;
        if (this.#extend(block, index, to, true)) return;
      }
      if (this.#open.length > 0 && this.#takeLine(block, index)) continue;
      if (!this.#startsDocument(block, index)) this.#stretchChars = 0;
      else if (this.#stretchChars > this.#maxStretchChars) this.#leaveStretch();
      else if (!this.#isJudgedAsText(block, index) && this.#takeLine(block, index)) continue;
      this.#closeStretch();
      appendLines(this.#out, block, index, index + 1);
    }
  }

  #startsDocument(block: Block, index: number): boolean {
    const first = block.chars.charCodeAt(block.starts[index]);
    return (first === 0x7b || first === 0x5b) && !(index === 0 && block.continues) &&
      startsJson(block.chars.slice(block.starts[index], block.end(index)));
  }

  /** A line of JSON stays as it is when folding, where it is a logger's, and where a pattern names it. */
  #isJudgedAsText(block: Block, index: number): boolean {
    const { level, drop, keep } = this.#settings;
    if (level === "fold") return true;
    if (level === "safe" && drop.length + keep.length === 0) return false;
    const row = block.row(index);
    const isLogged = level === "aggressive" && row.text.length < ADAPTER_LINE_CHARS && logLevel(row.text) !== undefined;
    return row.text.endsWith("}") && (isLogged || matchesAny(drop, row) || matchesAny(keep, row));
  }

  #takeLine(block: Block, index: number): boolean {
    const taken = this.#extend(block, index, index + 1, false);
    if (!taken) this.#giveUp();
    else if (this.#open.length > 0 && this.#minifier.level === 0) this.#closeDocument();
    return taken;
  }

  #extend(block: Block, from: number, to: number, stayOpen: boolean): boolean {
    const chars = block.chars.slice(block.starts[from], block.starts[to]);
    const fits = this.#openChars + chars.length <= JSON_BYTES;
    this.skipped ||= !fits && !stayOpen;
    const isText = block.encoding !== "unknown" || decode(chars) !== undefined;
    if (!fits || !isText || !this.#minifier.add(chars, stayOpen)) return false;
    this.#openChars += chars.length;
    this.#openLines += to - from;
    appendLines(this.#open, block, from, to);
    if (this.#fits(this.#collectedBytes + this.#openBytes)) return true;
    this.skipped = true;
    this.#giveUp();
    return true;
  }

  get #openBytes(): number {
    return DOCUMENT_BYTES + this.#minifier.parsedBytes + this.#openChars + LINE_BYTES * this.#openLines;
  }

  #fits(bytes: number): boolean {
    return bytes < ALWAYS_FITS_BYTES || bytes <= this.#memoryBytes();
  }

  #closeDocument(): void {
    const memoryBytes = this.#openBytes;
    if (!this.#fits(this.#stretch.memoryBytes + memoryBytes)) this.#closeStretch();
    const document = documentOf(this.#minifier.take());
    if (!document) return this.#giveUp();
    this.#stretch.documents.push(document);
    this.#stretch.memoryBytes += memoryBytes;
    for (const { block, from, to } of this.#open.splice(0)) appendLines(this.#stretch.spans, block, from, to);
    this.#stretchChars += this.#openChars;
    this.#openChars = this.#openLines = 0;
  }

  #giveUp(): void {
    this.#closeStretch();
    for (const span of this.#open.splice(0)) this.#out.push(span);
    this.#openChars = this.#openLines = 0;
    this.#minifier.reset();
  }

  #leaveStretch(): void {
    for (const span of this.#stretch.spans) this.#out.push(span);
    this.#stretch = new Stretch();
  }

  #closeStretch(): void {
    const stretch = this.#stretch;
    if (stretch.documents.length === 0) return;
    this.#stretch = new Stretch();
    if (this.#settings.format !== "auto") {
      this.collected.push(stretch.documents);
      this.#collectedBytes += stretch.memoryBytes;
    } else for (const part of compactRows(stretch, this.#settings) ?? stretch.spans) this.#out.push(part);
  }
}

/** Adds lines to a list, as part of its last span where they follow that. */
function appendLines(parts: Part[], block: Block, from: number, to: number): void {
  const last = parts.at(-1);
  const follows = last && isSpan(last) && last.block === block && last.to === from;
  if (follows && block.owners[last.from] === UNCLAIMED) last.to = to;
  else parts.push({ block, from, to });
}

/** The rows that show a stretch in the fewest tokens; undefined where its own lines do. */
function compactRows({ documents, spans }: Stretch, { tokenizer }: Settings): Row[] | undefined {
  const texts = spans.map(({ block, from, to }) => block.chars.slice(block.starts[from], block.starts[to]));
  const chars = texts.reduce((sum, { length }) => sum + length, 0);
  const lineEach = spans.reduce((lines, { from, to }) => lines + to - from, 0) === documents.length;
  if (chars <= MIN_CHARS && lineEach) return undefined;
  const compact = compactJson(documents, tokenizer);
  // Taking out line breaks and indentation always saves tokens.
  if (lineEach && compact.length * 2 >= chars) {
    if (!isFewerTokens(compact, decode(texts.join(""))!.trimEnd(), tokenizer)) return undefined;
  }

  const lines = compact.split("\n");
  const first = spans[0].block.number(spans[0].from);
  const last = spans.at(-1)!.block.number(spans.at(-1)!.to - 1);
  // Under a table's header, each row is one line of JSON Lines, so a cut can name exactly the lines that it took.
  const aligned = lineEach && lines.length === last - first + 2;
  return lines.map((line, index) => {
    const own = first + Math.max(0, index - 1);
    const row = madeRow(line, { stream: "stdout", first: aligned ? own : first, last: aligned ? own : last });
    // As source, equal rows of a table are not merged, which would falsify its length.
    row.kind = "source";
    row.derived = !aligned || index === 0;
    row.raw = `${line}\n`;
    return row;
  });
}
