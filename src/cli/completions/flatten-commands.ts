import type { CommandSpec } from "../spec.ts";

/** A word that can be offered. */
export interface Offer {
  word: string;
  help: string;
}

/** What can follow a command's name. */
export interface Completions {
  /** All its words: `cartoon logs grep`. */
  path: string;
  subcommands: Offer[];
  flags: Offer[];
  /** The flags that take a value. One without choices is completed as a file. */
  values: { word: string; choices: readonly string[] }[];
}

/** The subcommands, or the flags that take a value, each behind its command: `cartoon logs grep`. */
export function wholeWords(commands: Completions[], kind: "subcommands" | "values"): string[] {
  return commands.flatMap((command) => command[kind].map(({ word }) => `${command.path} ${word}`));
}

/** A command and all below it, itself first. */
export function flattenCommands({ name, flags = {}, subcommands = [] }: CommandSpec): Completions[] {
  const spelled = Object.entries(flags).flatMap(([long, flag]) => {
    const words = flag.short ? [`--${long}`, `-${flag.short}`] : [`--${long}`];
    return words.map((word) => ({ ...flag, word }));
  });
  const own = {
    path: `cartoon ${name}`.trim(),
    subcommands: subcommands.map((command) => ({
      word: command.name.slice(name.length).trim(),
      help: command.summary,
    })),
    flags: [...spelled, { word: "--help", help: "Show the help" }],
    values: spelled.filter(({ value, choices }) => value || choices).map(({ word, choices = [] }) => ({
      word,
      choices,
    })),
  };
  return [own, ...subcommands.flatMap(flattenCommands)];
}
