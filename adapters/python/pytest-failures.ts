import { appendTo } from "../../src/collections.ts";
import { toFrame, withoutLibraryFrames } from "../../src/formats/traces/python.ts";
import type { Failure } from "../types.ts";
import { readExplanation } from "./assertion.ts";
import { withoutLoggedFault } from "./logged-trace.ts";
import { type Body, FRAME_RULE, readPytestTraceback } from "./pytest-traceback.ts";

export type Outcome = "FAILED" | "ERROR";

/** What pytest prints about one test under FAILURES or ERRORS. */
export interface Block {
  outcome: Outcome;
  /** Empty under `--tb=line`, and undefined where a filter has removed the block's beginning. */
  title: string | undefined;
  body: string[];
  output: string[];
}

/** A failure as the progress lines or the short summary name it. */
export interface Mention {
  outcome: Outcome;
  /** Without `::` it is a file, or nothing at all where progress is only dots. */
  nodeId: string;
  text: string[];
}

/** What one block says of its test. */
type Entry = Failure & Body;

/** The line that ends a failure under `--tb=line`. */
const CRASH_LINE = /^((?:[A-Za-z]:)?[^\s:][^:]*):(\d+): (.*)$/;

/** What the terminal's width has left of a message, where that is too little to tell anything. */
const STUB = /^.{0,10}\.\.\.$/;
/** pytester's `fnmatch_lines` quotes every line of the output that it searched. */
const QUOTED_LINE = /^ *and: (['"])(.*)\1$/;
const ERROR_TITLE = /^ERROR (?:at (\w+) of (.+)|collecting (.+))$/;

/** Splits `tests/test_cart.py::TestCart::test_total` into file and name. */
export function splitNodeId(nodeId: string): { testFile?: string; id: string } {
  const at = nodeId.indexOf("::");
  return at < 0
    ? { testFile: nodeId || undefined, id: "" }
    : { testFile: nodeId.slice(0, at), id: nodeId.slice(at + 2) };
}

/** Joins blocks, which hold the evidence, with mentions, which hold the full names. Either may be missing. */
export function joinFailures(blocks: readonly Block[], mentions: readonly Mention[], root?: string): Failure[] {
  const raisedAt = new Set<string>();
  const fragment = blocks[0]?.title === undefined ? blocks[0] : undefined;
  if (fragment && mentions.length > 0 && mentions.every(({ outcome }) => outcome === "ERROR")) {
    fragment.outcome = "ERROR";
  }
  return (["FAILED", "ERROR"] as const).flatMap((outcome) => {
    const failures = blocks.filter((block) => block.outcome === outcome).map((block) =>
      readBlock(block, raisedAt, root)
    );
    const named = mentions.filter((mention) => mention.outcome === outcome).map(readMention);
    // The blocks that `tail` left are those of the last names.
    const first = named.length - failures.length;
    if (first === 0 || (first > 0 && fragment?.outcome === outcome && fits(failures[0], named[first]))) {
      return named.map((mention, index) => index < first ? mention : complete(failures[index - first], mention));
    }
    return failures.every(({ id, testFile }) => !id && !testFile)
      ? joinInOrder(failures, named)
      : joinByTitle(failures, named);
  }).flatMap(splitMembers);
}

/** Each member is a failure of the test, so that it can share a row with other tests that have its cause. */
function splitMembers({ members, ...failure }: Entry): Failure[] {
  const { id, testFile, phase, output = [] } = failure;
  return members?.map((member, index) => ({
    ...member,
    id,
    testFile,
    phase,
    output: [...member.output ?? [], ...index === 0 ? output : []],
  })) ?? [failure];
}

/** Whether the short summary's message, which pytest cuts or leaves out, may be this failure's. */
function fits({ message }: Failure, mention: Failure): boolean {
  const opening = mention.message.replace(/(?:\.\.\.|…)$/, "");
  // pytest-pretty joins the lines of a message, so it can go on past the first.
  return message === "" || /^(?:FAILED|ERROR)$/.test(opening) ||
    [message, `AssertionError: ${message}`].some((text) => text.startsWith(opening) || opening.startsWith(`${text} `));
}

function joinByTitle(failures: Failure[], named: Failure[]): Failure[] {
  const byTitle = new Map<string, Failure[]>();
  for (const mention of named.toReversed()) appendTo(byTitle, mention.id.replaceAll("::", "."), mention);
  const joined = failures.map((failure) => complete(failure, byTitle.get(failure.id.replaceAll("::", "."))?.pop()));
  const unused = new Set([...byTitle.values()].flat());
  const missing = Math.max(0, named.length - failures.length);
  return joined.concat(named.filter((mention) => unused.has(mention)).slice(unused.size - missing));
}

/** `--tb=line` names no test, and has no line for some failures. Only the message shows which is which. */
function joinInOrder(failures: Failure[], named: Failure[]): Failure[] {
  let next = 0;
  const joined = named.map((mention) => {
    return next < failures.length && fits(failures[next], mention) ? complete(failures[next++], mention) : mention;
  });
  return joined.concat(failures.slice(next));
}

function complete(failure: Failure, mention?: Failure): Failure {
  if (!mention) return failure;
  // A title adds a subtest's parameters to the name; a crashed worker's is only the file.
  const id = mention.id && !failure.id.startsWith(mention.id) ? mention.id : failure.id;
  return {
    ...failure,
    id,
    testFile: mention.testFile ?? failure.testFile,
    message: failure.message || mention.message,
  };
}

function readMention({ outcome, nodeId, text }: Mention): Failure {
  const isInformative = text.length > 0 && !STUB.test(text[0]);
  if (!isInformative || text[0].endsWith("...")) {
    return { ...splitNodeId(nodeId), message: isInformative ? text[0] : outcome, details: text.slice(1) };
  }
  return { ...splitNodeId(nodeId), ...readExplanation(text) };
}

/** `raisedAt` holds where earlier failures were raised: one set of arguments is enough for each place. */
function readBlock({ title, body, output }: Block, raisedAt: Set<string>, root?: string): Entry {
  if (title === "") return { id: "", ...readLineStyle(body), output };
  const [, when, test, collected] = ERROR_TITLE.exec(title ?? "") ?? [];
  const place = body.findLast((line) => line !== "") ?? "";
  const fault = readPytestTraceback(body, root, when || raisedAt.has(place) ? undefined : title);
  raisedAt.add(place);
  const printed = new Set(output);
  fault.details = fault.details?.filter((line) =>
    !printed.has(QUOTED_LINE.exec(line)?.[2] ?? "\n") && !/^ *and: ''$/.test(line)
  );
  fault.output = [...fault.output ?? [], ...withoutLibraryFrames(withoutLoggedFault(output, fault, root))];
  // An indented line is from the middle of a message, whose beginning the short summary may have.
  if (title === undefined && /^E {9}/.test(body[0] ?? "")) {
    return { ...fault, id: "", message: "", details: [fault.message, ...fault.details ?? []] };
  }
  if (title === undefined) return { ...fault, id: "" };
  if (collected) return { ...fault, id: "", testFile: collected };

  const outermost = fault.frames?.findLast(({ library }) => !library);
  const id = (test ?? title).replace(
    /^\[doctest\] |^[\w.]+/,
    (name) => name.startsWith("[") ? "" : name.replaceAll(".", "::"),
  );
  const inFixture = outermost?.name && !id.includes(outermost.name) && !/^(?:set_?up|tear_?down)/i.test(outermost.name);
  const phase = when === "setup" && inFixture ? `fixture ${outermost.name}` : when;
  return {
    ...fault,
    id: title.startsWith("[doctest] ") ? title.slice(10) : id,
    phase,
    testFile: when ? undefined : outermost?.file,
  };
}

/** `--tb=line` gives the place and first line last; since pytest 8.4 the whole message comes before. */
function readLineStyle(body: readonly string[]): Omit<Failure, "id"> {
  const crash = CRASH_LINE.exec(body.at(-1) ?? "");
  const text = crash ? body.slice(0, -1) : body;
  const fault = readPytestTraceback(text.map((line) => line.replace(/^ {4}/, "E   ")));
  if (!crash) return fault;
  const frames = [toFrame(crash[1], crash[2])];
  if (text.some((line) => line.startsWith("E   "))) return { ...fault, frames };
  return { message: crash[3], details: text.filter((line) => !crash[3].endsWith(line)), frames };
}

const TITLE = /^_+ (.+) _+$/;
/** The rule above what a test printed or logged. */
export const CAPTURED = /^-+ Captured [\w ]+ -+$/;
const MIN_RULE_WIDTH = 79;
const MENTION = /^(?:(ERROR)|FAILED) ([^\s[]+(?:\[.*?\](?= - |$))?|.+?)(?: - (.*))?$/;
/** pytest puts a subtest's parameters behind the word, and the plugin before it. */
const SUBTEST = /^(?:SUBFAILED(?:[[(].*?[\])])?|(?:[[(].*?[\])] )?SUBFAIL) (?=[^\s:]+::)/;

/** The test that a heading names. */
export function titleOf(text: string): string | undefined {
  return FRAME_RULE.test(text) ? undefined : TITLE.exec(text)?.[1];
}

function withoutMargin(text: string): string {
  return text.replace(/^E(?= |$)/, "").trim();
}

/** Collects what FAILURES, ERRORS and the short summary say. */
export class Blocks {
  readonly blocks: Block[] = [];
  readonly mentions: Mention[] = [];
  /** Whether the lines at hand are a test's own output, which can look like anything. */
  capturing = false;
  #outcome: Outcome = "FAILED";
  #width = 0;
  #inFragment = false;
  #open: Block | undefined;
  /** The lines of every message, by which the short summary's repeats of them are known. */
  readonly #said = new Set<string>();

  openSection(outcome: Outcome, width: number): void {
    this.closeSection();
    // ERRORS stand before FAILURES.
    if (this.#inFragment && outcome === "FAILED") { for (const block of this.blocks) block.outcome = "ERROR"; }
    this.#inFragment = false;
    this.#outcome = outcome;
    this.#width = width;
  }

  /** Starts inside a section whose heading a filter has removed. */
  openFragment(): void {
    this.#inFragment = true;
  }

  closeSection(): void {
    this.#open = undefined;
    this.capturing = false;
  }

  /** Takes any line of FAILURES or ERRORS. */
  read(text: string): boolean {
    const title = titleOf(text);
    if (title && (!this.capturing || this.#fills(text))) {
      this.#openBlock(title);
      return true;
    }
    if (!this.#open && this.#inFragment) {
      if (this.capturing) return text === "" || CAPTURED.test(text);
      this.#openBlock(undefined);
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
      this.#said.add(withoutMargin(text));
    }
    return true;
  }

  #openBlock(title: string | undefined): Block {
    this.capturing = false;
    if (this.#inFragment && title && ERROR_TITLE.test(title)) {
      this.#outcome = "ERROR";
      if (this.#open) this.#open.outcome = "ERROR";
    }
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
    if (!last || this.blocks.length > 0) return this.#said.has(withoutMargin(text));
    if (!/^(?: {2}| \+ |assert )/.test(text)) return false;
    last.text.push(text);
    return true;
  }

  /** pytest's own rules are as wide as the terminal, or wider where the title needs it. */
  #fills(text: string): boolean {
    const width = [...text].length;
    if (this.#width === 0) return width >= MIN_RULE_WIDTH;
    return width === this.#width || (width > this.#width && text.startsWith("_ "));
  }

  #repeatsMessage(text: string): boolean {
    const message = CRASH_LINE.exec(text)![3];
    return this.#said.has(message) || this.#said.has(`AssertionError: ${message}`);
  }
}
