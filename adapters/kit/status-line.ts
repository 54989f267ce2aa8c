import type { Host, Line } from "../types.ts";

/** Progress of which only the latest line is printed, so that a run which stops still shows how far it came. */
export class StatusLine {
  readonly #host: Host;
  #shown: Line | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Prints `text` in place of this line, and claims the line that was shown before. The reader must not claim it. */
  show(line: Line, text = line.text): void {
    this.clear();
    this.#shown = line;
    if (text !== line.text) this.#host.replace(line, text);
  }

  /** Claims the line that is shown. */
  clear(): void {
    if (this.#shown) this.#host.claim(this.#shown);
    this.keep();
  }

  /** Leaves the line that is shown in the output for good. */
  keep(): void {
    this.#shown = undefined;
  }
}
