import { isFrame, splitProperties } from "../../src/formats/traces/node.ts";
import { BlockReader, dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { readError } from "./error.ts";
import { indentOf } from "./layout.ts";
import { locate, NodeTotals, PrintedLines } from "./node-test.ts";

const SUBTEST = /^( *)# Subtest: (.*)$/;
const RESULT = /^( *)(not )?ok \d+(?: - (.*?))?( # (?:SKIP|TODO|EXPECTED FAILURE)\b.*)?$/;
const NOISE = /^(?: *1\.\.\d+|TAP version \d+|# -+|# (?:start|end) of coverage report)$/;
const READ_KEYS = ["duration_ms", "type", "location", "failureType", "error", "name", "stack"];

export function createReader(host: Host): Reader {
  return new TapReader(host);
}

/** The TAP reporter of `node --test`. Other TAP is left alone: only Node gives every test a `duration_ms`. */
class TapReader extends BlockReader {
  protected readonly tool = "node_test";
  readonly #totals = new NodeTotals();
  #open: string[] = [];
  /** The latest result, until its YAML block has been read. */
  #result: { id: string; failed: boolean; counted: boolean } | undefined;
  readonly #printed = new PrintedLines();

  protected readLine(line: Line): boolean {
    const { text } = line;
    if (!this.awake) return /^ +duration_ms: [\d.]+$/.test(text) && this.#catchUp(line);
    const subtest = SUBTEST.exec(text);
    if (subtest) {
      this.inRun();
      this.#open = [...this.#open.slice(0, subtest[1].length / 4), unescape(subtest[2])];
      this.run.running = this.#open.join(" > ");
      return true;
    }
    const result = RESULT.exec(text);
    if (result && !this.run.counts) {
      this.#open = this.#open.slice(0, result[1].length / 4);
      this.run.running = this.#open.join(" > ") || undefined;
      const id = [...this.#open, unescape(result[3] ?? "")].join(" > ");
      this.#result = { id, failed: Boolean(result[2]), counted: !result[4] };
      return true;
    }
    if (this.#result && text.trim() === "---") {
      const indent = indentOf(text);
      const holds = (text: string) => text.slice(indent) === "..." ? "last" : indentOf(text) >= indent;
      return this.openBlock(line, holds, (block) => this.#readYaml(block.map((text) => text.slice(indent))));
    }
    if (this.#totals.take(line, this.host, this.run)) return false;
    if (NOISE.test(text)) return true;
    if (!text.startsWith("# ")) this.awake = !this.run.counts;
    else this.#printed.add(line, unescape(text.slice(2)));
    return false;
  }

  /** Reads the lines that led up to the first duration. */
  #catchUp(line: Line): boolean {
    const earlier: Line[] = [];
    for (const previous of this.host.before()) {
      if (earlier.length === 0 && previous.text.trim() !== "---") return false;
      if (earlier.length === 1 && !RESULT.test(previous.text)) return false;
      earlier.push(previous);
      if (previous.text.startsWith("TAP version ")) break;
    }
    if (earlier.length < 2) return false;
    this.inRun();
    for (const previous of earlier.reverse()) if (this.read(previous)) this.host.claim(previous);
    return this.read(line);
  }

  #readYaml(block: string[]): void {
    const { id, failed, counted } = this.#result!;
    const crash = block.some((text) => text.startsWith("exitCode: ")) ? this.#printed.claimCrash(this.host) : undefined;
    this.#printed.clear();
    this.#result = undefined;
    if (!counted) return;
    if (!failed) return block.includes("type: 'suite'") ? undefined : this.run.passed(id);
    const fields = splitProperties(block.at(-1) === "..." ? block.slice(0, -1) : block);
    const [kind] = scalar(fields.get("failureType"));
    if (kind === "subtestsFailed") return;
    const [location = ""] = scalar(fields.get("location"));
    const failure = { id, phase: kind === "hookFailed" ? "a hook" : undefined, ...crash ?? readFields(fields) };
    locate(failure, location);
    this.run.failures.push(failure);
  }

  protected override endRun(): void {
    // Cut off between a result and its block.
    if (this.#result?.failed && this.#result.counted) {
      this.run.failures.push({ id: this.#result.id, message: "failed" });
    }
    this.#result = undefined;
    super.endRun();
  }
}

function readFields(fields: Map<string, string[]>): Omit<Failure, "id"> {
  const [name] = scalar(fields.get("name"));
  const [first = "failed", ...rest] = scalar(fields.get("error"));
  const stack = scalar(fields.get("stack"));
  const frames = stack.map((text) => `    at ${text}`).filter(isFrame);
  for (const key of READ_KEYS) fields.delete(key);
  for (const [key, [text]] of fields) if (text.endsWith(": ~")) fields.delete(key);
  return readError([name ? `${name}: ${first}` : first, ...rest, ...frames], fields);
}

/** The lines of a field's value: a block, or a string as Node inspects it. */
function scalar([head, ...block]: string[] = []): string[] {
  if (head === undefined) return [];
  const value = head.slice(head.indexOf(":") + 2);
  if (value.startsWith("|")) return dedent(block);
  return [/^['"`]/.test(value) ? value.slice(1, -1).replace(/\\([\\'"`])/g, "$1") : value, ...block];
}

function unescape(text: string): string {
  return text.replace(/\\([\\#])/g, "$1");
}
