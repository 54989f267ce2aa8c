// A program's own stack trace as a few lines of text.
import { groupBy } from "../collections.ts";
import type { Trace } from "../formats/traces/trace.ts";
import { clip } from "../text/clip.ts";
import { plural } from "../text/plural.ts";
import { commonFolder, inPackage, shortenPath } from "./normalize.ts";
import { formatPlace } from "./places.ts";
import type { Cause, Frame } from "./types.ts";

/** Of a deep stack, only the innermost and outermost frames keep their statements. */
const INNER_STATEMENTS = 5;
const OUTER_STATEMENTS = 2;
const STATEMENT_CHARS = 200;

interface Layout {
  root?: string;
  /** Python's order: the root cause first, the outermost frame first, and each message under its frames. */
  messageLast?: boolean;
  /** The same frames were shown for an earlier error. */
  isRepeat?: boolean;
}

/** What two traces share when they went through the same frames. */
export function stackOf(trace: Trace): string {
  return [trace, ...trace.causes ?? []].flatMap(({ frames = [] }) => frames.map(formatPlace)).join();
}

/** The messages of a chain with the project's frames. Library frames are counted, and a shared folder is said once. */
export function traceLines(trace: Trace, { root, messageLast, isRepeat }: Layout): string[] {
  const chain = [trace, ...trace.causes ?? []];
  const own = chain.flatMap(({ frames = [] }) => frames.filter(({ library }) => !library));
  const inFiles = own.flatMap((frame) =>
    frame.file[0] === "<" ? [] : { ...frame, file: shortenPath(frame.file, root) }
  );
  const folder = commonFolder({ tool: "", failures: [{ id: "", message: "", frames: inFiles }] });
  const pathOf = (file: string) => shortenPath(shortenPath(file, root), folder);
  const ofError = new Set(trace.frames.map(formatPlace));
  const statementOf = (frame: Frame) => frame.statement ?? (frame === own[0] ? trace.statement : undefined);

  // Without a frame of the project's, the innermost one is the only sign of who failed.
  const sign = own.length === 0 ? trace.frames.slice(0, 1) : [];
  const hidden = chain.reduce((count, { frames = [] }) => count + frames.length, 0) - own.length - sign.length;
  // They are counted once, under the first error that has any.
  const hiding = chain.filter(({ frames }) => frames?.some((frame) => frame.library && frame !== sign[0]));
  const count = `  … ${plural(hidden, "library frame")}${hiding.length > 1 ? " in all" : ""}`;

  function stackLines(error: Cause, isError: boolean): string[] {
    const { frames = [] } = error;
    if (isRepeat) return isError ? ["  … the same frames as above"] : [];
    const shown = own.length === 0 && isError ? sign : frames.filter(({ library }) => !library);
    const fresh = isError ? shown : shown.filter((frame) => !ofError.has(formatPlace(frame)));
    const calls = countRepeats(fresh).map(([frame, times], index, all) => {
      const place = formatPlace({ ...frame, file: pathOf(frame.library ? inPackage(frame.file) : frame.file) });
      const hasRoom = index < INNER_STATEMENTS || index >= all.length - OUTER_STATEMENTS;
      const source = hasRoom ? statementOf(frame)?.map((line) => line.trim()).join(" ") : undefined;
      const call = [place, frame.name, times > 1 && `×${times}`].filter(Boolean).join(" ");
      return source ? `  ${call}: ${clip(source, STATEMENT_CHARS)}` : `  ${call}`;
    });
    return [...messageLast ? calls.reverse() : calls, ...error === hiding[0] ? [count] : []];
  }

  const textOf = ({ message, details = [] }: Cause) => [message, ...details.filter((line) => line.trim() !== "")];
  if (messageLast) {
    const errors = chain.map((error, index) => [...stackLines(error, index === 0), ...textOf(error)]).reverse();
    const heading = folder ? `Traceback in ${folder}:` : "Traceback:";
    return errors.flatMap((lines, index) => [index === 0 ? heading : "which led to:", ...lines]);
  }
  return chain.flatMap((error, index) => {
    const [message, ...details] = textOf(error);
    const lead = index === 0 && folder && !isRepeat ? [`  in ${folder}:`] : [];
    return [index === 0 ? message : `Caused by: ${message}`, ...details, ...lead, ...stackLines(error, index === 0)];
  });
}

/** Each frame once, with how often recursion put it on the stack. */
function countRepeats(frames: readonly Frame[]): [Frame, number][] {
  const alike = groupBy(frames, (frame) => `${formatPlace(frame)} ${frame.name}`);
  return [...alike.values()].map((group) => [group[0], group.length]);
}
