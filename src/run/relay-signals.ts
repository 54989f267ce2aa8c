import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, writeSync } from "node:fs";
import { sleep } from "../runtime/sleep.ts";
import { createPipes, type Pipe } from "./create-pipes.ts";

const RELAYED: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Time for a signal to the whole group to reach the witness too. */
const SETTLE_MS = 25;

/**
 * An idle shell in our process group. If it died of a signal, the child got that signal too. If cartoon dies, the
 * shell's input ends and it kills the child, as the same kill would have done to the bare command.
 */
class Witness {
  readonly #process: ChildProcess;
  readonly #death: Promise<string | null>;
  readonly #input: number;

  constructor(childPid: number, pipe: Pipe) {
    this.#input = pipe.write;
    writeSync(pipe.write, `read _; kill -9 ${childPid}\n`);
    this.#process = spawn("/bin/sh", ["-s"], { stdio: [pipe.read, "ignore", "ignore"], env: {}, cwd: "/" });
    closeSync(pipe.read);
    this.#death = new Promise((resolve) => {
      this.#process.on("exit", (_, signal) => resolve(signal)).on("error", () => resolve(null));
    });
  }

  /** Ends it, and resolves to the signal that it died of. */
  async dismiss(): Promise<string | null> {
    send(this.#process, "SIGKILL");
    const signal = await this.#death;
    closeSync(this.#input);
    return signal;
  }
}

/** Passes each signal that is meant for the command on to it, once. */
export class SignalRelay {
  /** The last signal that came while the command ran. */
  received: string | undefined;
  readonly #handlers: [NodeJS.Signals, () => void][];
  #child: ChildProcess | undefined;
  #witness: Witness | undefined;
  #dismissal: Promise<unknown> | undefined;

  /** Starts listening before the command does, so that no signal ends cartoon alone. */
  constructor(ignored: readonly string[]) {
    const signals = process.platform === "win32" ? RELAYED.slice(0, 1) : RELAYED;
    this.#handlers = signals.filter((signal) => !ignored.includes(signal)).map((
      signal,
    ) => [signal, () => this.#relay(signal)]);
    for (const [signal, handler] of this.#handlers) process.on(signal, handler);
  }

  watch(child: ChildProcess, pipe: Pipe | undefined): void {
    this.#child = child;
    if (pipe) this.#witness = new Witness(child.pid!, pipe);
    child.on("exit", () => {
      this.#dismissal = this.#witness?.dismiss();
      this.#child = this.#witness = undefined;
    });
  }

  /** From here on a signal ends cartoon. */
  async stop(): Promise<void> {
    for (const [signal, handler] of this.#handlers) process.off(signal, handler);
    // A container's first process may collect no orphans, and each run would leave a zombie there.
    await this.#dismissal;
  }

  async #relay(signal: NodeJS.Signals): Promise<void> {
    this.received = signal;
    // On Windows the console sends Ctrl-C to every process in it.
    if (process.platform === "win32") return;
    await sleep(SETTLE_MS);
    const witness = this.#witness;
    if (witness) this.#witness = new Witness(this.#child!.pid!, createPipes(1)[0]);
    if (await witness?.dismiss() !== signal && this.#child) send(this.#child, signal);
  }
}

/** Deno's `child.kill` works only once, and then reports that signal however the child ends. */
function send(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.exitCode === null && child.signalCode === null) process.kill(child.pid!, signal);
  } catch { /* It has just ended. */ }
}
