import { lstatSync, readFileSync } from "node:fs";
import { stdinReader } from "../../runtime/native.ts";
import { sleep } from "../../runtime/sleep.ts";

/** A larger payload, or file of saved output, is left as it is. */
const PAYLOAD_BYTES = 64 << 20;

/** A longer command is a file being written, and nesting in it could keep the shell parser busy. */
const COMMAND_CHARS = 16_000;

/** The wait ends after this many looks that found nothing new. On a busy machine they come later, and so does the end. */
const QUIET_LOOKS = 20;
const LOOK_MS = 100;

/** A hook's input. Nothing about its shape is certain. */
// deno-lint-ignore no-explicit-any
export type Payload = Record<string, any>;

/** Reads the JSON object on stdin, without waiting for a client to close the stream. Undefined where none comes. */
export function readPayload(): Promise<Payload | undefined> {
  const chunks: Uint8Array[] = [];

  function parsed(): Payload | undefined {
    try {
      return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) ?? undefined;
    } catch {
      return undefined;
    }
  }

  async function readAll(): Promise<Payload | undefined> {
    const next = stdinReader();
    let length = 0;
    for (let chunk = await next(); chunk; chunk = await next()) {
      length += chunk.length;
      if (length > PAYLOAD_BYTES) throw new RangeError(`a payload of more than ${PAYLOAD_BYTES >> 20} MB is ignored`);
      chunks.push(chunk);
      // Trying after every piece of a large payload would take quadratic time.
      const payload = chunks.length === 1 && parsed();
      if (payload) return payload;
    }
    return parsed();
  }

  async function untilQuiet(): Promise<Payload | undefined> {
    for (let looks = 0; looks < QUIET_LOOKS;) {
      const before = chunks.length;
      await sleep(LOOK_MS);
      looks = chunks.length > before ? 0 : looks + 1;
    }
    return parsed();
  }

  return Promise.race([readAll(), untilQuiet()]);
}

/** The shell string in a tool's input, if it has one. */
export function commandOf(input: Payload | undefined): string | undefined {
  if (typeof input?.command !== "string") return undefined;
  if (input.command.length > COMMAND_CHARS) {
    throw new RangeError(`a command of more than ${COMMAND_CHARS} characters is ignored`);
  }
  return input.command;
}

/** The whole output, from the file in which a client has saved it. */
export function readSavedOutput(path: string): Buffer {
  const stats = lstatSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > PAYLOAD_BYTES) {
    throw new RangeError(`saved output of more than ${PAYLOAD_BYTES >> 20} MB is ignored`);
  }
  return readFileSync(path);
}
