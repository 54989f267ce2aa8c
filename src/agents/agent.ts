// What an agent's file declares. Every hook and every run loads those files, so they import anything heavy lazily.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Payload } from "./hooks/payload.ts";
import type { Edit } from "./settings/edit.ts";

export interface Agent {
  title: string;
  /** The variable that it sets for its commands. */
  variable?: string;
  userFolder(): string;
  projectFolder: string;
  /** Its settings files. */
  settings?: SettingsPlaces;
  /** How much of a command's output it shows its model. */
  limit(failed: boolean): number;
  /** What it shows of a passing output that is over the limit, where that is only a short preview. */
  previewChars?: number;
  /** The limit counts bytes, not characters. */
  countsBytes?: boolean;
  /** A folder that it may read without asking, as a command that it runs can tell. */
  readableFolder?(cwd: string): Promise<string | undefined>;
  /** What an install writes: first the agent's own settings, then any files that they name. */
  edits(install: Install): Edit[] | Promise<Edit[]>;
  /** What the user should know after an install. */
  advice?: string;
  /** Why the installed files would not reach cartoon. `doctor` also tries their hook lines by itself. */
  check?(edits: Edit[]): Promise<string | undefined>;
  hook?: Hook;
}

/** Names or glob patterns of files: from the root, from a project's folder, and from the agent's user folder. */
export interface SettingsPlaces {
  system?: string[];
  project?: string[];
  user?: string[];
}

/** One install, and the means to describe it. A file's name is relative to `folder`. */
export interface Install {
  /** The folder of the agent's settings, the user's or the project's. */
  folder: string;
  project: boolean;
  deny: boolean;
  /** `[tokenjuice] extra_tools`. */
  extraTools: readonly string[];
  /** The results of its own MCP and search tools are to be compacted too. */
  tools: boolean;
  /** The shell line that runs `cartoon hook <entry>`, by default with the agent's name. */
  hookLine(entry?: string): string;
  /** An entry for each event under `hooks` in a JSON file. `frame` is what a new file needs besides. */
  hooksFile(name: string, entries: Record<string, object>, frame?: object): Edit;
  /** A module that the agent loads. Its source can use `TOOLS`, and `ask(payload, ms?)`, which gives the hook's reply. */
  pluginFile(name: string, source: string): Edit;
}

/** How to read what an agent hands to its hooks. */
export interface Hook {
  /** Agents run hooks from each other's files, so the installed line alone does not tell who sent a payload. */
  recognises(payload: Payload): boolean;
  /** Its names for the tools that run a shell command. */
  shellTools: readonly string[];
  /** The events at which other hooks get a result, for an agent whose hooks are commands. */
  events?: readonly string[];
  /** What shows in a file that another plugin may get results, for an agent whose hooks are modules. */
  otherPlugin?: RegExp;
  /** Where it finds hooks or plugins, besides its settings. */
  files?: SettingsPlaces;
  readCall(payload: Payload): ToolCall;
  /** Undefined where the payload is not that of a finished call. */
  readResult?(payload: Payload): ToolResult | undefined | Promise<ToolResult | undefined>;
  ownTools?: OwnTools;
  /** Runs when a session starts. */
  startSession?(payload: Payload): Promise<void>;
}

/** An agent's own MCP, search and listing tools, for `cartoon setup --tools`. */
export interface OwnTools {
  /** The regular expression for their names. */
  pattern: string;
  /** The reply that has each text of the result compacted, and all else as it was. */
  reply(payload: Payload, compact: (text: string) => string): object | undefined;
}

export interface ToolCall {
  tool: string;
  input: Payload;
  /** The folder that the call names for its command, which may be relative to the session's. */
  folder?: string;
}

export interface ToolResult {
  /** The command, where the call only asks about an earlier one. */
  command?: string;
  /** The text, or the file in which the agent has saved all of it. */
  output: string | { file: string };
  exit: number | undefined;
  /** The output is only what the command has printed so far. */
  goesOn?: boolean;
  /** The agent's own exit line goes back into the reply. */
  showsExit?: boolean;
  /** Asked once there is something to reduce, before the two below. */
  isReplaceable?(): Promise<boolean>;
  /** A folder that the agent may read without asking. */
  readableFolder?(): string | undefined;
  /** The reply that puts a text in the output's place. */
  reply(text: string): object | Promise<object>;
}

export const HOOK_SECONDS = 30;

/** A folder in the home, unless a variable names another. */
export function homeFolder(name: string, variable?: string): string {
  return resolve((variable && process.env[variable]) || join(homedir(), name));
}

/** The pattern that matches exactly these tools. */
export function matcher(...tools: string[]): string {
  return tools.map((tool) => tool.replace(/[^\w-]/g, "\\$&")).join("|");
}

/** An event's entry in the form that Claude Code introduced. */
export function hookGroup(command: string, timeout: number, matcher?: string): object {
  return { matcher, hooks: [{ type: "command", command, timeout }] };
}

/** A matcher that also takes in an agent's own tools, where the install asks for them. */
export function withOwnTools(matcher: string, ownTools: OwnTools | false): string {
  return [matcher, ownTools && ownTools.pattern].filter(Boolean).join("|");
}

/** A text, or a list of content blocks, with each text changed. */
export function mapTexts(content: unknown, change: (text: string) => string): unknown {
  if (!Array.isArray(content)) return typeof content === "string" ? change(content) : content;
  return content.map((block) => typeof block?.text === "string" ? { ...block, text: change(block.text) } : block);
}
