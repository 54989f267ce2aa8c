import { posix } from "node:path";
import { anyOf } from "../text/any-of.ts";
import { sharedFolder } from "./places.ts";
import type { Cause, Diagnostic, Failure, Frame, Report } from "./types.ts";

/** A folder gets a field of its own where that saves more characters than this. */
const WORTH_SAYING_ONCE = 20;
const PLACE = /^[^\s:"'(]{1,300}(?::\d|\(\d|", line \d|:line \d)/;

/** A report with short paths, only the project's own frames, a place for each failure, and no diagnostic twice. */
export function normalize({ folder, ...report }: Report, root: string | undefined): Report {
  const paths = new Map<string, string>();
  function short(path: string): string {
    if (!paths.has(path)) paths.set(path, shortenPath(inFolder(path, folder), root));
    return paths.get(path)!;
  }

  /** Places that a tool names inside its text. Any other mention of the root may be a value, and stays. */
  function shortPlaces(text: string): string {
    if (!root || root === "/" || !text.includes(root)) return text;
    const parts = text.split(`${root}/`);
    return parts.map((part, at) => {
      if (at === parts.length - 1) return part;
      return PLACE.test(parts[at + 1]) ? part.replace(/file:\/\/$/, "") : `${part}${root}/`;
    }).join("");
  }

  function shortLines(lines: string[] | undefined): string[] | undefined {
    return lines?.length ? lines.map(shortPlaces) : undefined;
  }

  /** Of the code outside the project, such as a checkout on `PYTHONPATH`, only the innermost frame stays. */
  function shortOwnFrames(all: readonly Frame[] = []): Frame[] {
    const frames = ownFrames(all.map((frame) => ({ ...frame, file: short(frame.file) })));
    const someAreInside = frames.some(isInside);
    return frames.filter((frame, at) => at === 0 || !someAreInside || isInside(frame))
      .map(({ file, line, name }) => ({ file, line, name }));
  }

  function normalizeCause({ message, details, frames }: Cause): Cause {
    return { message: shortPlaces(message), details: shortLines(details), frames: shortOwnFrames(frames) };
  }

  function normalizeFailure(failure: Failure): Failure {
    const { id, message, phase, statement, details, diff, output } = failure;
    const frames = shortOwnFrames(failure.frames);
    const causes = failure.causes?.length ? failure.causes.map(normalizeCause) : undefined;
    const testFile = failure.testFile && short(failure.testFile);
    const stated = failure.file ? [{ file: short(failure.file), line: failure.line }] : [];
    const own = [...ownFrames(stated), ...frames, ...causes?.toReversed().flatMap(({ frames = [] }) => frames) ?? []];
    // A place in other code is of no use where one in the project is known.
    const place = own.find(isInside) ?? own[0] ?? stated[0];
    const libraryFrames = failure.libraryFrames ?? (failure.frames?.length ?? 0) - frames.length;
    return {
      id,
      file: place?.file ?? testFile,
      line: place?.line,
      testFile,
      phase,
      message: shortPlaces(message),
      statement: statement?.length ? statement : undefined,
      details: shortLines(details),
      diff: diff?.length ? diff : undefined,
      output: shortLines(output),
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
      message: shortPlaces(message),
      details: shortLines(diagnostic.details),
    });
  }
  return { ...report, failures: report.failures?.map(normalizeFailure) ?? [], diagnostics: [...diagnostics.values()] };
}

/** Whether a shortened path lies below the root. */
function isInside({ file }: { file: string }): boolean {
  return !/^(?:\/|\.\.\/|\w+:)/.test(file);
}

/** Absolute paths, URLs and the runtime's names for its own code, such as `node:fs`, start from no folder. */
function inFolder(path: string, folder: string | undefined): string {
  return !folder || /^(?:[/\\<]|\w+:|native$|$)/.test(path) ? path : posix.join(folder, path.replaceAll("\\", "/"));
}

/** The path of an installed file from its package's folder on, which tells whose it is. */
export function inPackage(path: string): string {
  return path.split(/[\\/](?:(?:site|dist)-packages|node_modules|gems|vendor)[\\/]/).at(-1)!;
}

/** A path with forward slashes, relative to the project's root where it lies inside. */
export function shortenPath(path: string, root: string | undefined): string {
  const plain = path.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "").replaceAll("\\", "/");
  const base = root && `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`;
  const inside = base && base !== "/" && plain.startsWith(base);
  return (inside ? plain.slice(base.length) : plain).replace(/^(?:\.\/)+/, "");
}

const LIBRARY = anyOf(
  /(?:^|\/)(?:node_modules|site-packages|dist-packages|vendor|gems|\.cargo\/(?:registry|git)|\.rustup|pkg\/mod)\//,
  /\/lib\/(?:python|pypy|ruby\/|rustlib\/)[\d.]*|\/Python[\d.]*\/Lib\//,
  /^\/(?:rustc\/|usr\/(?:local\/)?(?:lib|include|share|go)\b|Applications\/Xcode)/,
  /^(?:node:|ext:|bun:|jsr:|npm:|https?:\/\/(?!localhost|127\.)|internal\/.*\.js$|native$|<(?:frozen|anonymous|internal))/,
);

/** The frames in the project's own code. */
export function ownFrames(frames: readonly Frame[]): Frame[] {
  return frames.filter((frame) => !(frame.library ?? LIBRARY.test(frame.file)));
}

/** The absolute folder that a report's absolute paths share, where saying it once is shorter. */
export function commonFolder({ failures = [], diagnostics = [] }: Report): string | undefined {
  const errors = failures.flatMap((failure) => [failure, ...failure.causes ?? []]);
  const places = [...failures, ...errors.flatMap(({ frames = [] }) => frames), ...diagnostics];
  const paths = [...places.map(({ file }) => file), ...failures.map(({ testFile }) => testFile)].flatMap((file) =>
    file || []
  );
  // Beside relative paths, nobody could tell which of them the folder is for.
  if (paths.length < 2 || !paths.every((path) => /^(?:[A-Za-z]:)?\//.test(path))) return undefined;
  // The last folder stays with the files, which then read as they do in the project.
  const folder = sharedFolder(paths).replace(/(?<=\/)(?:src|lib|tests?|Sources|Tests)\/.*/, "");
  const mentions = new Set(places.map(({ file, line }) => `${file}:${line}`)).size;
  return folder.length * (mentions - 1) > WORTH_SAYING_ONCE ? folder : undefined;
}
