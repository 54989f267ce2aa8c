import { isatty } from "node:tty";
import { encode } from "@toon-format/toon";
import { print } from "./output.ts";
import type { Flags } from "./parse-flags.ts";
import type { FlagSpec } from "./spec.ts";

export const FORMAT_FLAG: FlagSpec = {
  choices: ["auto", "toon", "json"],
  help: "auto is tables and bars on a terminal, and TOON elsewhere",
};

/** Prints figures as `--format` asks: drawn for a person, or as data. */
export async function printFigures(flags: Flags, data: object, draw: () => string): Promise<void> {
  const format = flags.text("format") ?? "auto";
  const render = format === "json" ? JSON.stringify : encode;
  await print(`${format === "auto" && isatty(1) ? draw() : render(data)}\n`);
}
