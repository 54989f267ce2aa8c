import { posix } from "node:path";
import { ownFrames } from "./own-frames.ts";
import { shortenPath } from "./shorten-path.ts";
import type { Diagnostic, Failure, Report } from "./types.ts";

const PLACE = /^[^\s:"'(]{1,300}(?::\d|\(\d|", line \d|:line \d)/;

/** A report with short paths, only the project's own frames, a place for each failure, and no diagnostic twice. */
export function normalize({ folder, ...report }: Report, root: string | undefined): Report {
  const paths = new Map<string, string>();
  function short(path: string): string {
    if (!paths.has(path)) paths.set(path, shortenPath(inFolder(path, folder), root));
    return paths.get(path)!;
  }

  /** Places that a tool names inside its text. Any other mention of the root may be a value, and stays. */
  function shortPlaces(lines: string[] | undefined): string[] | undefined {
    if (!lines?.length) return undefined;
    if (!root || root === "/") return lines;
    return lines.map((line) =>
      line.split(`${root}/`).reduce((text, rest) =>
        PLACE.test(rest) ? text.replace(/file:\/\/$/, "") + rest : `${text}${root}/${rest}`
      )
    );
  }

  function normalizeFailure(failure: Failure): Failure {
    const all = (failure.frames ?? []).map((frame) => ({ ...frame, file: short(frame.file) }));
    const frames = ownFrames(all).map(({ file, line, name }) => ({ file, line, name }));
    const testFile = failure.testFile && short(failure.testFile);
    const stated = failure.file ? { file: short(failure.file), line: failure.line } : undefined;
    // A place inside a library is of no use where the project's own frame is known.
    const place = stated && (frames.length === 0 || ownFrames([stated]).length > 0) ? stated : frames[0];
    const { id, message, phase, details, diff, output } = failure;
    const evidence = {
      details: shortPlaces(details),
      diff: diff?.length ? diff : undefined,
      output: shortPlaces(output),
    };
    return { id, file: place?.file ?? testFile, line: place?.line, testFile, phase, message, ...evidence, frames };
  }

  const diagnostics = new Map<string, Diagnostic>();
  for (const diagnostic of report.diagnostics ?? []) {
    const file = diagnostic.file && short(diagnostic.file);
    const { line, column, code, message, details = [] } = diagnostic;
    diagnostics.set(`${file}:${line}:${column}:${code}:${message}:${details}`, {
      ...diagnostic,
      file,
      details: shortPlaces(diagnostic.details),
    });
  }
  return { ...report, failures: report.failures?.map(normalizeFailure) ?? [], diagnostics: [...diagnostics.values()] };
}

/** Absolute paths, URLs and the runtime's names for its own code, such as `node:fs`, start from no folder. */
function inFolder(path: string, folder: string | undefined): string {
  return !folder || /^(?:[/\\<]|\w+:|native$|$)/.test(path) ? path : posix.join(folder, path.replaceAll("\\", "/"));
}
