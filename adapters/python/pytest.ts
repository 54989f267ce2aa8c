import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { ConftestError } from "./pytest-conftest.ts";
import { Crashes } from "./pytest-crash.ts";
import { SESSION_START } from "./pytest-header.ts";
import { Progress } from "./pytest-progress.ts";
import { KNOWN_SECTION, Run } from "./pytest-run.ts";
import { readTotals } from "./pytest-totals.ts";

/** pytest fills the terminal's width, which tells its headings and gauges from those of other programs. */
const MIN_WIDTH = 60;

export function createReader(host: Host): Reader {
  return new PytestReader(host);
}

class PytestReader implements Reader {
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #run: Run | undefined;
  #conftest: ConftestError | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get state(): ReaderState {
    if (this.#conftest) return "record";
    if (!this.#run || this.#run.closed) return "idle";
    return this.#run.section === "failures" ? "record" : "running";
  }

  read(line: Line): boolean {
    if (this.#conftest?.read(line.text)) return true;
    if (this.#conftest || this.#run?.endsBefore(line)) this.#close();
    if (!this.#run) this.#conftest = ConftestError.open(line.text);
    if (this.#conftest) return true;
    if (!this.#run && !this.#opens(line.text)) return false;
    this.#run ??= this.#open(line);
    return this.#run.read(line);
  }

  finish(): Report[] {
    this.#close();
    return this.#reports;
  }

  /** Under `-q`, or behind `tail`, a run can begin with almost any of its parts. */
  #opens(text: string): boolean {
    if (SESSION_START.test(text) || text === "bringing up nodes..." || text.startsWith("INTERNALERROR> ")) return true;
    const named = this.#host.args !== undefined;
    if (KNOWN_SECTION.test(text) || Progress.opens(text)) return named || text.length >= MIN_WIDTH;
    const totals = readTotals(text);
    // Other runners end in a bare `3 passed in 0.1s` too, but not with pytest's two decimals.
    if (totals) return named || text.startsWith("=") || /\.\d\ds\b/.test(text);
    return named && Crashes.find(text) >= 0;
  }

  /** Dots without a gauge behind them show what they are only now. */
  #open({ text, stream }: Line): Run {
    const run = new Run(this.#host, stream);
    if (SESSION_START.test(text)) return run;
    const dots: Line[] = [];
    for (const earlier of this.#host.before()) {
      if (!/^[.FEsxX]*$/.test(earlier.text)) break;
      dots.push(earlier);
    }
    for (const earlier of dots.reverse()) if (run.read(earlier)) this.#host.claim(earlier);
    return run;
  }

  #close(): void {
    const run = this.#run ?? this.#conftest;
    if (run) this.#reports.push(run.finish());
    this.#run = this.#conftest = undefined;
  }
}
