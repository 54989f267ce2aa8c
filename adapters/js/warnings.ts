import { anyOf } from "../../src/text/any-of.ts";
import { StatusLine } from "../kit/mod.ts";
import type { Host, Line, Reader } from "../types.ts";

/** Each process of a parallel run or of a chain of scripts prints these anew. */
const WARNING = anyOf(
  /^\(node:\d+\) (?:\[\w+\] )?\w*Warning: /,
  /^npm (?:warn|WARN) (?:config |Unknown \w+ config )|^\s?WARN\s+Unsupported engine: /,
  /^(?:ts-jest\[[\w-]+\] \(WARN\)|\[baseline-browser-mapping\]|Browserslist:) /,
);
export const NODE_PROCESS = /^\(node:\d+\) /;
export const TRACE_HINT =
  /^\(Use `\S+ --trace-(?:warnings|deprecation) \.\.\.` to show where the warning was created\)$/;
const UNKNOWN_CONFIG = /^(npm warn Unknown \w+ config) ("[^"]+")(?: \([^()]*\))?\. This will stop working /;
/** The most different warnings that are remembered. */
const MAX_WARNINGS = 200;

/** Says a warning of Node or its tools once, where it last stood, with its count. */
export function createReader(host: Host): Reader {
  const known = new Map<string, { status: StatusLine; count: number; names: Set<string> }>();

  function read(line: Line): boolean {
    const { text } = line;
    if (!WARNING.test(text)) return TRACE_HINT.test(text);
    const [, setting, name] = UNKNOWN_CONFIG.exec(text) ?? [];
    const key = setting ?? text.replace(NODE_PROCESS, "");
    if (!known.has(key) && known.size === MAX_WARNINGS) return false;
    const warning = known.get(key) ?? { status: new StatusLine(host), count: 0, names: new Set() };
    known.set(key, warning);
    warning.count++;
    if (name && warning.names.size < MAX_WARNINGS) warning.names.add(name);
    const shown = name ? text.replace(name, [...warning.names].join(", ")) : text;
    warning.status.show(line, warning.count > 1 ? `${shown} (×${warning.count})` : shown);
    return false;
  }

  return { state: "idle", read, finish() {} };
}
