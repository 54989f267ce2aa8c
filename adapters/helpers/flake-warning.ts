import type { Diagnostic, Failure } from "../types.ts";

/** A test that passed on a rerun did not fail the run, so its failed attempt is a warning. */
export function flakeWarning({ id, message, details, frames, ...stated }: Failure): Diagnostic {
  const { file, line } = frames?.find(({ library }) => !library) ?? stated;
  return { severity: "warning", code: "flaky", file, line, message: `${id}: ${message}`, details };
}
