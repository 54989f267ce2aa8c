import { BACKTRACE_HINT, PANIC, parseRustError, parseRustPanic, takeBacktrace } from "../../src/formats/traces/rust.ts";
import { firstOwnFrame } from "../../src/formats/traces/trace.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure } from "../types.ts";
import { takeComparison, takeSnapshot } from "./assertions.ts";
import { ERROR_RECAP } from "./build-reader.ts";
import { readExpectation } from "./expect-test.ts";
import { readProperty } from "./properties.ts";
import { ARROW, HEADING, RustcDiagnostic } from "./rustc-diagnostic.ts";

const DOCTEST_FRAMING = /^(?:std(?:out|err):|Test executable failed \(exit (?:status|code): 101\)\.)$/;
const PADDING = /^ +(?=left: |right: |panic message: |expected substring: )/;
const DOCTEST = /^((?:(?! - ).)+) - .*\(line (\d+)\)/;
/** A frame's file already says which module it is in. */
const MODULE_PATH = /^(?:[a-z_]\w*::)+(?=\w)/;
const NO_PANIC = /^note: (test did not panic as expected)(?: at (.+):(\d+):\d+)?$/;

/** Makes a failure from all that a test wrote. `fallback` is the message where that holds none. */
export function readFailure(id: string, lines: readonly string[], fallback = "FAILED"): Failure {
  const doctest = DOCTEST.exec(id);
  const body = lines.filter((text) => !BACKTRACE_HINT.test(text) && !(doctest && DOCTEST_FRAMING.test(text)));
  const failure = readMismatch(id, body) ?? readPanic(id, body) ?? (doctest && readCompileErrors(id, body)) ??
    readError(id, body, fallback);
  for (const frame of failure.frames ?? []) {
    if (frame.name?.endsWith(`::${id}`)) frame.name = undefined;
    else if (frame.file && !frame.library) frame.name = frame.name?.replace(MODULE_PATH, "");
  }
  // Without debug information, the test's own frame has nothing left to say.
  failure.frames &&= failure.frames.filter(({ file, name }) => file || name);
  // A doctest is compiled from a temporary file. Under the source's name, its unindented lines still count from its own top.
  const isUnindented = body.some((text) => text.endsWith(` panicked at ${doctest?.[1]}:${failure.line}:1:`));
  const isMisplaced = isUnindented && failure.line! < Number(doctest![2]);
  if (doctest && (!failure.file || isMisplaced || /doctest_bundle|^<anon>/.test(failure.file))) {
    return { ...failure, file: doctest[1], line: Number(doctest[2]), frames: failure.frames?.slice(1) };
  }
  return failure;
}

function readMismatch(id: string, lines: string[]): Failure | undefined {
  const found = readExpectation(lines);
  return found && { id, ...found.failure, output: dedent(takeBacktrace(found.earlier).rest) };
}

function readPanic(id: string, lines: string[]): Failure | undefined {
  const threads = lines.map((text) => PANIC.exec(text)?.[1]);
  // Earlier panics were caught, or are those of other threads.
  const own = threads.lastIndexOf(id);
  const start = own >= 0 ? own : threads.findIndex((thread) => thread !== undefined);
  if (start < 0) return undefined;

  const panic = parseRustPanic(lines.slice(start));
  const property = readProperty(panic, lines.slice(0, start));
  const { message, details = [], causes, frames } = property?.trace ?? panic;
  const earlier = property?.earlier ?? takeBacktrace(lines.slice(0, start)).rest;
  const firstPanic = earlier.findIndex((text) => PANIC.test(text));
  const panics = firstPanic < 0 ? [] : earlier.splice(firstPanic).map((text) => text.replace(/' \(\d+\) /, "' "));
  const { file, line } = firstOwnFrame(frames) ?? frames[0] ?? {};
  const others = tidy(details, message);
  const diff = takeComparison(others, message);
  const snapshot = message.startsWith("snapshot assertion") ? takeSnapshot(earlier) : undefined;
  const remarks = [...others, ...snapshot?.details ?? [], ...panics].filter(Boolean);
  const output = dedent(tidy(earlier, message));
  return { id, file, line, message, causes, diff, frames, output, ...snapshot, details: remarks };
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
  const start = lines.findLastIndex((text) =>
    /^(?:Error: |Test compiled |Test executable )/.test(text) || NO_PANIC.test(text)
  );
  const output = dedent(takeBacktrace(start < 0 ? lines : lines.slice(0, start)).rest);
  if (start < 0) return { id, message: fallback, output };
  const error = parseRustError(lines.slice(start));
  const [, message = error.message, file, line] = NO_PANIC.exec(error.message) ?? [];
  return { id, ...error, file, line: line ? Number(line) : undefined, message, output };
}
