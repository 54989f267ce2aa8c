import { describeStack, GOROUTINE, parseStacks, placeOfCall } from "./stacks.ts";

/**
 * Puts each stack trace in a test's text on one line, and says the same trace once. Servers and test suites print
 * these when they recover from a panic, and the frame at fault is somewhere among the library's.
 */
export function condenseTraces(lines: readonly string[]): string[] {
  const condensed: string[] = [];
  const said = new Set<string>();
  for (let index = 0; index < lines.length; index++) {
    let end = index + 1;
    if (GOROUTINE.test(lines[index])) { while (placeOfCall(lines, end)) end += 2; }
    const [stack] = end > index + 1 ? parseStacks(lines.slice(index, end), GOROUTINE).stacks : [];
    const [trace] = stack ? describeStack({ ...stack, heading: "at" }) : [];
    if (trace === undefined) {
      condensed.push(lines[index]);
      continue;
    }
    if (!said.has(trace)) condensed.push(trace);
    said.add(trace);
    index = end - 1;
  }
  return condensed;
}

/** Where these lines hold stack traces, each with the line above it, which says what happened. */
export function traceIndexes(lines: readonly string[]): number[] {
  const indexes = new Set<number>();
  lines.forEach((text, index) => {
    if (GOROUTINE.test(text)) indexes.add(Math.max(index - 1, 0)).add(index);
    else if (indexes.size > 0 && text[0] !== " " && placeOfCall(lines, index)) indexes.add(index).add(index + 1);
  });
  return [...indexes];
}
