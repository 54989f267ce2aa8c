import type { Flags } from "../parse-flags.ts";
import type { CommandSpec, FlagSpec } from "../spec.ts";

export interface Subcommand extends Omit<CommandSpec, "name"> {
  /** How many operands it takes, at least and at most. */
  operands: [number, number];
  load(): Promise<{ run(flags: Flags): Promise<number> }>;
}

const OUTPUT: Record<string, FlagSpec> = {
  toon: { help: "Everything as TOON" },
  json: { help: "Everything as JSON" },
  compact: { help: "Names only" },
  raw: { help: "The text as the server sent it" },
  head: { value: "N", help: "Only the first N items" },
  "max-chars": {
    value: "N",
    help: "Stop at N characters (default: what the agent is shown; --json and --raw never stop)",
  },
  full: { help: "Do not stop; in a list of tools, show whole schemas" },
};
const timeout: FlagSpec = { value: "SECONDS", help: "How long to wait for an answer" };
const ASKING = { ...OUTPUT, timeout };
const LISTING = { slim: { help: "A signature for each tool" }, ...ASKING };
const stdin: FlagSpec = { help: "Read the arguments from stdin, like -" };
const file: FlagSpec = { value: "KEY=PATH", repeatable: true, help: "An argument whose value is a file's text" };
const CALLING = {
  destructive: { help: "Let a dangerous call through" },
  envelope: { help: "The whole MCP result as JSON" },
  stdin,
  file,
  ...ASKING,
};

/** The flags that may stand before the command. */
export const CALL_FLAGS = { ...LISTING, ...CALLING };

const ARGUMENTS = "['<json>' | - | key=value…]";

export const SUBCOMMANDS: Record<string, Subcommand> = {
  manifest: {
    summary: "List the tools of all servers, or of one",
    usage: ["[server] [--slim|--full]"],
    flags: LISTING,
    operands: [0, 1],
    load: () => import("./manifest.ts"),
  },
  search: {
    summary: "Find tools by name and description",
    usage: ["<words…>"],
    flags: LISTING,
    operands: [1, Infinity],
    load: () => import("./search.ts"),
  },
  inspect: {
    summary: "Show all that a call of a tool needs, or a server's instructions and tools",
    usage: ["<server> [tool]"],
    flags: ASKING,
    operands: [1, 2],
    load: () => import("./inspect.ts"),
  },
  call: {
    summary: "Call a tool",
    usage: [`<server> <tool> ${ARGUMENTS}`],
    flags: CALLING,
    operands: [1, Infinity],
    load: () => import("./call.ts"),
  },
  resources: {
    summary: "List resources and their templates",
    usage: ["[server]"],
    flags: ASKING,
    operands: [0, 1],
    load: () => import("./resources.ts"),
  },
  read: {
    summary: "Read a resource",
    usage: ["<server> <uri>"],
    flags: ASKING,
    operands: [2, 2],
    load: () => import("./read.ts"),
  },
  prompts: {
    summary: "List prompts",
    usage: ["[server]"],
    flags: ASKING,
    operands: [0, 1],
    load: () => import("./prompts.ts"),
  },
  prompt: {
    summary: "Fill in a prompt",
    usage: [`<server> <prompt> ${ARGUMENTS}`],
    flags: { stdin, file, ...ASKING },
    operands: [1, Infinity],
    load: () => import("./prompt.ts"),
  },
  init: { summary: "Create the configuration file", usage: [""], operands: [0, 0], load: () => import("./init.ts") },
  add: {
    summary: "Add a server",
    usage: ["<name> [--env K=V] --stdio <command…>", "<name> --http <url> [--header 'K: V']"],
    flags: {
      env: { value: "K=V", repeatable: true, help: "A variable for the server" },
      "clean-env": { help: "Give the server only the basic variables and its own" },
      allow: { value: "TOOLS", repeatable: true, help: "A pattern of tools that never need --destructive" },
      confirm: { value: "TOOLS", repeatable: true, help: "A pattern of tools that always need it" },
      deny: { value: "TOOLS", repeatable: true, help: "A pattern of tools that cannot be called" },
      stdio: { value: "COMMAND…", help: "The server's command: all that follows" },
      http: { value: "URL", help: "The server's address" },
      sse: { value: "URL", help: "The address of a server that speaks only the older SSE" },
      header: { value: "'K: V'", repeatable: true, help: "A header for each request" },
    },
    operands: [1, 1],
    load: () => import("./add.ts"),
  },
  remove: { summary: "Remove a server", usage: ["<name>"], operands: [1, 1], load: () => import("./remove.ts") },
  list: { summary: "List the servers", usage: [""], flags: OUTPUT, operands: [0, 0], load: () => import("./list.ts") },
  import: {
    summary: "Add the servers of Claude Code, Claude Desktop, Cursor, VS Code and Codex",
    usage: ["[--from CLIENT | <file>] [--dry-run] [--force]"],
    flags: {
      from: { value: "CLIENT", help: "Only claude-code, claude-desktop, cursor, vscode or codex" },
      file: { value: "FILE", help: "Only this file" },
      "dry-run": { help: "Only show what would be added" },
      force: { help: "Replace servers of the same name" },
      write: { help: "Add them (the default)" },
    },
    operands: [0, 1],
    load: () => import("./import.ts"),
  },
  trust: {
    summary: "Let this folder's .mcptoon.json start its servers",
    usage: [""],
    operands: [0, 0],
    load: () => import("./trust.ts"),
  },
  login: {
    summary: "Log in to a hosted server with OAuth",
    usage: ["<server> [--scope SCOPES]"],
    flags: { scope: { value: "SCOPES", help: "More scopes to ask for" }, timeout },
    operands: [1, 1],
    load: () => import("./login.ts"),
  },
  logout: {
    summary: "Revoke and delete a server's tokens",
    usage: ["<server>"],
    operands: [1, 1],
    load: () => import("./logout.ts"),
  },
  usage: {
    summary: "Show calls, success rate and tokens by server and tool",
    usage: ["[server]"],
    flags: OUTPUT,
    operands: [0, 1],
    load: () => import("./usage.ts"),
  },
  status: {
    summary: "Show each warm server's process id, folder and idle time",
    usage: ["[server]"],
    flags: OUTPUT,
    operands: [0, 1],
    load: () => import("./status.ts"),
  },
  stop: {
    summary: "End the warm servers, or one",
    usage: ["[server]"],
    operands: [0, 1],
    load: () => import("./stop.ts"),
  },
};

/** mcptoon's other names for them. */
export const ALIASES = new Map([
  ["servers", "list"],
  ["tools", "manifest"],
  ["resources list", "resources"],
  ["resources read", "read"],
  ["prompts list", "prompts"],
  ["prompts get", "prompt"],
]);
