import { diagnostics, linesBefore } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

const FINDING =
  /^(?<file>(?:[A-Za-z]:)?[^\s:]*(?:\.[A-Za-z]\w*|file)):(?<line>\d+):(?<column>\d+): (?:(?<severity>[Ee]rror|[Ww]arning|[Nn]ote|[Ii]nfo): )?(?<message>[^\s*#/].*)$/;
/** With `--column` or `--vimgrep`, a search prints its hits in this shape. */
const SEARCH = /^(?:[ef]?grep|rg|ag|ack|ug|ugrep|--vimgrep|--column)$/;
/** Fewer findings read as well as they are. */
const MIN_FINDINGS = 5;
const LOOKBACK = 40;

// A line that states no severity may be a successful tool's remark, so it is only a note.
const format = diagnostics({ tool: "findings", patterns: [FINDING], severity: "note", quotes: true });

/** Reads `file:line:column: message` from a tool that no other adapter knows, once several such lines have come. */
export function createReader(host: Host): Reader {
  const reader = format.createReader(host);
  const isSearch = host.mentions(SEARCH);
  return {
    get state() {
      return reader.state;
    },
    read(line) {
      if (reader.state !== "idle") return reader.read(line);
      const earlier = isSearch || !FINDING.test(line.text) ? [] : earlierFindings(host);
      for (const each of earlier) if (reader.read(each)) host.claim(each);
      return earlier.length > 0 && reader.read(line);
    },
    finish: () => reader.finish(),
  };
}

/** The unclaimed lines from the first finding on, if there are enough findings. */
function earlierFindings(host: Host): Line[] {
  const lines = linesBefore(host, LOOKBACK);
  const findings = lines.filter(({ text }) => FINDING.test(text));
  return findings.length + 1 < MIN_FINDINGS ? [] : lines.slice(lines.indexOf(findings[0]));
}
