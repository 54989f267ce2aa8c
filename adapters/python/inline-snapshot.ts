// What inline-snapshot prints after pytest's progress: a box of proposed changes for each file, and advice.
import type { Diagnostic, Failure, Host, Line } from "../types.ts";

const BANNER = /^═+ inline-snapshot ═+$/;
const HEADING = /^─+ (.+) ─+$/;
const BOX_TOP = /^╭─+ (.+) ─+╮$/;
const BOX_LINE = /^│ (.*)│$/;
const BOX_BOTTOM = /^╰─+╯$/;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@$/;
const CHANGE = /^[-+]/;
const OUTCOME = /^These changes (?:are not applied\.|(will be applied), because you used .+)$/;
const HOW_TO_APPLY = /^(Use --inline-snapshot=\S+ to apply them),(.*)$/;
const NO_FORMATTER = "inline-snapshot is not able to format your code.";
const REVIEW_ADVICE = "or use the interactive mode with --inline-snapshot=review";
const FORMATTER_ADVICE = `This issue can be solved by:
  * installing inline-snapshot[black] which gives you the same formatting like in older versions
  * adding a \`format-command\` to your pyproject.toml (see
  https://15r10nk.github.io/inline-snapshot/latest/configuration/#format-command for more information).`;
const IF_CREATED = "If you just created this value with --inline-snapshot=create, the value is now created and ";

/** Turns each box into a note, with its changes and whether they were applied. */
export class InlineSnapshots {
  readonly #host: Host;
  readonly #notes: Diagnostic[] = [];
  #hasBegun = false;
  #hasApplied = false;
  /** The latest heading and its notes. Its line stays unless a note takes its place. */
  #part: { title: string; line: Line; notes: Diagnostic[] } | undefined;
  #box: { file: string; lines: string[] } | undefined;
  /** What is still to come of the advice at hand. It has no spaces, since the terminal's width decides the breaks. */
  #advice = "";

  constructor(host: Host) {
    this.#host = host;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (BANNER.test(text)) {
      this.#hasBegun = true;
      return true;
    }
    if (!this.#hasBegun) return false;
    if (this.#readAdvice(text) || this.#readBox(text) || this.#readOutcome(text)) return true;
    const title = HEADING.exec(text)?.[1];
    if (title) {
      this.#part = { title, line, notes: [] };
      this.#host.replace(line, `-- ${title}`);
    }
    return false;
  }

  finish(): Diagnostic[] {
    this.#closeBox();
    return this.#notes;
  }

  /** Each test's error says that it can be ignored if the value was just written, which matters only where one was. */
  withoutAdvice(failure: Failure): Failure {
    if (this.#hasApplied || this.#notes.length === 0) return failure;
    return { ...failure, details: failure.details?.filter((line) => !line.startsWith(IF_CREATED)) };
  }

  #readBox(text: string): boolean {
    const file = BOX_TOP.exec(text)?.[1];
    const content = BOX_LINE.exec(text)?.[1];
    if (file && this.#part) {
      this.#closeBox();
      this.#box = { file, lines: [] };
    } else if (this.#box && content !== undefined) this.#box.lines.push(content.trimEnd());
    else if (this.#box && BOX_BOTTOM.test(text)) this.#closeBox();
    else return false;
    return true;
  }

  #closeBox(): void {
    const [box, part] = [this.#box, this.#part];
    this.#box = undefined;
    if (!box || !part) return;
    const note: Diagnostic = { severity: "note", message: part.title, ...readChanges(box.file, box.lines) };
    this.#host.claim(part.line);
    part.notes.push(note);
    this.#notes.push(note);
  }

  #readOutcome(text: string): boolean {
    if (text === NO_FORMATTER) {
      this.#advice = withoutSpaces(FORMATTER_ADVICE);
      return false;
    }
    const notes = this.#part?.notes ?? [];
    const outcome = OUTCOME.exec(text);
    const howToApply = HOW_TO_APPLY.exec(text);
    if (notes.length === 0 || !(outcome || howToApply)) return false;
    if (howToApply) {
      this.#advice = withoutSpaces(REVIEW_ADVICE);
      if (!this.#readAdvice(howToApply[2])) return false;
    }
    this.#hasApplied ||= Boolean(outcome?.[1]);
    for (const note of notes) note.message += howToApply ? ` ${howToApply[1]}` : `: ${text}`;
    return true;
  }

  #readAdvice(text: string): boolean {
    const letters = withoutSpaces(text);
    const isAdvice = this.#advice !== "" && this.#advice.startsWith(letters);
    this.#advice = isAdvice ? this.#advice.slice(letters.length) : "";
    return isAdvice;
  }
}

function withoutSpaces(text: string): string {
  return text.replace(/\s/g, "");
}

/** The place of a box's first change, and its hunks without the source around them. */
function readChanges(file: string, lines: readonly string[]): Pick<Diagnostic, "file" | "line" | "details"> {
  const starts = lines.flatMap((line, index) => HUNK.test(line) ? index : []);
  const hunks = starts.map((start, index) => readHunk(lines.slice(start, starts[index + 1])));
  const details = hunks.flatMap(({ line, changes }, index) => index > 0 ? [`${file}:${line}`, ...changes] : changes);
  return { file, line: hunks[0]?.line, details: [...lines.slice(0, starts[0]), ...details] };
}

/** A line that is too long for the box goes on in the first column. Its spaces are lost, so it is not joined. */
function readHunk([header, ...rest]: readonly string[]): { line: number; changes: string[] } {
  const isContinuation = (line: string) => /^[^-+ ]/.test(line);
  // A blank line that is not the file's follows the header.
  const body = rest[0] === "" ? rest.slice(1) : rest;
  const first = Math.max(0, body.findIndex((line) => CHANGE.test(line)));
  let end = body.findLastIndex((line) => CHANGE.test(line)) + 1 || body.length;
  while (isContinuation(body[end] ?? "")) end++;
  const above = body.slice(0, first).filter((line) => !isContinuation(line)).length;
  return { line: Number(HUNK.exec(header)![1]) + above, changes: body.slice(first, end) };
}
