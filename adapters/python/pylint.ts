import { diagnostics } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

const { createReader: createLineReader } = diagnostics({
  tool: "pylint",
  patterns: [
    /^(?<file>(?:[A-Za-z]:)?[^\s:][^:]*):(?<line>\d+):(?<column>\d+): (?<code>(?<severity>[CRWEFI])\d{4}): (?<message>.+)$/,
  ],
  // The places of duplicated code.
  detail: /^==[\w.]+:\[\d+:\d+\]$/,
  noise: /^\*{13} Module \S+$/,
  lead: /^-{30,}$/,
});

/** Duplicated code is quoted under its places, and only its last line, with the rule's name, shows where it ends. */
export function createReader(host: Host): Reader {
  const reader = createLineReader(host);
  let inQuote = false;
  return {
    get state() {
      return reader.state;
    },
    read(line: Line) {
      if (inQuote && line.text.endsWith(" (duplicate-code)")) {
        for (const quoted of [...host.before()]) host.claim(quoted);
        inQuote = false;
        return true;
      }
      const claimed = reader.read(line);
      if (claimed && line.text !== "") inQuote = line.text.startsWith("==");
      return claimed;
    },
    finish: () => reader.finish(),
  };
}
