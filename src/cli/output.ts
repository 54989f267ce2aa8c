import { write } from "node:fs";
import type { Stream } from "../lines/types.ts";
import type { Sink } from "../session/session.ts";
import { codeOf } from "../text/message-of.ts";
import { printable } from "../text/printable.ts";
import manifest from "../../package.json" with { type: "json" };

/** A pipe that is full is tried again after this long. */
const RETRY_MS = 2;

const DESCRIPTORS = { stdout: 1, stderr: 2 };
const failures: Partial<Record<Stream, unknown>> = {};
let statusShown = false;

/** Whether a stream can still be written. */
export function isOpen(stream: Stream): boolean {
  return failures[stream] === undefined;
}

/** Why stdout lost output, unless its reader just left. */
export function outputFailure(): unknown {
  return codeOf(failures.stdout) === "EPIPE" ? undefined : failures.stdout;
}

/** Resolves once all is written, so that exiting cannot cut it. It never throws. */
export async function print(data: string | Uint8Array, stream: Stream = "stdout"): Promise<void> {
  if (statusShown) await showStatus("");
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length && isOpen(stream);) {
    at += await new Promise<number>((resolve) => {
      write(DESCRIPTORS[stream], bytes, at, bytes.length - at, null, (error, written) => {
        if (codeOf(error) === "EAGAIN") {
          setTimeout(resolve, RETRY_MS, 0);
        } else {
          if (error) failures[stream] = error;
          resolve(error ? 0 : written);
        }
      });
    });
  }
}

/** A line of cartoon's own on stderr. */
export function notice(text: string): Promise<void> {
  return print(`cartoon: ${printable(text)}\n`, "stderr");
}

/** Sends a session's output to cartoon's own streams. */
export const OWN_SINK: Sink = { write: (stream, bytes) => print(bytes, stream), notice };

/** A line on a terminal's stderr that the next output replaces. */
export async function showStatus(text: string): Promise<void> {
  statusShown = false;
  await print(`\r\x1b[K${text}`, "stderr");
  statusShown = text !== "";
}

/** Resolves to the exit status. */
export async function printVersion(): Promise<number> {
  await print(`cartoon ${manifest.version}\n`);
  return 0;
}
