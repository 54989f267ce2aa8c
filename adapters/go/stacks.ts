import type { Frame } from "../types.ts";

/** A goroutine's stack in a crash, or one access in a report of a data race. */
export interface Stack {
  heading: string;
  frames: Frame[];
}

export const GOROUTINE = /^(?:goroutine \d+ (?:\w+=\S+ )*\[.+\]|runtime stack):$/;

const DESCRIBED_FRAMES = 4;
const CALL = /^ *(?:created by |[^\s(]+\(.*\)$)/;
const PLACE = /^\s+(?<file>\S.*\.(?:go|s|c)):(?<line>\d+)(?: \+0x[\da-f]+)?(?: fp=.*)?$/;
const ELIDED = /^\.\.\.(?:\d+|additional) frames elided\.\.\.$/;
const STANDARD_CALL =
  /^(testing|runtime|sync|time|reflect|regexp|str(?:ings|conv)|bytes|sort|slices|fmt|os|io|log|flag|context|net\/\w+|(?:encoding|database|text|html|math|container)\/\w+)\./;
const DEPENDENCY = /@v\d+\.\d+\.\d|[\\/]vendor[\\/]|^_testmain\.go$|^(?:testing|runtime|sync|time|reflect)\//;

/** Splits lines into stacks, each under a line that matches `heading`. `rest` is the text that is part of none. */
export function parseStacks(lines: readonly string[], heading: RegExp): { stacks: Stack[]; rest: string[] } {
  const stacks: Stack[] = [];
  const rest: string[] = [];
  let standardLibrary: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index];
    const frames = stacks.at(-1)?.frames;
    const place = frames && placeOfCall(lines, index);
    if (heading.test(text)) stacks.push({ heading: text, frames: [] });
    else if (place) {
      index++;
      standardLibrary ??= findStandardLibrary(text.trim(), place.file);
      const frame = { file: place.file, line: Number(place.line), name: functionName(text) };
      const previous = frames.at(-1);
      if (previous?.file !== frame.file || previous.line !== frame.line) frames.push(frame);
    } else if (text !== "" && !ELIDED.test(text)) rest.push(text);
  }
  for (const frame of stacks.flatMap(({ frames }) => frames)) {
    frame.library = DEPENDENCY.test(frame.file) || frame.file.startsWith(standardLibrary ?? "\n");
  }
  return { stacks, rest };
}

/** The place of the frame whose two lines, a call and its place, start at this index. */
export function placeOfCall(lines: readonly string[], index: number): Record<string, string> | undefined {
  return CALL.test(lines[index] ?? "") ? PLACE.exec(lines[index + 1] ?? "")?.groups : undefined;
}

/** A stack on one line, by its own frames; nothing where it has none. */
export function describeStack({ heading, frames }: Stack): string[] {
  const own = frames.filter(({ library }) => !library).map(({ file, line, name }) => `${file}:${line} ${name}`);
  const cut = own.length - DESCRIBED_FRAMES;
  if (cut > 1) own.splice(DESCRIBED_FRAMES - 1, cut, `… ${cut} frames`);
  return own.length > 0 ? [`${heading} ${own.join(" < ")}`] : [];
}

/** Go may be installed anywhere, but a call into a well-known package shows where. */
function findStandardLibrary(call: string, file: string): string | undefined {
  const name = STANDARD_CALL.exec(call)?.[1];
  const end = name ? file.lastIndexOf(`/src/${name}/`) : -1;
  return end < 0 ? undefined : file.slice(0, end + "/src/".length);
}

/** `example.com/shop/cart.(*Cart).Add(0x1, …)` is `(*Cart).Add`: the file says which package. */
function functionName(text: string): string {
  const call = text.trim().replace(/ in goroutine \d+$/, "");
  const creator = call.startsWith("created by ") ? "created by " : "";
  const qualified = call.slice(creator.length, call.endsWith(")") ? call.lastIndexOf("(") : undefined);
  return creator + qualified.slice(qualified.indexOf(".", qualified.lastIndexOf("/")) + 1);
}
