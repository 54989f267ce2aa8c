import { dedent } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";

const FRAME = /^((?:phar:\/\/)?(?:\/|[A-Z]:\\)[^:]+):(\d+)$/;
const LIBRARY = /[\\/]vendor[\\/]|^phar:|^\/usr\//;

/** Reads the text under a test's name: the message, perhaps a diff, the trace, and the same for each cause. */
export function readPhpunitFailure(body: string[]): Omit<Failure, "id"> {
  const text: string[] = [];
  const diff: string[] = [];
  const frames: Frame[] = [];
  const places = new Set<string>();
  let part: "text" | "diff" | "cause" = "text";
  for (const line of dedent(body)) {
    const [, file, number] = FRAME.exec(line) ?? [];
    if (file) {
      const library = LIBRARY.test(file);
      if (part !== "cause") frames.push({ file, line: Number(number), library });
      else if (!library && !places.has(line)) text[text.length - 1] += ` at ${line}`;
      places.add(line);
    } else if (/^Caused by:?$/.test(line)) {
      part = "cause";
      text.push("Caused by");
    } else if (part !== "cause" && (line === "--- Expected" || (part === "diff" && /^[-+ @]/.test(line)))) {
      part = "diff";
      if (line !== "@@ @@" || diff.length > 2) diff.push(line);
    } else if (text.at(-1) === "Caused by") text[text.length - 1] += ` ${line}`;
    else if (line !== "" || (part === "text" && frames.length === 0)) text.push(line);
  }
  const [message = "", ...details] = text;
  return { message, details: dedent(details), frames, diff: diff.length > 0 ? diff : undefined };
}
