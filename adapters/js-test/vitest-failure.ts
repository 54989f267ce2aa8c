import type { Failure } from "../types.ts";
import { readError } from "./error/read-error.ts";

const PROJECT = /^(?:\|([^|]+)\| | (\S.*?) {2})/;
const ORIGIN = /^This error originated in "(.+)" test file\. /;
const LAST_TEST =
  /^The (?:latest test that might've caused the error is|last test to run before this error was) "(.+)"\. /;
const EXPLANATION = /^- (?:The|the) error was thrown(?:,| while| after) |^- If the error occurred after the test had /;
const PARSE_PLACE = /^(?:At file:| {2}File:| *╭─\[) ?(.+):(\d+):\d+(?: ?\])?$/;
const DRAWING = /^[ │╰─┬╯]*$|^ *\d+ │ |^ {2}(?:File|Plugin): \S+$/;
const POINTER = /^[ │]+╰─+ /;
const MAX_SUITES = 16;
const ATTEMPTS = / \((?:initial run|\d+\w\w re(?:try|peat))[^()]*\)$/;

/** Splits `|project| file > suite > test`. A fault of a whole file has the file again, in brackets. */
export function splitTitle(title: string): { id: string; testFile: string } {
  const project = PROJECT.exec(title);
  const [file, ...names] = title.slice(project?.[0].length).split(" > ");
  const id = project && names.length > 0 ? `${project[1] ?? project[2]} ${names.join(" > ")}` : names.join(" > ");
  return { id, testFile: file.endsWith(" ]") ? file.slice(0, file.indexOf(" [ ")) : file };
}

export function testKey({ testFile, id }: Pick<Failure, "id" | "testFile">): string {
  return `${testFile} > ${id}`;
}

/** The list of files may name a test without its suites. */
export function ownKey({ testFile, id }: Pick<Failure, "id" | "testFile">): string {
  return testKey({ testFile, id: id.split(" > ").at(-1)! });
}

/** The titles under which what belongs to a failure is logged: its test's, its suites' and its file's. */
export function logKeys({ testFile, id }: Failure): string[] {
  const names = id.replace(ATTEMPTS, "").split("\n")[0].split(" > ");
  const suites = names.slice(0, MAX_SUITES).map((_, count) => names.slice(0, count));
  return [...suites, names].map((path) => testKey({ testFile, id: path.join(" > ") }));
}

/** Reads the body of a failure that Vitest printed. That of an unhandled error also names a file and a test. */
export function readVitestError(body: readonly string[]): Omit<Failure, "id"> & { id?: string } {
  const found: Partial<Failure> = {};
  const lines = body.filter((text) => {
    const [origin, test, place] = [ORIGIN.exec(text), LAST_TEST.exec(text), PARSE_PLACE.exec(text)];
    if (origin) found.testFile = origin[1];
    if (test) found.id = test[1];
    if (place) Object.assign(found, { file: place[1], line: Number(place[2]) });
    return !(origin || test || place || EXPLANATION.test(text) || (found.line && text && DRAWING.test(text)));
  });
  const error = readError(found.line ? lines.map((text) => text.replace(POINTER, "")) : lines);
  return { ...error, ...found };
}
