import { dedent } from "../kit/mod.ts";
import type { Failure } from "../types.ts";
import { ERROR_RECAP } from "./build-reader.ts";
import { isLibrary } from "./is-library.ts";
import { ARROW, HEADING, RustcDiagnostic } from "./rustc-diagnostic.ts";
import { takeBacktrace } from "./take-backtrace.ts";
import { takeDiff } from "./take-diff.ts";

export const PANIC = /^thread '([^']*)' (?:\(\d+\) )?(?:panicked at (.+)|(has overflowed its stack))$/;
const HINT =
  /^(?:note: (?:[Rr]un with `RUST_BACKTRACE=1`|Some details are omitted)|Test executable failed \(exit (?:status|code): 101\)\.$)/;
const PADDING = /^ +(?=left: |right: |panic message: |expected substring: )/;
const DOCTEST = /^((?:(?! - ).)+) - .*\(line (\d+)\)/;
const NO_PANIC = /^note: (test did not panic as expected)(?: at (.+):(\d+):\d+)?$/;

/** Makes a failure from all that a test wrote. `fallback` is the message where that holds none. */
export function readFailure(id: string, lines: readonly string[], fallback = "FAILED"): Failure {
  const doctest = DOCTEST.exec(id);
  const body = lines.filter((text) => !HINT.test(text) && !(doctest && /^std(?:out|err):$/.test(text)));
  const failure = readPanic(id, body) ?? (doctest && readCompileErrors(id, body)) ?? readError(id, body, fallback);
  for (const frame of failure.frames ?? []) if (frame.name?.endsWith(`::${id}`)) frame.name = undefined;
  // A doctest is compiled from a temporary file. Under the source's name, its unindented lines still count from its own top.
  const isUnindented = body.some((text) => text.endsWith(` panicked at ${doctest?.[1]}:${failure.line}:1:`));
  const isMisplaced = isUnindented && failure.line! < Number(doctest![2]);
  if (doctest && (!failure.file || isMisplaced || /doctest_bundle|^<anon>/.test(failure.file))) {
    return { ...failure, file: doctest[1], line: Number(doctest[2]) };
  }
  return failure;
}

function readPanic(id: string, lines: string[]): Failure | undefined {
  const threads = lines.map((text) => PANIC.exec(text)?.[1]);
  // Earlier panics were caught, or are those of other threads.
  const own = threads.lastIndexOf(id);
  const start = own >= 0 ? own : threads.findIndex((thread) => thread !== undefined);
  if (start < 0) return undefined;

  const [, , heading, overflow] = PANIC.exec(lines[start])!;
  const { rest, frames } = takeBacktrace(lines.slice(start + 1));
  const place = overflow ? undefined : takePlace(heading, rest);
  const [message = "panicked", ...details] = overflow ? [overflow, ...rest] : dedent(rest);
  const earlier = takeBacktrace(lines.slice(0, start)).rest;
  const firstPanic = earlier.findIndex((text) => PANIC.test(text));
  const causes = firstPanic < 0 ? [] : earlier.splice(firstPanic).map((text) => text.replace(/' \(\d+\) /, "' "));
  const isOwn = place && (!isLibrary(place.file) || frames.every(({ library }) => library));
  // A helper that tracks its caller has frames above the place.
  const top = isOwn ? frames.findIndex(({ file, line }) => line === place.line && isSameFile(file, place.file)) : -1;
  if (top >= 0) {
    const own = frames.splice(0, top + 1)[top].file;
    const member = place!.file.endsWith(own) ? place!.file.slice(0, -own.length) : "";
    for (const frame of frames) {
      if (!frame.library && !/^(?:[\\/]|[A-Za-z]:)/.test(frame.file)) frame.file = member + frame.file;
    }
  }
  const others = tidy(details, message);
  const diff = takeDiff(others);
  return {
    id,
    ...(isOwn && place),
    message,
    details: [...others, ...causes].filter(Boolean),
    diff,
    frames,
    output: dedent(tidy(earlier, message)),
  };
}

/** Before Rust 1.73 the message stood in quotes before the place; it is then moved into `lines`. */
function takePlace(heading: string, lines: string[]): { file: string; line: number } | undefined {
  let place = heading;
  if (heading.startsWith("'")) {
    lines.unshift(heading.slice(1));
    const last = lines.findIndex((text) => /', \S+:\d+$/.test(text.slice(-400)));
    if (last < 0) return undefined;
    const cut = lines[last].lastIndexOf("', ");
    place = lines[last].slice(cut + 3);
    lines[last] = lines[last].slice(0, cut);
  }
  const match = /^(.+):(\d+):\d+:?$/.exec(place);
  return match ? { file: match[1], line: Number(match[2]) } : undefined;
}

/** A panic's path starts at the workspace, a frame's at the package or the root. */
function isSameFile(a: string, b: string): boolean {
  return a.endsWith(b) || b.endsWith(a);
}

/** Drops the padding of aligned values, and `should_panic`'s repeat of the message. */
function tidy(lines: string[], message: string): string[] {
  const repeat = `      panic message: ${JSON.stringify(message)}`;
  return lines.filter((text) => text !== repeat).map((text) => text.replace(PADDING, ""));
}

function readCompileErrors(id: string, lines: string[]): Failure | undefined {
  const diagnostics: RustcDiagnostic[] = [];
  const output: string[] = [];
  lines.forEach((text, index) => {
    if (HEADING.test(text) && ARROW.test(lines[index + 1] ?? "")) diagnostics.push(new RustcDiagnostic(text));
    else if (text === "" || text === "Couldn't compile the test." || ERROR_RECAP.test(text)) return;
    else if (!diagnostics.at(-1)?.read(text)) output.push(text);
  });
  if (diagnostics.length === 0) return undefined;
  const [first, ...others] = diagnostics.map((diagnostic) => diagnostic.finish());
  const later = others.flatMap(({ file, line, message, details = [] }) => [`${file}:${line}: ${message}`, ...details]);
  const message = first.code ? `error[${first.code}]: ${first.message}` : first.message;
  return { id, file: first.file, line: first.line, message, details: [...first.details ?? [], ...later, ...output] };
}

/** A test that returned `Err`, did not panic when it should have, or was ended from outside. */
function readError(id: string, lines: string[], fallback: string): Failure {
  const { rest, frames } = takeBacktrace(lines);
  const start = rest.findLastIndex((text) =>
    /^(?:Error: |Test compiled |Test executable )/.test(text) || NO_PANIC.test(text)
  );
  if (start < 0) return { id, message: fallback, output: dedent(rest) };
  const [, message = rest[start], file, line] = NO_PANIC.exec(rest[start]) ?? [];
  const details = rest.slice(start + 1).filter(Boolean);
  return {
    id,
    file,
    line: line ? Number(line) : undefined,
    message,
    details,
    frames,
    output: dedent(rest.slice(0, start)),
  };
}
