import { diagnosticFormat } from "../helpers/diagnostic-format.ts";

export const createReader = diagnosticFormat({
  tool: "pylint",
  patterns: [
    /^(?<file>(?:[A-Za-z]:)?[^\s:][^:]*):(?<line>\d+):(?<column>\d+): (?<code>(?<severity>[CRWEFI])\d{4}): (?<message>.+)$/,
  ],
  // The places of duplicated code.
  detail: /^==[\w.]+:\[\d+:\d+\]$/,
  noise: /^\*{13} Module \S+$|^-{30,}$/,
});
