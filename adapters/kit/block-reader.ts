import type { Host, Line, Reader, ReaderState } from "../types.ts";
import { TestRun } from "./test-run.ts";
import { claimBefore } from "./text.ts";
import { textsShowingChanges } from "./unseen-changes.ts";

/** The host holds unclaimed lines only for so long, so a block claims those that lie further back than this. */
const UNCLAIMED_LINES = 2000;
const UNCLAIMED_CHARS = 500_000;

/** Whether a line belongs to a block; `last` where it also ends it. */
export type Holds = (text: string) => boolean | "last";

/** Leaves the block's lines from `start` to before `end` unclaimed, so that they are printed as they were. */
export type HandBack = (start: number, end?: number) => void;

/** Reads a block that has ended. Every line that it does not hand back is claimed. */
export type BlockDone = (lines: string[], handBack: HandBack) => void;

interface Block {
  head: Line;
  holds: Holds;
  done: BlockDone;
  lines: Line[];
  /** How many of the first lines are claimed already, and the length of the others. */
  claimed: number;
  unclaimedChars: number;
}

/** A reader for a test runner whose output is single lines and blocks: a failure's body, a test's log. */
export abstract class BlockReader implements Reader {
  protected abstract readonly tool: string;
  protected readonly host: Host;
  protected awake = false;
  protected run = new TestRun();
  #sawBlank = false;
  #block: Block | undefined;
  #tentative: Line[] = [];

  constructor(host: Host) {
    this.host = host;
  }

  get state(): ReaderState {
    return this.#block ? "record" : this.awake ? "running" : "idle";
  }

  /** Before version 11, `pnpm -r` drops blank lines, which then cannot end a block. */
  protected get lacksBlanks(): boolean {
    return Boolean(this.host.inTask) && !this.#sawBlank;
  }

  read(line: Line): boolean {
    this.#sawBlank ||= line.text === "";
    const block = this.#block;
    if (!block) return this.readLine(line);
    const held = this.#belongs(block, line);
    if (held) this.#collect(block, line);
    if (held !== true) this.closeBlock();
    // A block's lines are claimed when it ends, once it is known which of them it used.
    return held ? false : this.readLine(line);
  }

  finish(): void {
    this.closeBlock();
    this.endRun();
  }

  /** Reads a line outside any block. */
  protected abstract readLine(line: Line): boolean;

  /** Whether a line ends the open block, whatever the block holds. */
  protected interrupts(_line: Line): boolean {
    return false;
  }

  /** Collects the lines after `head` for as long as they are held. Returns true, to claim `head`. */
  protected openBlock(head: Line, holds: Holds, done: BlockDone): true {
    this.#block = { head, holds, done, lines: [], claimed: 0, unclaimedChars: 0 };
    return true;
  }

  protected closeBlock(): void {
    const block = this.#block;
    if (!block) return;
    this.#block = undefined;
    const { lines, claimed } = block;
    const unused = new Uint8Array(lines.length);
    block.done(textsShowingChanges(lines, this.host), (start, end) => void unused.fill(1, start, end));
    for (let index = claimed; index < lines.length; index++) if (!unused[index]) this.host.claim(lines[index]);
    // Those that can no longer be printed in their place go into the report.
    const late = lines.slice(0, claimed).filter((_, index) => unused[index]).map(({ text }) => text);
    if (late.length > 0) this.run.logs.push({ lines: late, attributed: false });
  }

  /**
   * Claims a line only once a test has begun, and forgets it if none does. It is for a banner, and for a line that other
   * programs print too. Returns whether it is claimed now.
   */
  protected claimTentatively(line: Line): boolean {
    this.awake = true;
    if (!this.run.started && this.#tentative.length < UNCLAIMED_LINES) this.#tentative.push(line);
    return this.run.started;
  }

  /** Notes a line that only a run in progress prints. After a closing summary it starts the next run. */
  protected inRun(): true {
    if (this.run.counts) this.endRun();
    this.begin();
    return true;
  }

  /** Notes that a test has begun, which settles the tentative claims. */
  protected begin(): void {
    this.run.started = this.awake = true;
    if (this.#tentative.length > 0) { for (const line of this.#tentative.splice(0)) this.host.claim(line); }
  }

  /** Hands over the run's report. A tool that never began has none. */
  protected endRun(): void {
    const { run, host } = this;
    if (run.started || run.ended) {
      for (const line of this.#tentative) host.claim(line);
      host.report(run.toReport(this.tool, host.partial));
    }
    this.run = new TestRun();
    this.#tentative = [];
  }

  /** Claims the lines directly before this one for as long as they match. */
  protected claimBefore(noise: RegExp): void {
    claimBefore(this.host, noise);
  }

  #belongs(block: Block, line: Line): boolean | "last" {
    const endsTask = this.lacksBlanks && (line.text === "Failed" || line.text === "Done");
    return line.stream === block.head.stream && !endsTask && !this.interrupts(line) && block.holds(line.text);
  }

  #collect(block: Block, line: Line): void {
    block.lines.push(line);
    block.unclaimedChars += line.text.length;
    while (block.lines.length - block.claimed > UNCLAIMED_LINES || block.unclaimedChars > UNCLAIMED_CHARS) {
      const oldest = block.lines[block.claimed++];
      block.unclaimedChars -= oldest.text.length;
      this.host.claim(oldest);
    }
  }
}
