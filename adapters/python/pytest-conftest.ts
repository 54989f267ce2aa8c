import type { Report } from "../types.ts";
import { readPytestTraceback } from "../python-traceback/pytest-traceback.ts";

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
    return TRACEBACK.test(text) && this.#body.push(text) > 0;
  }

  finish(): Report {
    const fault = readPytestTraceback(this.#body);
    const failure = { ...fault, id: "", testFile: this.#file, message: fault.message || "ImportError" };
    return { tool: "pytest", verdict: "error while loading conftest", failures: [failure] };
  }
}
