import { type Block, CRASH_LINE, type Mention, type Outcome } from "./pytest-failures.ts";
import { FRAME_RULE } from "../python-traceback/pytest-traceback.ts";

const TITLE = /^_+ (.+) _+$/;
const CAPTURED = /^-+ Captured [\w ]+ -+$/;
const MENTION = /^(?:(ERROR)|FAILED) ([^\s[]+(?:\[.*?\](?= - |$))?|.+?)(?: - (.*))?$/;
/** pytest puts a subtest's parameters behind the word, and the plugin before it. */
const SUBTEST = /^(?:SUBFAILED(?:[[(].*?[\])])?|(?:[[(].*?[\])] )?SUBFAIL) (?=[^\s:]+::)/;

/** Collects what FAILURES, ERRORS and the short summary say. */
export class Blocks {
  readonly blocks: Block[] = [];
  readonly mentions: Mention[] = [];
  /** Whether the lines at hand are a test's own output, which can look like anything. */
  capturing = false;
  #outcome: Outcome = "FAILED";
  #width = 0;
  #open: Block | undefined;
  /** The lines of every message, by which the short summary's repeats of them are known. */
  readonly #said = new Set<string>();

  openSection(outcome: Outcome, width: number): void {
    this.closeSection();
    this.#outcome = outcome;
    this.#width = width;
  }

  closeSection(): void {
    this.#open = undefined;
    this.capturing = false;
  }

  /** Takes any line of FAILURES or ERRORS. */
  read(text: string): boolean {
    const title = FRAME_RULE.test(text) ? undefined : TITLE.exec(text)?.[1];
    if (title && (!this.capturing || this.#fills(text))) {
      this.#openBlock(title);
      return true;
    }
    // Before the first title, only `--tb=line` has anything to say.
    if (!this.#open && !text.startsWith("E   ") && !CRASH_LINE.test(text)) return text === "";
    const block = this.#open ?? this.#openBlock("");
    if (block.title === "" && CRASH_LINE.test(text) && (!this.capturing || this.#repeatsMessage(text))) {
      block.body.push(text);
      this.closeSection();
    } else if (CAPTURED.test(text)) this.capturing = true;
    else if (this.capturing) this.print(text);
    else {
      block.body.push(text);
      this.#said.add(text.replace(/^E(?= |$)/, "").trim());
    }
    return true;
  }

  #openBlock(title: string): Block {
    this.capturing = false;
    this.#open = { outcome: this.#outcome, title, body: [], output: [] };
    this.blocks.push(this.#open);
    return this.#open;
  }

  print(text: string): void {
    if (text !== "") this.blocks.at(-1)?.output.push(text);
  }

  /** Takes a line of the short summary, where `-vv` and CI runs repeat whole messages. */
  readSummary(text: string): boolean {
    const mention = MENTION.exec(text.replace(SUBTEST, "FAILED "));
    // A path or a test's name tells pytest's line from a log's.
    if (mention && /::|^\S+$/.test(mention[2])) {
      const [, error, nodeId, message] = mention;
      this.mentions.push({ outcome: error ? "ERROR" : "FAILED", nodeId, text: message ? [message] : [] });
      return true;
    }
    const last = this.mentions.at(-1);
    if (!last || this.blocks.length > 0) return this.#said.has(text.trim());
    return /^(?: {2}| \+ |assert )/.test(text) && last.text.push(text) > 0;
  }

  /** pytest's own rules are as wide as the terminal, or wider where the title needs it. */
  #fills(text: string): boolean {
    const width = [...text].length;
    return width === this.#width || (width > this.#width && text.startsWith("_ "));
  }

  #repeatsMessage(text: string): boolean {
    const message = CRASH_LINE.exec(text)![3];
    return this.#said.has(message) || this.#said.has(`AssertionError: ${message}`);
  }
}
