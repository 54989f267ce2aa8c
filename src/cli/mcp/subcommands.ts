import type { Flags } from "../parse-flags.ts";
import type { CommandSpec, FlagSpec } from "../spec.ts";

export interface Subcommand extends Omit<CommandSpec, "name"> {
  /** How many operands it takes, at least and at most. */
  operands: [number, number];
  run(flags: Flags): Promise<number>;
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
    run: async (flags) => (await import("./lists.ts")).manifest(flags),
  },
  search: {
    summary: "Find tools by name and description",
    usage: ["<words…>"],
    flags: LISTING,
    operands: [1, Infinity],
    run: async (flags) => (await import("./search.ts")).run(flags),
  },
  inspect: {
    summary: "Show all that a call of a tool needs, or a server's instructions and tools",
    usage: ["<server> [tool]"],
    flags: ASKING,
    operands: [1, 2],
    run: async (flags) => (await import("./inspect.ts")).run(flags),
  },
  call: {
    summary: "Call a tool",
    usage: [`<server> <tool> ${ARGUMENTS}`],
    flags: CALLING,
    operands: [1, Infinity],
    run: async (flags) => (await import("./call.ts")).call(flags),
  },
  resources: {
    summary: "List resources and their templates",
    usage: ["[server]"],
    flags: ASKING,
    operands: [0, 1],
    run: async (flags) => (await import("./lists.ts")).resources(flags),
  },
  read: {
    summary: "Read a resource",
    usage: ["<server> <uri>"],
    flags: ASKING,
    operands: [2, 2],
    run: async (flags) => (await import("./call.ts")).read(flags),
  },
  prompts: {
    summary: "List prompts",
    usage: ["[server]"],
    flags: ASKING,
    operands: [0, 1],
    run: async (flags) => (await import("./lists.ts")).prompts(flags),
  },
  prompt: {
    summary: "Fill in a prompt",
    usage: [`<server> <prompt> ${ARGUMENTS}`],
    flags: { stdin, file, ...ASKING },
    operands: [1, Infinity],
    run: async (flags) => (await import("./call.ts")).prompt(flags),
  },
  init: {
    summary: "Create the configuration file",
    usage: [""],
    operands: [0, 0],
    run: async () => (await import("./add.ts")).init(),
  },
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
    run: async (flags) => (await import("./add.ts")).add(flags),
  },
  remove: {
    summary: "Remove a server",
    usage: ["<name>"],
    operands: [1, 1],
    run: async (flags) => (await import("./remove.ts")).run(flags),
  },
  list: {
    summary: "List the servers",
    usage: [""],
    flags: OUTPUT,
    operands: [0, 0],
    run: async (flags) => (await import("./servers.ts")).list(flags),
  },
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
    run: async (flags) => (await import("./import.ts")).run(flags),
  },
  trust: {
    summary: "Let this folder's .mcptoon.json start its servers",
    usage: [""],
    operands: [0, 0],
    run: async () => (await import("./servers.ts")).trust(),
  },
  login: {
    summary: "Log in to a hosted server with OAuth",
    usage: ["<server> [--scope SCOPES]"],
    flags: { scope: { value: "SCOPES", help: "More scopes to ask for" }, timeout },
    operands: [1, 1],
    run: async (flags) => (await import("./login.ts")).run(flags),
  },
  logout: {
    summary: "Revoke and delete a server's tokens",
    usage: ["<server>"],
    operands: [1, 1],
    run: async (flags) => (await import("./logout.ts")).run(flags),
  },
  usage: {
    summary: "Show calls, success rate and tokens by server and tool",
    usage: ["[server]"],
    flags: OUTPUT,
    operands: [0, 1],
    run: async (flags) => (await import("./usage.ts")).run(flags),
  },
  status: {
    summary: "Show each warm server's process id, folder and idle time",
    usage: ["[server]"],
    flags: OUTPUT,
    operands: [0, 1],
    run: async (flags) => (await import("./warm-servers.ts")).status(flags),
  },
  stop: {
    summary: "End the warm servers, or one",
    usage: ["[server]"],
    operands: [0, 1],
    run: async (flags) => (await import("./warm-servers.ts")).stop(flags),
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
