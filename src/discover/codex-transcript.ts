import { resolve } from "node:path";
import { tryParse } from "../formats/json/values.ts";
import { shellQuote } from "../text/shell-quote.ts";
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
  "compacted world_state token_usage_record inter_agent_communication inter_agent_communication_metadata".split(" "),
);

/** Older versions have `shell` and `shell_command`. */
const SHELL_TOOLS = new Set(["exec_command", "shell", "shell_command", "local_shell"]);

/** The script tool, and the one that waits for more of a script's output. */
const SCRIPT_TOOLS = new Set(["exec", "wait"]);

const HEADER = /^(?:Chunk ID:|Wall time:|Exit code:|Script completed)[^]{0,300}?^Output:\n/m;
const STATUS = /^(?:Process exited with code|Exit code:) (\d+)$/m;
const RUNNING = /^Process running with session ID (\d+)$/m;

/** Codex cuts what it shows its model, and past 64 KB also what it records beside that. */
const TRUNCATED =
  /…\d+ (?:chars|tokens) truncated…|output truncated for persistence|\[\.\.\. omitted \d+ of \d+ lines \.\.\.\]/;

const COMMAND_IN_SCRIPT = /\bcmd"?: ?("(?:[^"\\\n]|\\["\\nt]){1,4000}")/g;
const SCRIPT_GOES_ON = /^Script running with cell ID|"session_id": ?\d/;
const PRINTS_ONLY_OUTPUT = /\.output\);?\s*$/;

/** A cut output is found in what a script printed by this much of its start and of its end. */
const ANCHOR_CHARS = 100;

/** A command that has ended, from the event that Codex records beside what its model read. */
interface Execution {
  command: string;
  output: string | undefined;
  exit: number | undefined;
}

interface Found {
  start: number;
  end: number;
  escaped: boolean;
}

type CallHead = Pick<ShellCall, "key" | "at" | "cwd">;

/** Reads a session of Codex, or of one of its subagents. */
export class CodexTranscript implements TranscriptReader {
  #cwd = "";
  /** Older transcripts have no event for a command's end. */
  #hasEvents = false;
  /** What scripts have printed of commands that have not ended. */
  #printedSoFar = "";
  /** The calls that wait for their results, by id. */
  readonly #open = new Map<string, { name: string; input: TranscriptRecord }>();
  /** The commands that outlasted their call, by the id with which the agent asks for more. */
  readonly #running = new Map<string, { id: string; call: ShellCall }>();
  /** The commands that have ended and that no result has told of yet, by id. */
  readonly #ended = new Map<string, Execution>();

  read({ type, payload, timestamp }: TranscriptRecord): Entry[] {
    if (type === "response_item") return this.#readItem(payload, timestamp);
    if (type === "event_msg") return this.#readEvent(payload);
    if (type !== "session_meta" && type !== "turn_context") return OTHER_RECORDS.has(type) ? [] : ["unknown"];
    this.#cwd = text(payload.cwd ?? this.#cwd);
    return [];
  }

  finish(): Entry[] {
    return [...this.#running.values()].map(({ call }) => call);
  }

  #readEvent(event: TranscriptRecord): Entry[] {
    const item = event.type === "item_completed" ? event.item : event;
    if (item.type === "FileChange") return ["edit"];
    if (item.type !== "CommandExecution" && item.type !== "exec_command_end") return [];
    this.#hasEvents = true;
    const output = text(item.aggregated_output ?? "");
    const exit = Number.isInteger(item.exit_code) ? item.exit_code : undefined;
    this.#ended.set(item.id ?? item.call_id, { command: commandLine(item.command), output, exit });
    return [];
  }

  #readItem(item: TranscriptRecord, timestamp: string): Entry[] {
    const { type, call_id: id, name } = item;
    if (type === "function_call" || type === "custom_tool_call" || type === "local_shell_call") {
      if (type === "local_shell_call") this.#open.set(id, { name: "local_shell", input: item.action });
      else if (SCRIPT_TOOLS.has(name)) this.#open.set(id, { name, input: { script: text(item.input ?? "") } });
      else if (SHELL_TOOLS.has(name) || name === "write_stdin") {
        this.#open.set(id, { name, input: JSON.parse(item.arguments) });
      }
      return name === "apply_patch" || item.input?.includes("tools.apply_patch(") ? ["edit"] : [];
    }
    const open = this.#open.get(id);
    if (!open || (type !== "function_call_output" && type !== "custom_tool_call_output")) return [];
    this.#open.delete(id);
    const { name: tool, input } = open;
    const result = textsOf(item.output).join("");
    // A fork may give its copies a new time. A result starts with how long the command took, which they keep.
    const key = `${id} ${item.id} ${result.length} ${result.slice(0, ANCHOR_CHARS)}`;
    const cwd = input.workdir ? resolve(this.#cwd, text(input.workdir)) : this.#cwd;
    const head = { key, at: Date.parse(timestamp), cwd };
    if (SCRIPT_TOOLS.has(tool)) return this.#readScript(head, input.script, result);
    if (tool === "write_stdin") return this.#readMore(String(input.session_id), result);

    const call: ShellCall = { ...head, command: commandLine(input.cmd ?? input.command), ...splitResult(result) };
    const session = RUNNING.exec(call.frame)?.[1];
    if (session === undefined) return [withOutput(call, this.#takeEnded(id))];
    this.#running.set(session, { id, call });
    return [];
  }

  /** A command that outlasts its call is read in pieces, which count as one call. */
  #readMore(session: string, result: string): Entry[] {
    const running = this.#running.get(session);
    if (!running) return [];
    const { id, call } = running;
    const { frame, shown, exit } = splitResult(result);
    Object.assign(call, { frame: call.frame + frame, shown: call.shown + shown, exit });
    if (exit === undefined) return [];
    this.#running.delete(session);
    return [withOutput(call, this.#takeEnded(id))];
  }

  #takeEnded(id: string): Execution | undefined {
    const execution = this.#ended.get(id);
    this.#ended.delete(id);
    return execution;
  }

  /** A script prints what it likes, so a command is replayed only where its output is found in that. */
  #readScript(head: CallHead, script: string, result: string): Entry[] {
    const goesOn = SCRIPT_GOES_ON.test(result);
    const executions = this.#hasEvents || goesOn ? [...this.#ended.values()] : executionsIn(script, result);
    this.#ended.clear();
    if (executions.length === 0) {
      if (goesOn || script.includes("write_stdin(")) this.#printedSoFar += result;
      return [];
    }
    const inPieces = this.#printedSoFar !== "" || script.includes("write_stdin(");
    let rest = this.#printedSoFar + result;
    this.#printedSoFar = "";
    const calls = executions.map(({ command, output, exit }, index): ShellCall => {
      const call = { ...head, key: index > 0 ? `${head.key} ${index}` : head.key, command, exit, frame: "", shown: "" };
      if (output === undefined) return call;
      const found = findOutput(rest, output, true, inPieces) ?? findOutput(rest, output, false, inPieces);
      if (!found) return call;
      const shown = rest.slice(found.start, found.end);
      rest = rest.slice(0, found.start) + rest.slice(found.end);
      return withOutput({ ...call, shown, escaped: found.escaped }, executions[index]);
    });
    (calls.find(({ output }) => output === undefined) ?? calls[0]).frame = rest;
    return calls;
  }
}

/** The line that a shell was given, or an argument list as one would type it. */
function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return text(command);
  const words = command.map(text);
  return words.length === 3 && /^-l?c$/.test(words[1]) ? words[2] : words.map(shellQuote).join(" ");
}

/** Parts a result into Codex's own lines and the output. The oldest versions give both as JSON. */
function splitResult(result: string): Pick<ShellCall, "frame" | "shown" | "exit"> {
  if (result.startsWith('{"output":')) {
    const { output, metadata } = JSON.parse(result);
    return { frame: "", shown: text(output), exit: Number(metadata.exit_code) };
  }
  const header = HEADER.exec(result);
  const frame = header?.index === 0 ? header[0] : "";
  const status = STATUS.exec(frame)?.[1];
  return { frame, shown: result.slice(frame.length), exit: status === undefined ? undefined : Number(status) };
}

/** A call without an exit status was refused, or did not end. */
function withOutput(call: ShellCall, execution: Execution | undefined): ShellCall {
  if (call.exit === undefined && !execution) return call;
  const cut = TRUNCATED.test(call.shown);
  const output = execution?.output || call.shown;
  return { ...call, cut, output, incomplete: cut && TRUNCATED.test(output) };
}

/** Where an output stands in what scripts printed: whole, with Codex's cut in its middle, or in pieces. */
function findOutput(printed: string, output: string, escaped: boolean, inPieces: boolean): Found | undefined {
  const spell = (part: string) => escaped ? escapeAsJson(part) : part;
  const trimmed = output.trimEnd();
  const wanted = spell(trimmed);
  // A script that prints a whole result shows the output under this key.
  const from = escaped ? printed.indexOf('"output":') : 0;
  if (from < 0) return undefined;
  const whole = printed.indexOf(wanted, from);
  if (whole >= 0) return { start: whole, end: whole + wanted.length, escaped };

  const head = spell(trimmed.trimStart().slice(0, ANCHOR_CHARS).split("\n", 1)[0]);
  const tail = spell(trimmed.slice(-ANCHOR_CHARS).split("\n").at(-1)!);
  const start = printed.indexOf(head, from);
  if (start < 0) return undefined;
  const cut = TRUNCATED.exec(printed.slice(start));
  // The last line may be a short one that stands earlier too, so the longest ending that is found counts.
  const endings = [spell(trimmed.slice(-ANCHOR_CHARS)), tail];
  const after = cut || inPieces ? start + (cut?.index ?? head.length) : Infinity;
  const ending = endings.find((text) => printed.includes(text, after));
  return ending ? { start, end: printed.indexOf(ending, after) + ending.length, escaped } : undefined;
}

/** Text as it stands between the quotes of a JSON string. */
export function escapeAsJson(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

/**
 * A script's commands in a transcript that has no events for them. They are those that it spells out, and their outputs
 * are known where it printed each whole result, or nothing but the output of its one command.
 */
function executionsIn(script: string, result: string): Execution[] {
  const commands: string[] = [...script.matchAll(COMMAND_IN_SCRIPT)].map(([, quoted]) => JSON.parse(quoted));
  if (commands.length === 1 && PRINTS_ONLY_OUTPUT.test(script) && result.startsWith("Script completed")) {
    return [{ command: commands[0], output: splitResult(result).shown, exit: undefined }];
  }
  const results = result.split('{"chunk_id":').slice(1).map((rest) =>
    tryParse(`{"chunk_id":${rest}`) as TranscriptRecord
  );
  return commands.map((command, index) => {
    const found = results.length === commands.length ? results[index] : undefined;
    if (!found || !Number.isInteger(found.exit_code)) return { command, output: undefined, exit: undefined };
    return { command, output: text(found.output), exit: found.exit_code };
  });
}
