import { StatusLine } from "../kit/mod.ts";
import type { Adapter, Host, Line, Reader, ReaderState } from "../types.ts";

const CURL_HEADING =
  /^ {2}% Total +% Received % Xferd +Average Speed[ A-Za-z]+$|^ +Dload +Upload +Total +Spent +Left +Speed$/;
/** The meter's columns have fixed widths, which is all that parts it from a body that starts on its line. */
const METER_WIDTH = 78;
const METER = /^ {0,2}(\d{1,3}) +[\d.]+[kMGTP]? +\d+(?: +[\d.]+[kMGTP]?){5} [-:\d dh]+ [\d.]+[kMGTP]?$/;

/** The last columns, to the character. Without them, digits that follow the meter could not be told from its speed. */
const METER_END = /[\dkMGTP](?: [-:\d dh]{7}[-\dhd]){3} [ \d.]{4}[\dkMGTP]$/;

const WGET_REQUEST = /^--\d{4}-\d\d-\d\d [\d:]{8}-- {2}(?:\(try: ?\d+\) {2})?(?:http|ftp)s?:\/\/\S+$/;
const WGET_NOISE =
  /^(?:Resolving \S+ \(\S+\)\.\.\. [\da-f.:]+(?:, [\da-f.:]+)*$|Connecting to \S+(?: \S+)?\.\.\. connected\.$|Reusing existing connection to |(?:HTTP|Proxy) request sent, awaiting response\.\.\. (?:200|30[1278]) |Location: \S+ \[following\]$)/;
const WGET_TARGET = /^(?:Length: (?:\d+|unspecified)|Saving to: )/;
const WGET_DOTS =
  /^ {0,8}\d+K [., ]{50,80}(?:\d+% +)?[\d.,]+ ?[KMGT]? ?[ =][\d.,dhms]*$|^ {0,8}\d+K [., ]{50,80}[\d.,]+ ?[KMGT]?$/;
const WGET_SAVED = /^\d{4}-\d\d-\d\d [\d:]{8} \(.{1,20}\/s\) - (.+ (?:saved|stdout) \[[\d/]+\])$/;

/** Removes curl's progress meter. That of a transfer which stopped half-way stays. */
class CurlReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #meter: StatusLine;

  constructor(host: Host) {
    this.#host = host;
    this.#meter = new StatusLine(host);
  }

  read(line: Line): boolean {
    if (CURL_HEADING.test(line.text)) {
      this.state = "running";
      this.#meter.keep();
      return true;
    }
    let rest = line.text;
    let last;
    for (let meter; (meter = METER.exec(rest.slice(0, METER_WIDTH))); rest = rest.slice(METER_WIDTH)) last = meter;
    if (!last) return false;
    const [text, percent] = last;
    if (rest !== "" && !METER_END.test(text)) return false;
    this.#meter.clear();
    if (percent === "100") this.state = "idle";
    if (rest !== "") this.#host.replace(line, rest);
    else if (percent === "0" || percent === "100") return true;
    else this.#meter.show(line, text);
    return false;
  }

  finish(): void {}
}

/** Leaves one line of a download that wget finished, and the address and last progress of one that it did not. */
class WgetReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #dots: StatusLine;
  /** The addresses and the target, which the closing line makes needless. */
  #opening: Line[] = [];

  constructor(host: Host) {
    this.#host = host;
    this.#dots = new StatusLine(host);
  }

  read(line: Line): boolean {
    const { text } = line;
    const isRunning = this.state === "running";
    const saved = isRunning && WGET_SAVED.exec(text)?.[1];
    this.state = "running";
    if (WGET_DOTS.test(text)) this.#dots.show(line);
    else if (WGET_REQUEST.test(text) || (isRunning && WGET_TARGET.test(text))) this.#opening.push(line);
    else if (isRunning && (text === "" || WGET_NOISE.test(text))) return true;
    else {
      if (saved) this.#complete(line, saved);
      this.#dots.keep();
      this.#opening = [];
      this.state = "idle";
    }
    return false;
  }

  finish(): void {}

  #complete(line: Line, saved: string): void {
    this.#dots.clear();
    for (const opening of this.#opening) this.#host.claim(opening);
    this.#host.replace(line, saved);
  }
}

export const curl: Adapter = { createReader: (host) => new CurlReader(host) };
export const wget: Adapter = { createReader: (host) => new WgetReader(host) };
