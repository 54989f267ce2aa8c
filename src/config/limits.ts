const MB = 1 << 20;

/** Outside a record, adapters are not offered a longer line. */
export const ADAPTER_LINE_CHARS = 65_536;

/** A longer line travels in parts, unless it may be a JSON document. */
export const LINE_BYTES = MB;

/** A larger or deeper JSON document stays as it is. */
export const JSON_BYTES = 64 * MB;
export const JSON_DEPTH = 200;

/** So does one that would take more memory than this when parsed. */
export const JSON_MEMORY_BYTES = 720 * MB;

/** Where most will be cut anyway, a longer stretch of JSON Lines stays text, which takes no memory. */
export const CUT_JSON_LINES_CHARS = 2 * MB;

/** What a report and the lines around it fit by default. */
export const REPORT_CHARS = 9000;

/** Where cartoon was not typed, a program's shorter output keeps its JSON, its repeats and its blank lines. */
export const GENTLE_BYTES = 8000;

/** Unclaimed text is released once there is this much of it, and after that as it comes. */
export const HELD_CHARS = 8 * MB;
export const HELD_LINES = 100_000;

/** With more unclaimed text than this to hold, `--format` and the lossy levels give way to the original output. */
export const UNRELEASED_CHARS = 128 * MB;
