import { diagnosticFormat } from "../helpers/diagnostic-format.ts";

export const createReader = diagnosticFormat({
  tool: "flake8",
  patterns: [
    /^(?<file>(?:[A-Za-z]:)?[^\s:][^:]*\.pyi?):(?<line>\d+):(?<column>\d+): (?<code>[A-Z]{1,3}\d{3}) (?<message>.+)$/,
  ],
});
