import { lstatSync } from "node:fs";
import { join } from "node:path";
import {
  type Entry,
  type ShellCall,
  text,
  textsOf,
  type TranscriptReader,
  type TranscriptRecord,
} from "./transcript.ts";

/** The types of record that hold no tool's result. */
const OTHER_RECORDS = new Set(
  ("system summary attachment progress queue-operation last-prompt mode permission-mode file-history-snapshot " +
    "file-history-delta attribution-snapshot content-replacement custom-title ai-title tag agent-name agent-color " +
    "agent-setting pr-link worktree-state fork-context-ref cost-state tools-used call-started atis-latch api-request " +
    "api-request-route api-request-shape api-request-blob").split(" "),
);

/** A subagent may edit too. */
const EDITING_TOOLS = new Set(["Edit", "MultiEdit", "Write", "NotebookEdit", "Agent", "Task"]);

const EXIT_LINE = /^Exit code (\d+)(?:\n|$)/;
const TRUNCATED = /\n\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.(?:\n|$)/;
const GOES_ON = /^Command (?:running in background with ID|did not complete within its|was manually backgrounded)/m;
const FOLDER_NOTE = "\nShell cwd was reset to ";

/** The saved output's place within the folder of projects, which may have moved since. */
const SAVED_FILE = /^Output too large .{0,4096}[\\/]([\w-]+)[\\/]([\w-]+)[\\/](tool-results)[\\/]([\w-]+\.txt)$/m;

/** Reads a session of Claude Code, or of one of its subagents. */
export class ClaudeTranscript implements TranscriptReader {
  readonly #projects: string;
  /** The calls that wait for their results, by id. */
  readonly #open = new Map<string, { command: string; cwd: string }>();

  constructor(projectsFolder: string) {
    this.#projects = projectsFolder;
  }

  read(record: TranscriptRecord): Entry[] {
    const { type, message } = record;
    if (type !== "assistant" && type !== "user") return OTHER_RECORDS.has(type) ? [] : ["unknown"];
    const blocks: TranscriptRecord[] = typeof message.content === "string" ? [] : message.content;
    return blocks.flatMap((block) => {
      if (block.type === "tool_use") return this.#readCall(block, record);
      return block.type === "tool_result" ? this.#readResult(block, record) : [];
    });
  }

  #readCall({ id, name, input }: TranscriptRecord, { cwd = "" }: TranscriptRecord): Entry[] {
    // The client records a call whose input it then refuses.
    if (name === "Bash" && typeof input.command === "string") {
      this.#open.set(id, { command: input.command, cwd: text(cwd) });
    }
    return EDITING_TOOLS.has(name) ? ["edit"] : [];
  }

  #readResult({ tool_use_id: id, content, is_error }: TranscriptRecord, { timestamp }: TranscriptRecord): Entry[] {
    const open = this.#open.get(id);
    if (!open) return [];
    this.#open.delete(id);
    const shown = textsOf(content).join("\n");
    const call: ShellCall = { ...open, key: `${id} ${timestamp}`, at: Date.parse(timestamp), frame: "", shown };
    const [exitLine = "", status = 0] = is_error ? EXIT_LINE.exec(shown) ?? [] : [];
    // It was refused or interrupted, or is still running.
    if ((is_error && !exitLine) || GOES_ON.test(shown)) return [call];

    call.exit = Number(status);
    if (shown.startsWith("<persisted-output>", exitLine.length)) {
      return [{ ...call, cut: true, output: this.#savedOutput(shown) }];
    }
    const noteAt = shown.lastIndexOf(FOLDER_NOTE);
    const end = noteAt < 0 ? shown.length : noteAt;
    call.frame = exitLine + shown.slice(end);
    const output = shown.slice(exitLine.length, end);
    const cut = TRUNCATED.test(output);
    return [{ ...call, shown: output, output, cut, incomplete: cut }];
  }

  #savedOutput(preview: string): ShellCall["output"] {
    const [, ...parts] = SAVED_FILE.exec(preview) ?? [];
    const file = join(this.#projects, ...parts);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? { file, bytes: stats.size } : undefined;
  }
}
