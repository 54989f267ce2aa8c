/**
 * cartoon as a library, for people who write agent harnesses.
 *
 * @module
 */
export { familiarLines } from "./rank/familiar-lines.ts";
export { reduce, type ReduceInput, type ReduceResult } from "./reduce.ts";
export type { FoldSettings, Format, Level, Settings } from "./config/settings.ts";
export type { Diagnostic, Failure, Frame, Place, Report } from "./report/types.ts";
export * from "./mcp/mod.ts";
