import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { codeOf, messageOf } from "../../text/message-of.ts";
import { lineReader } from "../line-reader.ts";
import { McpError } from "../mcp-error.ts";
import { redact, secretsOf } from "../secrets.ts";
import type { Target } from "../types.ts";
import { atMost } from "../waiting.ts";
import { answerLimit, readMessage } from "./messages.ts";

const KEPT_CHARS = 65_536;
const SHOWN_CHARS = 2000;
const SHOWN_LINES = 20;
/** How long to wait for a dead server's last output, and for a live one to exit after each way of ending it. */
const WAIT_MS = { output: 200, closedInput: 300, terminated: 1500, killed: 500 };

/**
 * A server on stdin and stdout. The SDK's own transport starts the server twice to negotiate, and ends only the first
 * process of a launcher.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** The SDK takes a transport with `stderr` and `pid` for a local one. */
  stderr = "";
  pid: number | undefined;
  /** Why the server is gone, unless we ended it. */
  failure: McpError | undefined;
  readonly #target: Target;
  #group: Promise<ProcessGroup> | undefined;
  #exited: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(target: Target) {
    this.#target = target;
  }

  async start(): Promise<void> {
    this.#group = startGroup(this.#target);
    const { leader } = await this.#group.catch((error) => {
      throw this.#startFailure(error);
    });
    this.pid = leader.pid;
    leader.stdin.on("error", () => {});
    const limit = answerLimit(this.#target, /\n/);
    const read = lineReader((line) => this.#receive(line));
    leader.stdout.setEncoding("utf8").on("data", (piece: string) => {
      try {
        limit(piece);
      } catch (error) {
        leader.stdout.destroy();
        return this.#fail(error as McpError);
      }
      read(piece);
    });
    leader.stderr.setEncoding("utf8").on("data", (text) => this.#log(text));
    const drained = new Promise((resolve) => leader.on("close", resolve));
    this.#exited = new Promise<string>((resolve) => {
      leader.on(
        "exit",
        (status, signal) => resolve(signal ? `was killed by ${signal}` : `exited with status ${status}`),
      );
    }).then(async (ending) => {
      // A child of the server can hold its pipes open.
      await atMost(WAIT_MS.output, drained);
      this.#fail(new McpError("PROCESS_DIED", `${this.#target.name} ${ending}${this.#lastOutput()}`));
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.#group!).leader.stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  #fail(failure: McpError): void {
    if (this.#closing) return;
    this.failure = failure;
    void this.close();
  }

  async #end(): Promise<void> {
    const group = await this.#group?.catch(() => undefined);
    this.onclose?.();
    if (!group) return;
    group.leader.stdin.end();
    await atMost(WAIT_MS.closedInput, this.#exited);
    group.terminate();
    await atMost(WAIT_MS.terminated, this.#exited);
    group.kill();
    await atMost(WAIT_MS.killed, this.#exited);
  }

  #receive(line: string): void {
    const message = readMessage(line);
    if (message) this.onmessage?.(message);
    else this.#log(`${line}\n`);
  }

  #log(text: string): void {
    this.stderr += text;
    if (this.stderr.length > 2 * KEPT_CHARS) this.stderr = this.stderr.slice(-KEPT_CHARS);
  }

  #lastOutput(): string {
    // Credentials go first, since a cut could leave half of one.
    const lines = redact(this.stderr, secretsOf([this.#target])).trim().split("\n");
    const end = lines.slice(-SHOWN_LINES).join("\n").slice(-SHOWN_CHARS);
    return end && `:\n${end}`;
  }

  #startFailure(error: unknown): McpError {
    const { name, cwd, command: [program] } = this.#target;
    const missing = existsSync(cwd) ? `${program} was not found` : `its folder ${cwd} does not exist`;
    const cause = codeOf(error) === "ENOENT" ? missing : messageOf(error);
    return new McpError("CONNECTION_ERROR", `${name} could not be started: ${cause}`);
  }
}

const WINDOWS = process.platform === "win32";
/** Reads from a pipe that closes only when we die, however that happens, and then ends the group. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** A server with all that it starts: `npx` alone is three processes. */
interface ProcessGroup {
  leader: ChildProcessWithoutNullStreams;
  terminate(): void;
  kill(): void;
}

async function startGroup({ command: [program, ...args], cwd, inherited, env }: Target): Promise<ProcessGroup> {
  const start = WINDOWS ? (await import("cross-spawn")).default as typeof spawn : spawn;
  const leader = start(program, args, { cwd, env: { ...inherited, ...env }, detached: !WINDOWS, windowsHide: true });
  await new Promise((resolve, reject) => leader.on("spawn", resolve).on("error", reject));
  const watchdog = WINDOWS ? undefined : spawn("/bin/sh", ["-c", WATCHDOG, "cartoon-watchdog", `${leader.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
  }).on("error", () => {});
  const signal = (name: NodeJS.Signals): void => {
    try {
      process.kill(WINDOWS ? leader.pid! : -leader.pid!, name);
    } catch { /* They have all ended. */ }
  };
  return {
    leader,
    terminate: () => signal("SIGTERM"),
    kill() {
      signal("SIGKILL");
      watchdog?.kill("SIGKILL");
    },
  };
}
