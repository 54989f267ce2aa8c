import type { Host, Line, Reader, ReaderState, Report, Stream } from "../types.ts";
import { isFrame } from "./error/frame.ts";
import { TestRun } from "./test-run.ts";

/** Whether a line belongs to a block; `last` where it also ends it. */
export type Holds = (text: string) => boolean | "last";

/** Holds an error as Node prints it: any text, then frames and perhaps properties. */
export function printedError(): Holds {
  let traced = false;
  return (text) => {
    if (traced && text === "}") return "last";
    traced ||= isFrame(text);
    return !traced || text.startsWith("  ");
  };
}

/** The rules around the coverage table of Jest and Vitest. Its rows stay as they are. */
export const COVERAGE_RULE = /^-{4,}(?:\|-{4,}){5}\|?$/;

/** A reader for a test runner whose output is single lines and blocks: a failure's body, a test's log. */
export abstract class BlockReader implements Reader {
  protected abstract readonly tool: string;
  protected readonly host: Host;
  protected awake = false;
  protected run = new TestRun();
  readonly #reports: Report[] = [];
  #sawBlank = false;
  #block: { stream: Stream; lines: string[]; holds: Holds; done(lines: string[]): void } | undefined;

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
    if (block) {
      const endsTask = this.lacksBlanks && (line.text === "Failed" || line.text === "Done");
      const held = line.stream === block.stream && !endsTask && block.holds(line.text);
      if (held) block.lines.push(line.text);
      if (held !== true) this.closeBlock();
      if (held) return true;
    }
    return this.readLine(line);
  }

  finish(): Report[] {
    this.closeBlock();
    this.endRun();
    return this.#reports;
  }

  /** Reads a line outside any block. */
  protected abstract readLine(line: Line): boolean;

  /** Collects the lines after `head` for as long as they are held, and claims `head`. */
  protected openBlock(head: Line, holds: Holds, done: (lines: string[]) => void): true {
    this.#block = { stream: head.stream, lines: [], holds, done };
    return true;
  }

  /** Notes a line that only a run in progress prints, and claims it. After a closing summary it starts the next run. */
  protected inRun(): true {
    if (this.run.counts) this.endRun();
    this.run.started = this.awake = true;
    return true;
  }

  protected endRun(): void {
    if (this.run.started || this.run.counts) this.#reports.push(this.run.toReport(this.tool));
    this.run = new TestRun();
  }

  /** Claims the lines directly before this one for as long as they match. */
  protected claimBefore(noise: RegExp): void {
    for (const line of this.host.before()) {
      if (!noise.test(line.text)) return;
      this.host.claim(line);
    }
  }

  protected closeBlock(): void {
    const block = this.#block;
    this.#block = undefined;
    block?.done(block.lines);
  }
}
