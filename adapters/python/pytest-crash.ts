import { FRAME, parseTraceback, toFrame } from "../../src/formats/traces/python.ts";
import type { Failure, Report } from "../types.ts";
import { toFault } from "./assertion.ts";
import { readPytestTraceback } from "./pytest-traceback.ts";

/** A dump breaks into whatever progress line was open. */
const DUMP = /(Fatal Python error: .+|Windows fatal exception: .+)$|(?<!\+)\+{5,} (Timeout) \+{5,}$/;
const THREAD =
  /^(?:(Current thread)|Thread|Stack) (?:0x\w+ )?(?:\[.*\] )?\(most recent call first\):$|^~+ Stack of (MainThread)?.* ~+$/;
const INTERNAL = /^INTERNALERROR> ?/;

/** Reads the ways in which a run dies: a fatal signal, pytest-timeout's stack dump, an error within pytest. */
export class Crashes {
  readonly #dumps: Failure[] = [];
  readonly #internal: string[] = [];
  #open: Failure | undefined;
  #inTestThread = false;
  #afterFrame = false;

  /** Where in a line a dump begins, or -1. */
  static find(text: string): number {
    // The pattern takes ten times as long to rule a line out.
    return text.includes("atal ") || text.endsWith("+") ? text.search(DUMP) : -1;
  }

  read(text: string): boolean {
    if (INTERNAL.test(text)) {
      this.#internal.push(text.replace(INTERNAL, ""));
      return true;
    }
    const dump = Crashes.find(text) === 0 && DUMP.exec(text);
    if (dump) {
      // pytest-timeout closes its dump with the line that opened it.
      this.#open = dump[2] && this.#open ? undefined : { id: "", message: dump[1] ?? dump[2], frames: [] };
      if (this.#open) this.#dumps.push(this.#open);
      return true;
    }
    return this.#open !== undefined && this.#readStack(text, this.#open);
  }

  #readStack(text: string, dump: Failure): boolean {
    const thread = THREAD.exec(text);
    const frame = FRAME.exec(text);
    const isSource = this.#afterFrame && dump.message === "Timeout" && text.startsWith("    ");
    this.#afterFrame = frame !== null;
    if (thread) this.#inTestThread = Boolean(thread[1] ?? thread[2]) || text.startsWith("Stack");
    if (!frame) return thread !== null || isSource || text.startsWith("Extension modules: ");

    const entry = toFrame(frame[1], frame[2], frame[3]);
    // Another thread that is in the project's code may be why the test hangs.
    if (!this.#inTestThread) return entry.library === true;
    dump.frames!.push(entry);
    if (!entry.library && entry.name?.startsWith("test")) dump.id = entry.name;
    return true;
  }

  failures(root?: string): Failure[] {
    const dumps = this.#dumps.map((dump) =>
      dump.message === "Timeout" ? { ...dump, frames: dump.frames!.toReversed() } : dump
    );
    if (this.#internal.length === 0) return dumps;
    return [...dumps, { id: "", phase: "INTERNALERROR", ...toFault(parseTraceback(this.#internal), root) }];
  }
}

const OPENING = /^ImportError while loading conftest '(.+)'\.$/;
const TRACEBACK = /^(?:\S.*:\d+: in \S+$| {4}|E(?: {3}|$)|$|The above exception |During handling of )/;

/** The traceback with which pytest stops, before any session, when a `conftest.py` does not load. */
export class ConftestError {
  readonly #file: string;
  readonly #body: string[] = [];

  static open(text: string): ConftestError | undefined {
    const file = OPENING.exec(text)?.[1];
    return file ? new ConftestError(file) : undefined;
  }

  constructor(file: string) {
    this.#file = file;
  }

  read(text: string): boolean {
    if (!TRACEBACK.test(text)) return false;
    this.#body.push(text);
    return true;
  }

  finish(root?: string): Report {
    const fault = readPytestTraceback(this.#body, root);
    const failure = { ...fault, id: "", testFile: this.#file, message: fault.message || "ImportError" };
    return { tool: "pytest", verdict: "error while loading conftest", failures: [failure] };
  }
}
