import type { ChildProcess } from "node:child_process";
import { closeSync } from "node:fs";
import type { Readable } from "node:stream";
import type { Ending, Stream } from "../lines/types.ts";
import { sleep } from "../runtime/sleep.ts";
import { createPipes, type Pipe } from "./create-pipes.ts";
import { streamsAreMerged } from "./descriptors.ts";
import { drainPipe } from "./drain-pipe.ts";
import { ignoredSignals, mendCommand } from "./mend-command.ts";
import type { Consumer } from "./read-chunk.ts";
import { SignalRelay } from "./relay-signals.ts";
import { startCommand } from "./start-command.ts";

const STREAM_QUIET_MS = 1000;

/** Takes a piece of a command's output, and resolves to whether more is wanted. */
export type Consume = (stream: Stream, bytes: Buffer) => Promise<boolean>;

export interface RunOptions {
  /** Descriptors above 2 to pass on. */
  descriptors: readonly number[];
  /** Takes the output. Without it the command writes to our own streams. */
  consume?: Consume;
  /** Where output goes that a background process writes after the command's end. */
  logs?: Record<Stream, number>;
}

export interface Outcome extends Ending {
  /** A signal that came for the command, whether or not it died of it. */
  interrupted?: string;
}

/** Runs a command as typed, and resolves when it has ended and its output has been taken. */
export async function runCommand(
  argv: readonly string[],
  { descriptors, consume, logs }: RunOptions,
): Promise<Outcome> {
  const streams: Stream[] = !consume ? [] : streamsAreMerged() ? ["stdout"] : ["stdout", "stderr"];
  const [witnessPipe, ...pipes] = realPipes(streams.length + 1);
  const outputs = !consume
    ? ["inherit", "inherit"] as const
    : [pipes[0]?.write ?? "pipe", pipes.at(-1)?.write ?? "pipe"] as const;
  const extra = Array.from(
    { length: Math.max(2, ...descriptors) - 2 },
    (_, at) => descriptors.includes(at + 3) ? at + 3 : "ignore",
  );

  const ignored = ignoredSignals();
  const relay = new SignalRelay(ignored);
  try {
    const child = await startCommand(mendCommand(argv, ignored), ["inherit", ...outputs, ...extra]);
    const exited = endingOf(child);
    for (const { write } of pipes) closeSync(write);
    relay.watch(child, witnessPipe);
    await Promise.all(
      (witnessPipe || !consume ? streams : ["stdout", "stderr"] as const).map((stream, index) => {
        const take: Consumer = (bytes) => consume!(stream, bytes);
        return witnessPipe
          ? drainPipe(pipes[index].read, exited, take, logs?.[stream])
          : drainStream(child[stream]!, exited, take);
      }),
    );
    return { ...await exited, interrupted: relay.received };
  } finally {
    await relay.stop();
  }
}

/** None on Windows, or where none can be made: the runtime's own streams then have to do. */
function realPipes(count: number): Pipe[] {
  try {
    return process.platform === "win32" ? [] : createPipes(count);
  } catch {
    return [];
  }
}

function endingOf(child: ChildProcess): Promise<Ending> {
  return new Promise((resolve) => {
    child.on("exit", (exit, signal) => resolve(signal ? { signal } : { exit: exit! }));
    child.on("error", () => resolve({ exit: 127 }));
  });
}

/** A background process may hold the stream open, so after the command's end a quiet second closes it. */
async function drainStream(stream: Readable, exited: Promise<unknown>, consume: Consumer): Promise<void> {
  const chunks = stream[Symbol.asyncIterator]();
  while (true) {
    const next = await Promise.race([chunks.next(), exited.then(() => sleep(STREAM_QUIET_MS))]);
    if (!next || next.done || !await consume(next.value)) break;
  }
  stream.destroy();
}
