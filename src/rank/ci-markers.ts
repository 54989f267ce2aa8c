import type { Entry } from "./entry.ts";
import { CI_TIMESTAMP } from "../lines/ci-prefix.ts";
import type { Row } from "../lines/types.ts";

const BUILD_SECONDS = /(#\d+ )\d+\.\d+ ?/;
const GROUPING = /##\[(?:group|endgroup|section|command)\]|::(?:end)?group::|(?:travis_\w+|section_\w+):\S*/g;

/** Takes the times out of a row's prefix. They cost more than most lines, and make equal lines differ. */
export function dropTimes(row: Row): void {
  if (row.prefix === "") return;
  const { prefix } = row;
  const rest = prefix.length === 29 && prefix.endsWith("Z ") ? "" : prefix.replace(CI_TIMESTAMP, "");
  setPrefix(row, rest.includes("#") ? rest.replace(BUILD_SECONDS, "$1") : rest);
}

/** The row without group markers, and with its job's name only where a step starts. Undefined for a bare marker. */
export function withoutMarkers({ row, role }: Entry): Row | undefined {
  if (row.prefix === "") return row;
  const ungrouped = row.prefix.replace(GROUPING, "");
  if (row.text === "" && ungrouped !== row.prefix) return undefined;
  setPrefix(row, role === "heading" ? ungrouped : ungrouped.slice(ungrouped.lastIndexOf("\t") + 1));
  return row;
}

function setPrefix(row: Row, prefix: string): void {
  if (prefix === row.prefix) return;
  row.prefix = prefix;
  row.kind = "edited";
}
