import { posix } from "node:path";
import { ownFrames } from "./own-frames.ts";
import { shortenPath } from "./shorten-path.ts";
import type { Cause, Diagnostic, Failure, Frame, Report } from "./types.ts";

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

  function shortOwnFrames(frames: readonly Frame[] = []): Frame[] {
    const all = frames.map((frame) => ({ ...frame, file: short(frame.file) }));
    return ownFrames(all).map(({ file, line, name }) => ({ file, line, name }));
  }

  function normalizeCause({ message, details, frames }: Cause): Cause {
    return { message, details: shortPlaces(details), frames: shortOwnFrames(frames) };
  }

  function normalizeFailure(failure: Failure): Failure {
    const { id, message, phase, statement, details, diff, output } = failure;
    const frames = shortOwnFrames(failure.frames);
    const causes = failure.causes?.length ? failure.causes.map(normalizeCause) : undefined;
    const testFile = failure.testFile && short(failure.testFile);
    const stated = failure.file ? { file: short(failure.file), line: failure.line } : undefined;
    const known = frames[0] ?? causes?.findLast(({ frames }) => frames?.length)?.frames![0];
    // A place inside a library is of no use where the project's own frame is known.
    const place = stated && (!known || ownFrames([stated]).length > 0) ? stated : known;
    const libraryFrames = failure.libraryFrames ?? (failure.frames?.length ?? 0) - frames.length;
    return {
      id,
      file: place?.file ?? testFile,
      line: place?.line,
      testFile,
      phase,
      message,
      statement: statement?.length ? statement : undefined,
      details: shortPlaces(details),
      diff: diff?.length ? diff : undefined,
      output: shortPlaces(output),
      frames,
      libraryFrames: libraryFrames || undefined,
      causes,
    };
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
