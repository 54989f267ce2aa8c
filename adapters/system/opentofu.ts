import { plural } from "../../src/text/plural.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const EVENT =
  /^([\w-]+(?:\.[\w-]+|\[[^\]]*\])+)(?: \(deposed object \w+\))?: (Refreshing state\.\.\.|(?:Still [a-z]+ing|Reading|Creating|Modifying|Destroying)\.\.\.|\w+ complete after \w+)(?: \[.*\])?$/;

/** Paragraphs that stand around every plan. The width at which they wrap varies, so their lines are joined. */
const STANDING = new RegExp(
  "^(?:\\w+ used the selected providers to generate the following execution plan\\. Resource actions are indicated with the following symbols:" +
    "|\\w+ has compared your real infrastructure against your configuration and found no differences, so no changes are needed\\." +
    "|(?:─+ +)?Note: You didn't use the -out option to save this plan, so \\w+ can't guarantee to take exactly these actions if you run \"\\w+ apply\" now\\.)$",
);
const PARAGRAPH_END = /(?:symbols:|needed\.|now\.)$/;
const PARAGRAPH_LINES = 5;
const SYMBOL = /^(?: {2}[+~-]| <=|[+-]\/[+-]) (?:create|destroy|update in-place|read \(data resources\))/;

export function createReader(host: Host): Reader {
  return new OpenTofuReader(host);
}

/** Reads the progress of OpenTofu and Terraform. The plan, the results and the errors stay as they are. */
class OpenTofuReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #refreshed: StatusLine;
  #count = 0;
  /** The latest line of each resource that is being changed or read. */
  readonly #underWay = new Map<string, Line>();
  #inLegend = false;

  constructor(host: Host) {
    this.#host = host;
    this.#refreshed = new StatusLine(host);
  }

  read(line: Line): boolean {
    const { text } = line;
    this.#inLegend &&= SYMBOL.test(text);
    const [, address, event] = EVENT.exec(text) ?? [];
    if (event) this.#readEvent(line, address, event);
    else if (PARAGRAPH_END.test(text) && this.#claimParagraph(line)) return true;
    else if (/^(?:Plan: |No changes\.)/.test(text)) {
      this.#refreshed.keep();
      this.#count = 0;
    }
    return this.#inLegend;
  }

  finish(): void {}

  #readEvent(line: Line, address: string, event: string): void {
    this.state = "running";
    const earlier = this.#underWay.get(address);
    if (earlier && /^Still | complete /.test(event)) this.#host.claim(earlier);
    this.#underWay.delete(address);
    if (event.startsWith("Refreshing ") || event.startsWith("Read complete ")) {
      this.#refreshed.show(line, `Refreshing state... (${plural(++this.#count, "resource")})`);
    } else if (event.endsWith("...")) this.#underWay.set(address, line);
  }

  #claimParagraph(last: Line): boolean {
    const lines = [last];
    for (const line of this.#host.before()) if (lines.unshift(line) === PARAGRAPH_LINES) break;
    const start = lines.findIndex((_, index) => STANDING.test(lines.slice(index).map(({ text }) => text).join(" ")));
    if (start < 0) return false;
    for (const line of lines.slice(start, -1)) this.#host.claim(line);
    this.state = "running";
    this.#inLegend = last.text.endsWith(":");
    return true;
  }
}
