import { type Plan, planCommand, type Segment } from "../shell/plan.ts";
import type { ShellCall } from "./transcript.ts";

/** How many calls back a repeated run is looked for. */
const RECENT_CALLS = 8;

/** A longer line is a file being written. */
const LONGEST_LINE = 2000;

interface Recent {
  command: string;
  /** The text before its first pipe. Parsing is slow, so only lines that agree in this are compared. */
  start: string;
  plan?: Promise<Plan>;
}

/** Finds the calls of one session that ran the same programs again through other filters, with nothing changed since. */
export class RepeatFinder {
  #recent: Recent[] = [];

  noteEdit(): void {
    this.#recent = [];
  }

  /** Takes the next call, and tells whether it is such a repeat. */
  async add({ command, exit }: ShellCall): Promise<boolean> {
    if (command.length > LONGEST_LINE) {
      this.noteEdit();
      return false;
    }
    // A call without a status was refused, or has not ended.
    if (exit === undefined) return false;
    const start = command.split("|", 1)[0].replace(/^cd \S+ && /, "").replace("2>&1", "").trim();
    const call = { command, start };
    const recent = this.#recent;
    this.#recent = [...recent.slice(1 - RECENT_CALLS), call];

    const at = recent.findLastIndex((earlier) => earlier.start === start);
    if (at < 0 || recent[at].command === command) return false;
    const [before, now] = [programsOf(await planOf(recent[at])), programsOf(await planOf(call))];
    const differ = (part: keyof Segment) => describe(before, part) !== describe(now, part);
    if (now.length === 0 || differ("call") || !differ("filters")) return false;
    for (const between of recent.slice(at + 1)) if (!onlyLooks(await planOf(between))) return false;
    return true;
  }
}

function planOf(call: Recent): Promise<Plan> {
  call.plan ??= planCommand(call.command);
  return call.plan;
}

function programsOf({ segments }: Plan): Segment[] {
  return segments.filter(({ kind }) => kind === "program");
}

function describe(segments: readonly Segment[], part: keyof Segment): string {
  return JSON.stringify(segments.map((segment) => segment[part]));
}

/** A quiet step, such as `sed -i` or `cat > file`, changes something. */
function onlyLooks({ segments }: Plan): boolean {
  return segments.every(({ kind, call }) => call[0] === "cd" || (kind !== "program" && kind !== "quiet"));
}
