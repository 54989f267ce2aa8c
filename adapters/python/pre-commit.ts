import type { Failure, Host, Line, Reader, ReaderState } from "../types.ts";

const RESULT = /\.(?:\(no files to check\))?(Passed|Failed|Skipped)$/;
/** Dots fill the line up to this width for every hook. */
const LINE_WIDTH = 79;
const PROPERTY = /^- (?:hook id: (.+)|duration: .+|(exit code: -?\d+|files were modified by this hook))$/;
const INSTALLING =
  /^\[INFO\] (?:(?:Initializing|Installing) environment for |Once installed this environment will be reused|This may take a few minutes)/;

export function createReader(host: Host): Reader {
  return new PreCommitReader(host);
}

/** Takes only pre-commit's own lines. What the hooks print is left to their tools' adapters. */
class PreCommitReader implements Reader {
  state: ReaderState = "idle";
  readonly #counts = { failed: 0, passed: 0, skipped: 0 };
  readonly #failures: Failure[] = [];
  readonly #host: Host;
  #open: Failure | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  read({ text }: Line): boolean {
    const result = RESULT.exec(text);
    if (result && text.length >= LINE_WIDTH) {
      let end = result.index;
      while (text[end - 1] === ".") end--;
      this.#counts[result[1].toLowerCase() as "failed" | "passed" | "skipped"]++;
      this.#open = result[1] === "Failed" ? { id: text.slice(0, end), message: "Failed" } : undefined;
      if (this.#open) this.#failures.push(this.#open);
      this.state = "running";
      return true;
    }
    const property = this.state === "running" && PROPERTY.exec(text);
    if (!property) {
      const endsProperties = this.state === "running" && text === "";
      this.state = "idle";
      return endsProperties || INSTALLING.test(text);
    }
    const [, id, outcome] = property;
    // The id is what runs a hook again. A passing hook's heads the output that follows.
    if (!this.#open) return id === undefined;
    if (id) this.#open.id = id;
    if (outcome && this.#open.message === "Failed") this.#open.message = outcome;
    else if (outcome) this.#open.details = [outcome];
    return true;
  }

  finish(): void {
    const ran = Object.values(this.#counts).some((count) => count > 0);
    if (ran) this.#host.report({ tool: "pre_commit", counts: this.#counts, failures: this.#failures });
  }
}
