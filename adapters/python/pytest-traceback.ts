import { FRAME, isLibrary, type Raised, readTraceback, splitChain, toFrame } from "../../src/formats/traces/python.ts";
import { dedent } from "../kit/mod.ts";
import { type Fault, toFault } from "./assertion.ts";

/** The rule between two frames. */
export const FRAME_RULE = /^(?:_ ){3,}_?$/;

const ERROR_TEXT = /^E(?: {3}| *$)/;
/** `file:7: in name` opens a short frame; `file:7: ValueError`, `file:7: ` and `file:7` close a long one. */
const PLACE = /^((?:[A-Za-z]:)?[^\s:>][^:]*):(\d+)(?:: in (.+)|: [\w.]*|:)?$/;
const SOURCE = /^(?: {4}|> {3}|\s*$)/;
const DEFINITION = /^[> ] {3}\s*(?:async )?def (\w+)/;
const VALUE = /^[\w@.]+ += /;
/** `--showlocals` pads names to ten columns, and indents them under a short frame. */
const SHORT_LOCAL = /^ {8}(?=[\w ]{10} = )\w+ {2,}= /;
const NOISE =
  /^(?:ImportError while importing test module '|Hint: make sure your test modules|Traceback:$|!!! Recursion (?:error )?detected| {2}Displaying first and last \d+ stack frames| {2}Pass `--full-trace` to see|\[gw\d+\] \w+ -- Python )/;
const FIXTURE_REQUEST = /^file .+, line \d+$/;
const DOCTEST_END = /:\d+: (?:DocTestFailure|UnexpectedException)$/;

/** Reads the body of a failure, in any `--tb` style that shows frames. */
export function readPytestTraceback(body: readonly string[]): Fault {
  const lines = body.filter((line) => !NOISE.test(line));
  if (lines.some((line) => DOCTEST_END.test(line))) return readDoctest(lines);
  return toFault(
    splitChain(lines).flatMap((part) => {
      const isNative = !part.some((line) => ERROR_TEXT.test(line) || line.startsWith(">   ") || PLACE.exec(line)?.[3]);
      return isNative ? readTraceback(part) : readFrames(part);
    }),
  );
}

function readFrames(lines: readonly string[]): Raised {
  const frames: Raised["frames"] = [];
  const error: string[] = [];
  const kept: string[] = [];
  const listsFixtures = lines.some((line) => FIXTURE_REQUEST.test(line));
  let name: string | undefined;
  let locals: string[] = [];
  let afterSource = false;
  for (const line of lines) {
    const place = PLACE.exec(line);
    if (ERROR_TEXT.test(line)) error.push(line.slice(1));
    else if (place) {
      frames.push(toFrame(place[1], place[2], place[3] ?? name));
      if (!isLibrary(place[1])) { for (const local of locals) kept.push(local); }
      [name, locals, afterSource] = [undefined, [], false];
    } else if (FRAME_RULE.test(line)) afterSource = false;
    else if (SHORT_LOCAL.test(line) && frames.length > 0 && !name) {
      if (!frames.at(-1)!.library) kept.push(line.trim().replace(/ +/, " "));
    } else if (SOURCE.test(line)) {
      name ??= DEFINITION.exec(line)?.[1];
      afterSource ||= line.startsWith(">");
    } else if (VALUE.test(line)) {
      // Before the source stand the arguments. After it stand the locals, which the user asked for.
      if (afterSource) locals.push(line.replace(/ +/, " "));
    } else if (!(listsFixtures && (FIXTURE_REQUEST.test(line) || line.startsWith("  ")))) kept.push(line);
  }
  const text = dedent(error);
  // A syntax error names its place in its text.
  const inner = FRAME.test(text[0] ?? "") ? readTraceback(text)[0] : { frames: [], text };
  return { frames: [...frames, ...inner.frames], text: [...inner.text, ...kept, ...locals] };
}

function readDoctest(lines: readonly string[]): Fault {
  const end = lines.findIndex((line) => DOCTEST_END.test(line));
  const place = PLACE.exec(lines[end]);
  // The numbered lines are the docstring up to the example that failed.
  const example = lines.slice(0, end).findLast((line) => /^\d{3,} +>>> /.test(line))?.replace(/^\d+ +/, "");
  const firstUnnumbered = lines.findIndex((line) => line !== "" && !/^\d{3,}(?: |$)/.test(line));
  const rest = lines.filter((line, index) => index >= firstUnnumbered && index !== end && line !== "");
  const [message, ...details] = example ? [example, ...rest] : rest;
  return { file: place?.[1], line: place ? Number(place[2]) : undefined, message: message ?? "", details };
}

const ARGUMENT = /^\w+ = /;
const NEXT_ARGUMENT = /, (?=\w+ = )/;
const FRAME_END = /^((?:[A-Za-z]:)?[^\s:>][^:]*):\d+: [\w.]+$/;
/** Values that tell only their type, and fixtures that are pytest's own. */
const OPAQUE = /^\w+ = <.*(?: at 0x[\da-f]+| id='\d+')>$|^(?:cls|request|tmp_path|tmpdir) = /i;

/**
 * The arguments of the project's function in which a long traceback ends, as one line. Those of a test are fixtures, or
 * stand in its name, unless pytest had to number them there: `test_load[config0]`.
 */
export function readArguments(body: readonly string[], title: string, said: string): string[] {
  const end = body.findLastIndex((line) => FRAME_END.test(line));
  if (end < 0 || isLibrary(FRAME_END.exec(body[end])![1])) return [];
  const frame = body.slice(body.findLastIndex((line, index) => index < end && line.startsWith("_ _ _ ")) + 1, end);
  if (!frame.some((line) => ARGUMENT.test(line))) return [];
  const source = frame.findIndex((line) => /^[ >] {3}/.test(line));
  const definition = frame.find((line) => /^[ >] {3} *(?:async )?def /.test(line)) ?? "";
  const isTest = title.includes(/def (\w+)/.exec(definition)?.[1] ?? "\n");
  const numbered = new Set(
    title.slice(title.indexOf("[") + 1).match(/\w+/g)?.map((word) => word.replace(/\d{1,6}$/, "#")),
  );
  const telling = frame.slice(0, Math.max(0, source)).filter((line) => ARGUMENT.test(line))
    .flatMap((line) => line.split(NEXT_ARGUMENT))
    .filter((argument) => {
      const name = argument.slice(0, argument.indexOf(" "));
      const value = argument.slice(name.length + 3);
      return !OPAQUE.test(argument) && (!isTest || numbered.has(`${name}#`)) &&
        !said.includes(value.length > 3 ? value : argument);
    });
  return telling.length > 0 ? [telling.join(", ")] : [];
}
