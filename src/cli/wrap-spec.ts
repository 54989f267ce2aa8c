import type { CommandSpec, FlagSpec } from "./spec.ts";

/** The flags that say how output is shown, for a command that is run and for a log that is read. */
export const DISPLAY_FLAGS: Record<string, FlagSpec> = {
  raw: { help: "Pass the output on live and byte for byte; it is still archived" },
  format: { choices: ["auto", "toon", "json"], help: "Give everything as data instead of the default report" },
  compress: { choices: ["safe", "aggressive", "fold"], help: "How far to reduce text that no adapter knows" },
  heuristic: { help: "Deprecated: the same as --compress=aggressive" },
  "max-tokens": { value: "N", help: "Print at most N tokens, the most important first" },
  junit: { value: "PATH", help: "Also read this JUnit XML file, or folder of them" },
  tag: { value: "TAG", repeatable: true, help: "Label the run, for logs and stats" },
};

export const WRAP_SPEC: CommandSpec = {
  name: "",
  summary: "Runs a command and prints what a coding agent needs from its output, in few tokens.",
  usage: ["[flags] [--] <command…>", "[flags] -c '<shell string>'", "[flags] -", "<subcommand> [--help]"],
  flags: {
    shell: { short: "c", value: "STRING", help: "Run a string in your shell, with its pipes and redirects" },
    ...DISPLAY_FLAGS,
    fast: { help: "Spread a pytest run over all cores with pytest-xdist" },
    version: { short: "V", help: "Show the version" },
  },
  notes: "Flags after the command belong to the command. `-` reads a log from stdin.",
};
