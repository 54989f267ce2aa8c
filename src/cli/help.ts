import { rootSpec } from "./commands.ts";
import type { CommandSpec } from "./spec.ts";
import { WRAP_SPEC } from "./wrap-spec.ts";

export async function helpText(asked: CommandSpec): Promise<string> {
  const { name, summary, usage, flags = {}, subcommands = [], notes } = asked === WRAP_SPEC ? await rootSpec() : asked;
  const flagRows = Object.entries(flags).map(([flag, { help, value, choices, short, repeatable }]) => {
    const operand = choices?.join("|") ?? value;
    return [
      `${short ? `-${short}, ` : ""}--${flag}${operand ? ` ${operand}` : ""}`,
      repeatable ? `${help} (repeatable)` : help,
    ];
  });
  const sections = [
    summary,
    `Usage:\n${usage.map((line) => `  ${["cartoon", name, line].filter(Boolean).join(" ")}`).join("\n")}`,
    table("Commands", subcommands.map((command) => [command.name.slice(name.length).trim(), command.summary])),
    table("Flags", [...flagRows, ["-h, --help", "Show this help"]]),
    notes,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function table(title: string, rows: string[][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.length > 0
    ? `${title}:\n${rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n")}`
    : "";
}
