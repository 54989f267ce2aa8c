import { plural, someOf } from "../../src/text/plural.ts";
import { linesBefore, StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader, ReaderState } from "../types.ts";

const EVENT =
  /^([\w-]+(?:\.[\w-]+|\[[^\]]*\])+)(?: \(deposed object \w+\))?: (Refreshing state\.\.\.|(?:Still [a-z]+ing|Reading|Creating|Modifying|Destroying)\.\.\.|\w+ complete after \w+)(?: \[.*\])?$/;

/** Paragraphs that stand around every plan. The width at which they wrap varies, so their lines are joined. */
const STANDING = new RegExp(
  "^(?:\\w+ used the selected providers to generate the following execution plan\\. Resource actions are indicated with the following symbols:" +
    "|\\w+ has compared your real infrastructure against your configuration and found no differences, so no changes are needed\\." +
    '|You may now begin working with \\w+\\. Try running "\\w+ plan" to see any changes that are required for your infrastructure\\. All \\w+ commands should now work\\.' +
    "|If you ever set or change modules or backend configuration for \\w+, rerun this command to reinitialize your working directory\\. If you forget, other commands will detect it and remind you to do so if necessary\\." +
    "|(?:─+ +)?Note: You didn't use the -out option to save this plan, so \\w+ can't guarantee to take exactly these actions if you run \"\\w+ apply\" now\\.)$",
);
const PARAGRAPH_START = / used the selected providers | has compared your real | the -out option |^You may now begin /;
const PARAGRAPH_END = /(?:symbols:|needed\.|now\.|work\.|necessary\.)$/;
const FRAMING = /^(?:(?:OpenTofu|Terraform) will perform the following actions:|[╷╵]|│ ?)$/;
/** So many finished changes of a kind keep their lines, with their ids. Of more, this many addresses are named. */
const FEW_CHANGES = 3;
const NAMED_CHANGES = 20;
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
  /** The finished changes, by their kind. */
  readonly #finished = new Map<string, { addresses: string[]; unclaimed: Line[] }>();
  #inLegend = false;

  constructor(host: Host) {
    this.#host = host;
    this.#refreshed = new StatusLine(host);
  }

  read(line: Line): boolean {
    const { text } = line;
    this.#inLegend &&= SYMBOL.test(text);
    if (PARAGRAPH_START.test(text)) this.state = "running";
    if (this.state === "running" && FRAMING.test(text)) return true;
    const [, address, event] = EVENT.exec(text) ?? [];
    if (event) this.#readEvent(line, address, event);
    else if (PARAGRAPH_END.test(text) && this.#claimParagraph(line)) return true;
    else if (/^(?:Plan: |No changes\.)/.test(text)) {
      this.#refreshed.keep();
      this.#count = 0;
      this.#finished.clear();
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
      this.#count++;
      this.#refreshed.show(line, `Refreshing state... (${plural(this.#count, "resource")})`);
    } else if (event.endsWith("...")) this.#underWay.set(address, line);
    else this.#readFinished(line, address, event.split(" after ")[0]);
  }

  #readFinished(line: Line, address: string, kind: string): void {
    if (!this.#finished.has(kind)) this.#finished.set(kind, { addresses: [], unclaimed: [] });
    const { addresses, unclaimed } = this.#finished.get(kind)!;
    addresses.push(address);
    if (addresses.length > FEW_CHANGES) {
      for (const earlier of unclaimed.splice(0)) this.#host.claim(earlier);
      this.#host.replace(line, `${kind}: ${someOf(addresses.slice(0, NAMED_CHANGES), addresses.length)}`);
    }
    unclaimed.push(line);
  }

  #claimParagraph(last: Line): boolean {
    const lines = [...linesBefore(this.#host, PARAGRAPH_LINES - 1), last];
    const start = lines.findIndex((_, index) => STANDING.test(lines.slice(index).map(({ text }) => text).join(" ")));
    if (start < 0) return false;
    for (const line of lines.slice(start, -1)) this.#host.claim(line);
    this.state = "running";
    this.#inLegend = last.text.endsWith(":");
    return true;
  }
}
